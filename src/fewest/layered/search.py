"""The layered search. With a heuristic it is Zhou and Hansen's breadth-first iterative-deepening A* (2006)."""

from math import ceil, inf
from typing import Any

from fewest.algorithms.paths import cut_off
from fewest.algorithms.record import Plan
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED
from fewest.algorithms.workspace import Workspace
from fewest.costs import PRECISION
from fewest.layered.blocks import Block, Layer
from fewest.layered.crew import Job, Team
from fewest.layered.lane import Tally
from fewest.problem import NO_GOAL, Cost, State

MERGED_AT_ONCE, TIER_BITS = 16, 4  # layers of like size; a state is then merged once for each tier


class Layers(Workspace):
    """All that the search knows. It can go on from any finished layer."""

    def __init__(self, plan: Plan[Any], *, is_reversible: bool) -> None:
        self.settings, self.starts_given, self.is_reversible = plan.settings, plan.starts, is_reversible
        self.has_goal = plan.problem.goal is not NO_GOAL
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
        self.known: list[Layer] = []  # between them, every earlier state that a child could be
        self.growing: Layer | None = None

    def add(self, layer: Layer) -> None:
        self.kept = self.kept if self.has_goal else []
        self.kept.append(layer)
        self.layers.append(layer.size)
        self.total, self.counts_before_layer = self.total + layer.size, (self.expanded, self.generated)

    def note(self, tally: Tally) -> None:
        self.expanded, self.generated = self.expanded + tally.expanded, self.generated + tally.generated
        self.uneven |= tally.uneven
        self.least_beyond = min(self.least_beyond, len(self.layers) + tally.least_dropped)

    def path(self, state: State) -> list[State]:
        return [*self.solution]


def search_in_layers(search: Layers, team: Team) -> Job[int]:
    """Gives the event. Each iteration is breadth-first, so a bound that is too high costs only time."""
    yield from _hand_over(search, team)
    while not (goal := (yield from _iteration(search, team))):
        if search.least_beyond == inf or cut_off(search, _whole(search.least_beyond), 0):
            return EXHAUSTED
        search.step *= 2 if search.total < 2 * search.earlier_total else 1
        search.proved, search.earlier_total = _whole(search.least_beyond), search.total
        search.bound = max(search.proved, search.bound + search.step)
        search.begin_iteration()
    search.solution = yield from _way_to(goal, search, team)
    return FOUND


def _hand_over(search: Layers, team: Team) -> Job[None]:
    """The layers that a checkpoint has given, if any."""
    adopted = {}
    for layer in dict.fromkeys([*search.kept, *search.known]):
        adopted[layer] = yield from team.adopted(layer)
    search.kept, search.known = ([adopted[layer] for layer in layers] for layers in (search.kept, search.known))


def _iteration(search: Layers, team: Team) -> Job[Block | None]:
    if not search.layers:
        search.add((yield from team.first(search.starts_given)))
    while True:
        last, depth = search.kept[-1], len(search.layers)
        if search.has_goal and (goal := (yield from team.find(last, None))):
            return goal
        search.growing = layer = team.new_layer(*_forecast(search))
        yield from team.grow(layer, last, [*search.known, last], search.bound * (1 + 1 / PRECISION) - depth)
        search.note(team.take_tally())
        if not layer.size or cut_off(search, depth, 0):
            search.growing = None
            return None
        known = [last] if search.is_reversible else (yield from _thinned([*search.known, last], team))
        search.known, search.growing = known, None
        search.add(layer)


def _forecast(search: Layers) -> tuple[float, float]:
    """The size of the next layer, and the number of children from which it comes."""
    sizes = search.layers[-2:]
    children = sizes[-1] * (1 + search.generated) / (1 + search.expanded)
    return min(sizes[-1] ** 2 / sizes[0], children), children


def _thinned(known: list[Layer], team: Team) -> Job[list[Layer]]:
    """Merge layers of like size once there are many, or a deep search would hold each child against thousands."""
    while True:
        tier = known[-1].size.bit_length() // TIER_BITS
        alike = [layer for layer in known if layer.size.bit_length() // TIER_BITS == tier]
        if len(alike) < MERGED_AT_ONCE:
            return known
        known = [*(layer for layer in known if layer not in alike), (yield from team.merged(alike))]


def _way_to(goal: Block, search: Layers, team: Team) -> Job[list[State]]:
    """Each layer is expanded again, until one of its states leads to the way so far."""
    way = [goal]
    for layer in search.kept[-2::-1]:
        if not (parent := (yield from team.find(layer, way[-1]))):  # the replay will blame `moves`
            return [search.starts_given[0], *team.states(way[-1])]
        way.append(parent)
    return [state for block in reversed(way) for state in team.states(block)]


def _whole(bound: Cost) -> Cost:
    """The least number of moves that is not below it, but for rounding."""
    return ceil(bound * (1 - 1 / PRECISION)) if bound < inf else inf
