"""The layered search. With a heuristic it is Zhou and Hansen's breadth-first iterative-deepening A* (2006).

A search for a goal outlives its memory in two steps, for which it pays in time. It forgets its old layers, and makes
them again if it needs the way back. Once even the last layers do not fit, it looks beyond them, a part at a time.
"""

from collections.abc import Sequence
from copy import copy
from math import ceil, inf
from typing import Any

from fewest.algorithms.paths import cut_off
from fewest.algorithms.record import Plan
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED
from fewest.algorithms.workspace import Workspace
from fewest.costs import PRECISION
from fewest.layered.blocks import Block, Layer
from fewest.layered.lane import Tally
from fewest.layered.team import Job, Team
from fewest.limits.limiter import MemoryIsFull
from fewest.problem import NO_GOAL, Cost, State

MERGED_AT_ONCE, TIER_BITS = 16, 4  # layers of like size; a state is then merged once for each tier
PATIENCE = 5  # a search ends at this many times the children that it had made when its memory first filled
PARTS = 16  # the children of one part are as many as the last layer's states, over this


class Layers(Workspace):
    """All that the search knows. It can go on from any finished layer."""

    def __init__(self, plan: Plan[Any], *, is_reversible: bool) -> None:
        self.settings, self.starts_given, self.is_reversible = plan.settings, plan.starts, is_reversible
        self.has_goal = self.may_forget = plan.problem.goal is not NO_GOAL
        self.event = PAUSED
        self.solution: list[State] = []  # or, with no goal and no layer kept, the farthest states
        # A state is kept only if its g + h is within the bound. No solution costs less than what is proved.
        self.proved: Cost = plan.settings.least_cost
        self.bound: Cost = _whole(self.proved) if plan.problem.heuristic else inf
        self.step, self.earlier_total = 1, 0
        self.begin_iteration()

    def begin_iteration(self) -> None:
        self.layers: list[int] = []  # their sizes
        self.total, self.least_beyond = 0, inf
        self.kept: list[Layer] = []  # the last, and the others too if a path is wanted
        self.known: list[Layer] = []  # between them, the earlier states that a child is held against
        self.growing: Layer | None = None
        self.looked_beyond = 0  # moves past the last layer, within which there is no goal
        self.why_full, self.most_generated = "", inf  # since it began to forget

    def add(self, layer: Layer) -> None:
        self.known = self.kept[-1:] if self.is_reversible else [*self.known, *self.kept[-1:]]
        self.kept, self.growing = self.kept if self.has_goal else [], None
        self.kept.append(layer)
        self.layers.append(layer.size)
        self.total, self.counts_before_layer = self.total + layer.size, (self.expanded, self.generated)

    def forget(self, reason: str) -> None:
        """Empty all but the last two layers. A state of theirs that comes again costs time, but misleads nothing."""
        if self.may_forget:
            for layer in (*self.kept[:-2], *self.known[:-1]):
                layer.clear()
            self.why_full, self.most_generated = reason, min(self.most_generated, PATIENCE * self.generated)

    def note(self, tally: Tally) -> None:
        self.expanded, self.generated = self.expanded + tally.expanded, self.generated + tally.generated
        self.uneven |= tally.uneven
        self.least_beyond = min(self.least_beyond, len(self.layers) + tally.least_dropped)

    @property
    def stored(self) -> int:
        return self.total + (self.growing.size if self.growing else 0)

    @property
    def branching(self) -> float:
        return (1 + self.generated) / (1 + self.expanded)

    def path(self, state: State) -> list[State]:
        return [*self.solution]


def search_in_layers(search: Layers, team: Team) -> Job[int]:
    """Gives the event. Each iteration is breadth-first, so a bound that is too high costs only time."""
    yield from _hand_over(search, team)
    while not (way := (yield from _iteration(search, team))):
        if search.least_beyond == inf or cut_off(search, _whole(search.least_beyond), 0):
            return EXHAUSTED
        search.step *= 2 if search.total < 2 * search.earlier_total else 1
        search.proved, search.earlier_total = _whole(search.least_beyond), search.total
        search.bound = max(search.proved, search.bound + search.step)
        search.begin_iteration()
    search.most_generated = inf
    search.solution = yield from _traced_back(way, search, team)
    return FOUND


def _hand_over(search: Layers, team: Team) -> Job[None]:
    """The layers that a checkpoint has given, if any."""
    adopted = {}
    for layer in dict.fromkeys([*search.kept, *search.known]):
        adopted[layer] = yield from team.adopted(layer)
    search.kept, search.known = ([adopted[layer] for layer in layers] for layers in (search.kept, search.known))


def _iteration(search: Layers, team: Team) -> Job[list[Block]]:
    """The way from a goal back to the last layer, or nothing."""
    if not search.layers:
        search.add((yield from team.first(search.starts_given)))
    try:
        while not (goal := search.has_goal and (yield from team.find(search.kept[-1], None))):
            layer = yield from _next_layer(search, team)
            if not layer.size or cut_off(search, len(search.layers), 0):
                search.growing = None
                return []
            search.add(layer)
        return [goal]
    except MemoryIsFull:
        if not search.why_full:
            raise
    return (yield from _look_beyond(search, team))


def _next_layer(search: Layers, team: Team) -> Job[Layer]:
    def forget(reason: str) -> None:
        search.note(team.take_tally())
        search.forget(reason)

    team.when_full = forget
    try:
        search.known[:-1] = yield from _thinned(search.known[:-1], team)
    except MemoryIsFull:
        if not search.why_full:  # or else they have been forgotten, and need no merging
            raise
        del search.known[:-1]
    last, sizes = search.kept[-1], search.layers[-2:]
    children = last.size * search.branching
    search.growing = layer = team.new_layer(min(last.size**2 / sizes[0], children), children)
    most_estimate = search.bound * (1 + 1 / PRECISION) - len(search.layers)
    yield from team.grow(layer, last, [*search.known, last], most_estimate)
    search.note(team.take_tally())
    return layer


def _thinned(known: list[Layer], team: Team) -> Job[list[Layer]]:
    """Merge layers of like size once there are many, or a deep search would hold each child against thousands."""
    known = [layer for layer in known if layer.size]
    while len(known) >= MERGED_AT_ONCE:
        tier = known[-1].size.bit_length() // TIER_BITS
        alike = [layer for layer in known if layer.size.bit_length() // TIER_BITS == tier]
        if len(alike) < MERGED_AT_ONCE:
            break
        known = [*(layer for layer in known if layer not in alike), (yield from team.merged(alike))]
    return known


def _look_beyond(search: Layers, team: Team) -> Job[list[Block]]:
    """Iterative deepening from the last layer, which takes the room of all the others."""
    search.total = search.stored
    for layer in (*search.kept[:-1], *search.known, *filter(None, [search.growing])):
        layer.clear()
    last = search.kept[-1]
    part_size = last.size / PARTS / search.branching
    while not cut_off(search, len(search.layers) + search.looked_beyond, 0):
        if way := (yield from _descend(last, [], search.looked_beyond + 1, part_size, search, team)):
            return way
        search.note(team.take_tally())
        search.looked_beyond += 1
    return []


def _descend(
    layer: Layer, parents: Sequence[Layer], moves: int, part_size: float, search: Layers, team: Team
) -> Job[list[Block]]:
    """The way back to this layer from a goal that is so many moves further on, or nothing."""
    if not moves:
        goal = yield from team.find(layer, None)
        return [goal] if goal else []
    for part in layer.parts(part_size):
        children = team.new_layer(part.size * search.branching, part.size * search.branching)
        yield from team.grow(children, part, [*parents, part], inf)
        if way := (yield from _descend(children, [part], moves - 1, part_size, search, team)):
            parent = yield from team.find(part, way[-1])
            return [*way, parent] if parent else way
    return []


def _traced_back(way: list[Block], search: Layers, team: Team) -> Job[list[State]]:
    """Each layer is expanded again, until one of its states leads to the way so far."""
    kept = search.kept
    for depth in reversed(range(len(kept) - 1)):
        if not kept[depth].size:
            for layer in kept:
                layer.clear()
            kept = yield from _made_again(depth, search, team)
        if not (parent := (yield from team.find(kept[depth], way[-1]))):  # the replay will blame `moves`
            return [search.starts_given[0], *team.states(way[-1])]
        way.append(parent)
    return [state for block in reversed(way) for state in team.states(block)]


def _made_again(depth: int, search: Layers, team: Team) -> Job[list[Layer]]:
    """The layers up to this one. The earlier may have been forgotten once more."""
    search.known = []
    again = copy(search)
    again.begin_iteration()
    again.add((yield from team.first(search.starts_given)))
    for _ in range(depth):
        again.add((yield from _next_layer(again, team)))
    return again.kept


def _whole(bound: Cost) -> Cost:
    """The least number of moves that is not below it, but for rounding."""
    return ceil(bound * (1 - 1 / PRECISION)) if bound < inf else inf
