"""The plans that follow a search which has filled its memory."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from fewest.algorithms.catalog import CATALOG
from fewest.algorithms.perimeter import PERIMETER
from fewest.algorithms.record import Plan
from fewest.limits.limiter import Limiter, MemoryIsFull
from fewest.messages import Message
from fewest.search.options import if_uneven
from fewest.search.run import Run
from fewest.search.verdicts import bound_so_far

# Each layer is held against all before it. A search that is deeper than this when it is full would only crawl on.
MOST_DEPTH = {"native": 1000, "python": 200}
LEAST_MEAN_LAYER = 100  # states, for a deep search that drops its old layers; each takes some time of its own
BYTES_A_WORD = {"native": 24, "python": 120}  # of a compact table, with room for it to double
PATIENCE = 300  # times the expansions of A*, for IDA* to make when no other limit would ever stop it


def in_layers(plan: Plan[Any], *, is_reversible: bool = False) -> Plan[Any]:
    """The same search on the layered engine, which counts moves."""
    from fewest.layered.engine import Layering

    return plan._replace(engines=Layering(is_reversible), settings=plan.settings._replace(counts_moves=True))


def with_less_memory(
    run: Run[Any],
    limiter: Limiter,
    *,
    is_auto: bool,
    has_scratch: bool,
    is_reversible: bool = False,
    is_saved: bool = False,
) -> Plan[Any] | None:
    """For a run that is full. If nothing can follow it, its reason names `scratch` where that would have helped."""
    plan, name = run.plan, run.plan.algorithm.name
    is_astar = name == "astar" and is_auto and not plan.optimises
    if is_astar and not plan.engines:
        return _after_astar(run, limiter, has_scratch=has_scratch)
    if name == "bidirectional" and is_auto and not (plan.optimises or is_saved):  # fingerprints last for one process
        return _after_bidirectional(run, limiter)
    if name == "bfs" and not plan.engines and (has_scratch or _suits_layers(run, is_reversible=is_reversible)):
        return in_layers(_from_bound(run), is_reversible=is_reversible)
    if name == "bfs" and not has_scratch:
        run.stop.reason = _naming_scratch(run.stop.reason)
    return None


def _suits_layers(run: Run[Any], *, is_reversible: bool) -> bool:
    is_thick = run.work.stored >= LEAST_MEAN_LAYER * run.priority
    return run.priority <= MOST_DEPTH[run.work.engine] or (is_reversible and is_thick)


def _after_astar(run: Run[Any], limiter: Limiter, *, has_scratch: bool) -> Plan[Any]:
    """Layers still see every repeated state, which IDA* does not, but they need a disk to get much further."""
    onward = _from_bound(run)
    fits_layers = not run.workspace.uneven and onward.settings.h_weight == 1
    reason = _naming_scratch(run.stop.reason) if fits_layers and not has_scratch else run.stop.reason
    deepening = onward._replace(algorithm=CATALOG["idastar"], sequels=(_patience(run, limiter, reason),))
    if fits_layers and has_scratch:
        return in_layers(onward._replace(sequels=(partial(if_uneven, lambda: deepening),)))
    return deepening


def _after_bidirectional(run: Run[Any], limiter: Limiter) -> Plan[Any]:
    onward = _from_bound(run)
    settings = onward.settings._replace(quota=limiter.used_memory() // BYTES_A_WORD[run.work.engine])
    return onward._replace(algorithm=PERIMETER, settings=settings, sequels=(_patience(run, limiter, run.stop.reason),))


def _patience(run: Run[Any], limiter: Limiter, reason: str) -> Callable[[Run[Any]], None]:
    is_limited = min(limiter.max_seconds, limiter.max_states) < inf
    return partial(_give_up, inf if is_limited else PATIENCE * run.work.expanded, reason)


def _from_bound(run: Run[Any]) -> Plan[Any]:
    return run.plan._replace(settings=run.plan.settings._replace(least_cost=bound_so_far(run)))


def _give_up(most_expansions: float, reason: str, run: Run[Any]) -> None:
    """IDA* would never end in a large space that has no goal."""
    if run.stop.is_full or (run.work.expanded > most_expansions and not run.is_over):
        run.stop.note(MemoryIsFull(reason))


def _naming_scratch(reason: str) -> Message:
    return Message("scratch-advice", "{reason}; with a `scratch` folder it could go on in files", reason=reason)
