"""Expands states with the user's compiled function, many at a time, so that their cache misses overlap."""

from math import inf, nan
from typing import Any, Self

from fewest.algorithms.fronts.admitting import COVERED, next_to_ask
from fewest.algorithms.fronts.nodes import AMOUNTS
from fewest.algorithms.record import NO_CHEAPER, NONE, TO_KNOWN_STATES, optimising
from fewest.engine.arrays import FLOAT, WORD, zeros
from fewest.engine.columns import CostColumn
from fewest.engine.groups import COUNT, FIRST_AMOUNT, HASH, READING_CELLS, Groups
from fewest.engine.primitives import advance, call_compiled, float_of, prefetch, shift_right
from fewest.engine.registry import Registry
from fewest.engine.structs import Floats, Struct, Words, native, outlined

NO_ROOM = -1  # the status of a function whose steps did not fit
NOT_TRIED = -2
DISTANCE = 8  # in rows, from prefetching a slot to prefetching what it leads to, and from there to the look-up
CACHE_LINE_WORDS = 16
RECENT_BITS = 10
READINGS = 32  # rows whose fronts are searched together


class Expander(Struct):
    """What the batches of one workspace share. It seldom changes, as all threads read it."""

    registry: Registry
    moves_function: int
    goal_function: int  # an address, or 0 if the goal is a state
    heuristic_function: int  # 0 if there is none
    drops: int
    costs: CostColumn  # only for `NO_CHEAPER` and for dominance
    has_dominance: int
    groups: Groups
    least_estimate: float  # that counts as it is
    uneven: int  # whether the algorithm has seen a step that does not cost 1; until then, such a step is news
    is_hurried: int  # set by another thread, to cut a fill short


class Batch(Struct):
    """The steps from some states. A row is a step's cost and then its child's key.

    A* takes a child that ties with its parent before any older state. So a batch can go on to such descendants, which
    have no number yet, in waves.
    """

    expander: Expander
    following: Self  # in the ring of a `Lookahead`
    stage: Words  # one word, through which threads hand the batch over
    size: int  # the states that were posted
    count: int  # with their descendants
    most: int  # that `count` may come to
    f: float  # of the states that were posted
    horizon: int  # the count of states when the batch was posted
    fronts_horizon: int  # likewise, the length of the fronts
    # For each state.
    states: Words  # for a descendant, -1 until the search meets it
    sources: Words  # for a descendant, the row that holds its key
    g: Floats
    statuses: Words  # of the function: how many steps it gave, or why it tripped
    verdicts: Words  # the status of the goal function
    ends: Words  # the row after its last, from ends[1] on
    # For each row.
    rows: Words
    hashes: Words
    estimates: Floats  # NaN where the heuristic has not given one
    descendants: Words  # the child's index among the states, or 0
    room: int
    recent: Words  # rows, by their hash
    # Only with dominance.
    child_g: Floats
    group_hashes: Floats
    nodes: Words  # how far the search of each row's front has come
    readings: Floats  # of the latest rows

    def __init__(self, expander: Expander, most_states: int) -> None:
        super().__init__()
        self.expander, self.stage, self.g = expander, zeros(CACHE_LINE_WORDS, WORD), zeros(most_states, FLOAT)
        self.states, self.statuses, self.verdicts, self.ends = (zeros(most_states + 1, WORD) for _ in range(4))
        self.sources, self.recent = zeros(most_states, WORD), zeros(1 << RECENT_BITS, WORD)
        if expander.has_dominance:
            self.readings = zeros(READINGS * READING_CELLS, FLOAT)

    def make_room(self, room: int) -> None:
        self.room, self.hashes, self.estimates = room, zeros(room, WORD), zeros(room, FLOAT)
        self.rows, self.descendants = zeros(room * (1 + self.expander.registry.words), WORD), zeros(room, WORD)
        if self.expander.has_dominance:
            self.child_g, self.group_hashes, self.nodes = zeros(room, FLOAT), zeros(room, FLOAT), zeros(room, WORD)
        self.count = 0

    @native
    def key_at(self, index: int) -> Any:
        return self.expander.registry.key(self.states[index]) if index < self.size else self.child(self.sources[index])

    @native
    def child(self, row: int) -> Any:
        return advance(self.rows, row * (1 + self.expander.registry.words) + 1)

    @native
    def prefetch_slot(self, row: int) -> None:
        registry = self.expander.registry
        prefetch(registry.table, registry.home(self.child(row), self.hashes[row]))

    @native
    def call(self, index: int, context: int) -> int:
        """Have the function write a state's rows, and return its status."""
        key, start = self.key_at(index), self.ends[index]
        out = advance(self.child(start), -1)
        return call_compiled(self.expander.moves_function, key, out, self.room - start, context)

    @native
    def accept(self, index: int, status: int) -> None:
        row = self.ends[index]
        end = row + status if status > 0 else row
        self.statuses[index], self.ends[index + 1] = status, end
        while row < end:
            self.hashes[row] = self.expander.registry.hash_of(self.child(row))
            if not self.expander.has_dominance:  # which drops most rows before they are looked up
                self.prefetch_slot(row)
            row += 1

    @native
    def prefetch_known(self, row: int) -> None:
        """The key and the cost of the state that this row is likely to match."""
        expander = self.expander
        registry = expander.registry
        if expander.drops == NO_CHEAPER or not registry.tag_is_key:
            key, hashed = self.child(row), self.hashes[row]
            state = registry.state_in(registry.next_candidate(registry.home(key, hashed), registry.tag(key, hashed)))
            if not registry.tag_is_key:
                prefetch(registry.key(state), 0)
            if expander.drops == NO_CHEAPER:
                prefetch(expander.costs.cells, state)

    @native
    def is_ignored(self, row: int, g: float, context: int) -> bool:
        """Costs only fall and states are only added, so what is ignored now would be ignored later too."""
        expander, key = self.expander, self.child(row)
        price = float_of(key[-1])
        if price != 1 and not expander.uneven:
            return False
        state = expander.registry.state_in(expander.registry.find(key, self.hashes[row], self.horizon, context))
        if not 0 <= state < self.horizon:
            return False
        return expander.drops == TO_KNOWN_STATES or expander.costs.get(state, inf) <= g + price

    @native
    def drop_ignored(self, index: int, context: int) -> None:
        """Prefetches go out one for each row read, as a processor discards those that come in a burst."""
        first, last = self.ends[index], self.ends[self.count]
        kept, row = first, first - 2 * DISTANCE
        while index < self.count:
            while row < self.ends[index + 1]:
                if row + 2 * DISTANCE < last:
                    self.prefetch_slot(row + 2 * DISTANCE)
                if first <= row + DISTANCE < last:
                    self.prefetch_known(row + DISTANCE)
                if row >= first and not self.is_ignored(row, self.g[index], context):
                    self.move_row(row, kept)
                    kept += 1
                row += 1
            index += 1
            self.ends[index] = kept

    @native
    def move_row(self, row: int, kept: int) -> None:
        source, target = self.child(row), self.child(kept)
        self.expander.registry.copy_key(target, source)
        target[-1], self.hashes[kept] = source[-1], self.hashes[row]

    @native
    def reading(self, row: int) -> Any:
        return advance(self.readings, (row & READINGS - 1) * READING_CELLS)

    @optimising
    @outlined
    def drop_dominated(self, index: int, context: int) -> None:
        """Like `drop_ignored`: what is dominated now always will be. So is a known state that is reached no better."""
        first, last = self.ends[index], self.ends[self.count]
        for parent in range(index, self.count):
            for row in range(self.ends[parent], self.ends[parent + 1]):
                self.child_g[row] = self.g[parent] + float_of(self.child(row)[-1])
        for row in range(first, last, READINGS):
            self.find_fronts(row, min(row + READINGS, last), context)
            self.walk_fronts(row, min(row + READINGS, last))
        kept = first
        for parent in range(index, self.count):
            for row in range(first, self.ends[parent + 1]):
                is_news = float_of(self.child(row)[-1]) != 1 and not self.expander.uneven
                if is_news or self.nodes[row] != COVERED:
                    self.move_row(row, kept)
                    self.group_hashes[kept] = self.group_hashes[row]
                    kept += 1
            first, self.ends[parent + 1] = self.ends[parent + 1], kept

    @native
    def find_fronts(self, first: int, end: int, context: int) -> None:
        """Each loop prefetches what the next will read."""
        groups = self.expander.groups
        for row in range(first, end):
            groups.read(self.child(row), self.reading(row), context)
            groups.prefetch_home(self.reading(row))
            self.group_hashes[row] = self.reading(row)[HASH]
        for row in range(first, end):
            groups.prefetch_front(self.reading(row))
        for row in range(first, end):
            self.nodes[row] = groups.root_of(self.child(row), self.reading(row), self.fronts_horizon, context)
            prefetch(groups.fronts.items, self.nodes[row] + AMOUNTS)

    @native
    def walk_fronts(self, first: int, end: int) -> None:
        """A step in each front by turns, so that their cache misses overlap."""
        fronts, is_walking = self.expander.groups.fronts, True
        while is_walking:
            is_walking = False
            for row in range(first, end):
                if 0 < self.nodes[row] < self.fronts_horizon:
                    amounts, width = advance(self.reading(row), FIRST_AMOUNT), int(self.reading(row)[COUNT])
                    self.nodes[row] = node = next_to_ask(fronts, self.nodes[row], self.child_g[row], amounts, width)
                    prefetch(fronts.items, node)
                    prefetch(fronts.items, node + AMOUNTS)
                    is_walking |= node > 0

    @optimising
    @native
    def prefetch_group(self, row: int, last: int) -> None:
        """For the search's own thread, which is about to put this row in its front."""
        if row + DISTANCE < last:
            self.expander.groups.prefetch_home(advance(self.group_hashes, row + DISTANCE))
        if row + DISTANCE // 2 < last:
            self.expander.groups.prefetch_front(advance(self.group_hashes, row + DISTANCE // 2))

    @outlined
    def fill(self, context: int) -> None:
        """This writes nothing but the batch, so any thread may do it while the search goes on."""
        expander, first, self.count = self.expander, 0, self.size
        while first < self.count:
            end = self.count
            for index in range(first, end):
                self.list_steps(index, context)
            if expander.has_dominance:
                self.drop_dominated(first, context)
            elif expander.drops != NONE:
                self.drop_ignored(first, context)
            if expander.heuristic_function:
                for index in range(first, end):
                    self.estimate_children(index, context)
            first = end

    @native
    def list_steps(self, index: int, context: int) -> None:
        expander, status, verdict = self.expander, NOT_TRIED, NOT_TRIED
        if not expander.is_hurried:
            status = self.call(index, context)
            if expander.goal_function:
                out = advance(self.verdicts, index)
                verdict = call_compiled(expander.goal_function, self.key_at(index), out, 0, context)
        self.verdicts[index] = verdict
        self.accept(index, status)

    @native
    def estimate_children(self, index: int, context: int) -> None:
        for row in range(self.ends[index], self.ends[index + 1]):
            self.estimate_child(row, context)
            g, h = self.g[index] + float_of(self.child(row)[-1]), self.estimates[row]
            is_tied = h >= self.expander.least_estimate and g + h <= self.f
            if self.count < self.most and not self.descendants[row] and is_tied:
                self.states[self.count], self.sources[self.count], self.g[self.count] = -1, row, g
                self.descendants[row], self.count = self.count, self.count + 1

    @native
    def estimate_child(self, row: int, context: int) -> None:
        """A child that an earlier row has too shares what is known of it."""
        expander, out, slot = (
            self.expander,
            advance(self.estimates, row),
            shift_right(self.hashes[row], 64 - RECENT_BITS),
        )
        twin, self.recent[slot] = self.recent[slot], row
        if twin < row and expander.registry.are_equal(self.child(twin), self.child(row), context):
            out[0], self.descendants[row] = self.estimates[twin], self.descendants[twin]
            return
        self.descendants[row] = 0
        if expander.is_hurried or call_compiled(expander.heuristic_function, self.child(row), out, 0, context) < 0:
            out[0] = nan
