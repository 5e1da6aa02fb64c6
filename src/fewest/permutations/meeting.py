"""Iterative deepening that meets a table around the goal: for each cost up to some level, a filter of those states.

A way from the start is dropped once the cost that is left has a filter and that lacks its state. A filter may let a
wrong state through, which costs only time, as a way ends by being compared with the goal. The next filter is made when
the look-ups that it would have saved come to its price.
"""

import threading
from collections.abc import Sequence
from hashlib import sha256
from time import perf_counter

from fewest.diskcache import TABLES
from fewest.engine.arrays import BYTE, WORD, Array, address_of, zeros
from fewest.forks import ForkSafeLock
from fewest.limits.limiter import SLICE_SECONDS
from fewest.permutations.balls import Ball, Direction, words
from fewest.permutations.effort import Effort
from fewest.permutations.groups import inverse
from fewest.permutations.kernels import MEETING
from fewest.permutations.kernels.descending import Descent, Filters, Scratch, descend
from fewest.permutations.kernels.rows import BATCH
from fewest.permutations.pruning import REFUSED
from fewest.permutations.puzzle import moved
from fewest.permutations.symmetries import symmetries

BITS_A_STATE, FEWEST_BITS_A_STATE = 12, 3  # these let about one wrong state in 80 through, and one in 4
MEMORY_SHARE = 0.8  # of what is spare, for one filter
LOADING_SHARE = 0.1  # of the price of a filter, if it is on disk
KEPT_BYTES = range(1 << 20, 1 << 29)  # a smaller filter is made at once, and a larger would push out all other tables
NODES_A_TASK = 1 << 19


class Meeting:
    """The searches for one goal. Several threads may use it at once."""

    def __init__(self, sources: Sequence[bytes], costs: Sequence[int], goal: bytes) -> None:
        """The costs are whole numbers from 1 on."""
        self.forward = forward = Direction(sources, costs)
        inverses = [inverse(each)[: len(each)] for each in sources]
        is_reversible = {*zip(inverses, costs, strict=True)} == {*zip(sources, costs, strict=True)}
        members = symmetries(sources, goal) if max(costs) == 1 else []
        self._goal, self.group = forward.node(goal), forward.group(members, goal)
        self._around_goal = Ball(forward if is_reversible else Direction(inverses, costs), goal, self.group)
        self._identity = sha256(repr((sources, costs, goal, members, MEETING.version)).encode()).hexdigest()[:32]
        self._filters: list[Array] = []
        self._credit = 0.0  # the nodes that searches have generated since the last filter was made
        self._growing = ForkSafeLock()

    @property
    def table_bytes(self) -> int:
        return sum(each.nbytes for each in self._filters)

    @property
    def table_depth(self) -> int:
        return len(self._filters) - 1

    def way(self, ball: Ball, cost: int, effort: Effort) -> list[int] | None:
        """The first sequence of moves of this cost from the ball's centre to the goal. No cheaper one may exist."""
        self._grow_for(ball, cost, effort)
        filters, before = self._as_filters(self._filters[:]), effort.work.generated
        reach = min(cost, max(0, cost - filters.levels + 1))  # the cost at which a way meets the table
        ball.prepare_for(reach, effort)
        effort.work.stored = len(ball) + len(self._around_goal)
        try:
            for descent in ball.descents(cost):
                root = self._descend(ball, descent, filters, ball.ways(reach), effort)
                if root < descent.last:
                    rest = self._way_on(ball.row(root), ball.nodes.endings[root], descent, filters)
                    return ball.moves_to(root) + rest
            return None
        finally:
            self._credit += effort.work.generated - before

    def is_beyond_all(self, ball: Ball, cost: int) -> bool:
        """Whether one side has all its states, and they are within this cost."""
        return any(each.is_whole and each.radius <= cost for each in (ball, self._around_goal))

    def _way_on(self, row: bytes, ending: int, descent: Descent, filters: Filters) -> list[int]:
        """A descent only tells which root leads to the goal. So ask again of each child, which is far less work."""
        forward, moves, left, least = self.forward, [], descent.left, descent.least
        scratch = _scratch(forward, left)

        def leads_on(move: int) -> bool:
            following, cost = forward.automaton.following[ending][move], forward.costs[move]
            if following == REFUSED or not least <= cost <= left:
                return False
            rest = Descent(forward.node(moved(row, forward.sources[move]), following), 0, 1, left - cost, 0)
            return descend(forward.rules, rest, filters, self._goal.rows, False, scratch)[0] == 0

        while left:
            moves.append(move := next(filter(leads_on, range(len(forward.costs)))))
            row, ending = moved(row, forward.sources[move]), forward.automaton.following[ending][move]
            left, least = left - forward.costs[move], 0
        return moves

    def _descend(self, ball: Ball, descent: Descent, filters: Filters, nodes: float, effort: Effort) -> int:
        """On all the threads. From the ball around the goal, it fills."""
        direction, fills, found = ball.direction, ball is self._around_goal, [descent.last]
        own, tally = threading.local(), threading.Lock()

        def task(first: int, last: int) -> None:
            if first < min(found):
                own.scratch = scratch = getattr(own, "scratch", None) or _scratch(direction, descent.left)
                part = descent._replace(first=first, last=last)
                root, expanded, generated = descend(direction.rules, part, filters, self._goal.rows, fills, scratch)
                with tally:
                    found.extend([root] if root < last else [])
                    effort.work.expanded += expanded
                    effort.work.generated += generated

        roots = range(descent.first, descent.last)
        effort.share(task, roots, max(1, int(len(roots) * NODES_A_TASK / (nodes + 1))))
        return min(found)

    # The table.

    def _grow_for(self, ball: Ball, cost: int, effort: Effort) -> None:
        began, shown = perf_counter(), effort.shown
        while not self._growing.acquire(timeout=SLICE_SECONDS):
            effort.poll()
        try:
            effort.shown = shown | {"stage": "building a table"}
            while len(self._filters) <= cost and self._pays(ball.ways(cost - len(self._filters) + 1)):
                if (made := self._next_filter(effort)) is None:
                    break
                self._filters.append(made)
                self._credit = 0
        finally:
            self._growing.release()
            effort.shown, effort.work.setup_seconds = shown, effort.work.setup_seconds + perf_counter() - began

    def _pays(self, look_ups: float) -> bool:
        price = self._around_goal.ways(len(self._filters))
        is_kept = price * BITS_A_STATE / 8 >= KEPT_BYTES.start and TABLES.has(self._next_name)
        return price * (LOADING_SHARE if is_kept else 1) <= self._credit + look_ups

    @property
    def _next_name(self) -> str:
        return f"near-{self._identity}-{len(self._filters)}"

    def _next_filter(self, effort: Effort) -> "Array | None":
        """None if there is no room for it."""
        ball, level, room = self._around_goal, len(self._filters), MEMORY_SHARE * effort.limiter.spare_memory()
        kept = TABLES.read(self._next_name, lambda size: zeros(size if size <= room else 0, BYTE))
        if kept is not None:
            return kept.cast(WORD)
        if ball.ways(level) * FEWEST_BITS_A_STATE / 8 > room:
            return None
        ball.prepare_for(level, effort)
        states, room = ball.ways(level), MEMORY_SHARE * effort.limiter.spare_memory()
        made = zeros(1 + int(min(states * BITS_A_STATE / 8, max(room, 0))) // 8, WORD)
        for descent in ball.descents(level):
            self._descend(ball, descent, self._as_filters([made]), states, effort)
        if made.nbytes in KEPT_BYTES and states * BITS_A_STATE / 8 <= room:
            TABLES.write(self._next_name, made.cast(BYTE), effort.poll)
        return made

    def _as_filters(self, arrays: list[Array]) -> Filters:
        """The caller keeps the arrays alive."""
        return Filters(len(arrays), words(map(address_of, arrays)), words(map(len, arrays)), self.group)


def _scratch(direction: Direction, depth: int) -> Scratch:
    height = BATCH * (depth + 1)
    stack, batch = direction.nodes(height), direction.nodes(BATCH)
    return Scratch(stack, zeros(height, WORD), batch, zeros(BATCH, WORD), zeros(BATCH, WORD))
