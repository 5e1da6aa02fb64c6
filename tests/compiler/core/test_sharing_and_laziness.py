"""Where it matters which object is which, or when a value is read."""

import contextlib
import copy
import dataclasses
import functools
import heapq
import itertools
import json
import re
from collections import OrderedDict, deque
from types import GeneratorType, MethodType

import numpy as np
import pytest

from fewest import CompileError
from support.compiling import assert_same_as_python

ROWS = [(1,), (2, 0, 1), (0, 1, 2, 2), (4, 2, 2, 7, 1, 3, 0, 5), (0, 3, 1, 2), (3, 2, 1, 0), (2, 1, 0, 3, 1)]
ALIKE, APART = [[0]] * 2, [[0], [0]]
GRIDS = [ALIKE, APART]
FIRST_ROW = APART[0]
ORDERS = [OrderedDict(a=1, b=2), OrderedDict(a=2, b=1)]
ORDERS[0].move_to_end("a")


class Box:
    def __init__(self, items):
        self.items = items

    def __iter__(self):
        return iter(self.items)


class Ring:
    """Each precedes the next two of seven, so `<` is not transitive."""

    def __init__(self, place):
        self.place = place

    def __lt__(self, other):
        return 1 <= (other.place - self.place) % 7 <= 2 or (other.place, self.place) == (0, 3)


class Coarse:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        return self.value // 4 < other.value // 4


class Counted:
    def __init__(self):
        self.times = 0

    def __repr__(self):
        self.times += 1
        return "counted"


def marked(grid):
    grid[0][0] = 1
    return grid


def deep_copy_of_a_constant(row):
    return marked(copy.deepcopy(ALIKE))


def deep_copy_of_a_chosen_constant(row):
    return marked(copy.deepcopy(GRIDS[len(row) % 2]))


def deep_copy_of_two_constants(row):
    return marked(copy.deepcopy([FIRST_ROW, APART]))


@functools.cache
def blank(size):
    return [[0]] * size


def deep_copy_of_a_cached_value(row):
    blank(len(row))
    return marked(copy.deepcopy(blank(len(row))))


def deep_copy_by_python(row):
    return marked(copy.deepcopy([[[0]] * 2, np.zeros(1)])[0])


def sorted_in_a_ring(row):
    return [each.place for each in sorted(map(Ring, row))]


def smallest_among_ties(row):
    return [each.value for each in heapq.nsmallest(3, map(Coarse, row))]


def largest_among_ties(row):
    return [each.value for each in heapq.nlargest(3, map(Coarse, row))]


def noted(log, match):
    log.append(1)
    return "x"


def callback_that_changes_its_argument(row):
    log = [0]
    re.sub("a", functools.partial(noted, log), "a" * len(row))
    return len(log)


def emptied(box):
    box.items.clear()


def callback_that_changes_an_item(row):
    box = Box([*row])
    json.dumps(box, default=emptied)
    return len(box.items)


def special_method_that_changes_its_owner(row):
    counted = Counted()
    return str([counted]), counted.times


def dict_resized_before_it_is_read(row):
    counts = dict.fromkeys(row)
    keys = (key for key in counts)
    counts[2] = 0
    return [*keys]


def view_resized_before_it_is_read(row):
    counts = dict.fromkeys(row)
    pairs = enumerate(counts.items())
    counts[2] = 0
    try:
        return [*pairs]
    except RuntimeError:
        return None


def set_resized_before_it_is_read(row):
    seen = set(row)
    pairs = zip(seen, row, strict=False)
    seen.add(2)
    return len([*pairs])


def deque_changed_while_it_is_read_backwards(row):
    queue = deque(row)
    for item in reversed(queue):
        queue.append(item)
    return len(queue)


def iterable_changed_before_it_is_read(row):
    box = Box(row)
    items, pairs, twins = (item for item in box), enumerate(box), zip(box, row, strict=False)
    box.items = (9, 9)
    return [*items], [*pairs], [*twins]


def list_changed_before_it_is_grouped(row):
    items = [*row]
    groups = itertools.groupby(items)
    items[0] = 2
    return [(key, [*group]) for key, group in groups]


def list_changed_between_groups(row):
    items, found = [*row], []
    for key, _ in itertools.groupby(items):
        found.append(key)
        items[-1] = key
    return found


def list_changed_within_a_group(row):
    items, found = [0, 0, 0, *row], []
    for _, group in itertools.groupby(items):
        for item in group:
            found.append(item)
            items[2] = 7
        break
    return found


def key_changed_between_groups(row):
    size, found = 1, []
    for key, _ in itertools.groupby(row, lambda item: item // size):  # noqa: B023
        found.append(key)
        size += 1
    return found


def key_that_is_never_asked(row):
    asked = []
    next(itertools.groupby(row, lambda item: asked.append(item)))
    return asked


def key_that_would_raise_later(row):
    try:
        return next(itertools.groupby(row, lambda item: 8 // item))[0]
    except ZeroDivisionError:
        return -1


def below(size):
    yield from range(size)


def iterator_zipped_with_a_shorter_generator(row):
    items = iter(row)
    return [*zip(items, below(1), strict=False)], [*items]


def rows_changed_while_they_are_zipped(row):
    rows, found = [[*row] for _ in row], []
    for column in zip(*rows, strict=False):
        found.append(column)
        rows[0].pop()
    return found


def list_changed_before_it_is_cycled(row):
    items = [*row]
    ring = itertools.cycle(items)
    items[0] = 9
    return next(ring)


def iterator_that_is_cycled_in_part(row):
    items = iter(row)
    return next(itertools.cycle(items)), [*items]


def iterator_read_by_a_label(row):
    letters = re.finditer("a", "a" * len(row))
    steps = [(len(list(letters)), 0) for _ in row]
    return len(steps), len(list(letters))


def iterator_that_is_unpacked(row):
    items = iter(row)
    try:
        _, _ = items
    except ValueError:
        return [*items]


def iterator_that_is_no_subset(row):
    items = iter(row)
    return {1, 2}.issuperset(items), [*items]


def iterator_that_is_intersected(row):
    items = iter(row)
    return {2}.intersection(items), [*items]


def iterator_of_which_none_are_wanted(row):
    items = iter(row)
    return heapq.nsmallest(0, items), [*items]


def generator_that_python_reads_later(row):
    factor = 1
    triples = itertools.zip_longest((item * factor for item in row), (1,), (2,))
    factor = 2
    return [*triples]


def minding_its_end(log):
    try:
        yield from (1, 2)
    except GeneratorExit:
        log.append(9)
        raise


def generator_that_is_closed(row):
    log = []
    for _ in minding_its_end(log):
        break
    return log


def arguments_spread_after_the_keywords(row):
    items = [*row]
    return max(*items, key=items.extend((9, 9)))


def message_of_a_caught_assertion(row):
    try:
        assert not row, row[2]
    except AssertionError:
        return 1
    except IndexError:
        return 2


def cause_of_a_caught_error(row):
    log = []
    try:
        raise ValueError from log.append(1)
    except ValueError:
        return log


class DisguisedError(Exception):
    def __new__(cls):
        return KeyError()


def error_that_makes_another(row):
    try:
        raise DisguisedError
    except (DisguisedError, IndexError):
        return 1
    except KeyError:
        return 2


def deque_that_is_filled_again(row):
    queue = deque([1])
    try:
        queue.__init__(8 // item for item in row)
    except ZeroDivisionError:
        return [*queue]


@functools.lru_cache(maxsize=0)
def never_kept(size):
    return [size]


def cache_that_keeps_nothing(row):
    return never_kept(1) is never_kept(1), never_kept(1) is never_kept(1)


@functools.cache
def length(items):
    return len(items)


def unhashable_argument_of_a_cache(row):
    try:
        return length([*row])
    except TypeError:
        return -1


class Lying:
    def __len__(self):
        return 1

    def __getitem__(self, position):
        return 7


class LyingList(Lying, list):
    pass


class LyingTuple(Lying, tuple):
    pass


def heap_of_a_subclass(row):
    heap = LyingList(sorted(row))
    heapq.heappush(heap, 0)
    return [*heap]


def subclasses_that_lie_about_their_length(row):
    return LyingTuple(row) == row, LyingTuple(row) < row, [*reversed(LyingList(row))]


class Sized:
    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size


class Vague(Sized):
    def __bool__(self):
        return self.size


def array_added_to_a_list(row):
    items = [*row]
    items += np.array([1])
    return [int(item) for item in items]


def ordered_dict_that_was_reordered(row):
    return [*ORDERS[len(row) % 2]]


def generator_over_what_is_not_iterable(row):
    try:
        _ = (item for item in len(row))
    except TypeError:
        return "at once"


def character_beyond_all(row):
    try:
        return chr(len(row) << 40)
    except ValueError:
        return 1


CASES = [
    function
    for function in [*globals().values()]
    if getattr(getattr(function, "__code__", None), "co_varnames", ())[:1] == ("row",)
]
EXPRESSIONS = [
    lambda row: LyingTuple((1, 2)) == row,
    lambda row: isinstance((item for item in row), GeneratorType),
    lambda row: hasattr((item for item in row), "send"),
    lambda row: isinstance(row.count, MethodType),
    lambda row: bool(Sized(len(row) - 2)),
    lambda row: len(row) == 1 or bool(Vague(1)),
    lambda row: len(row) == 1 or [*row].pop(None),
    lambda row: len(row) == 1 or row.index(2, None),
]


@pytest.mark.parametrize("function", [*CASES, *EXPRESSIONS])
def test_is_right_or_left_to_python(function):
    with contextlib.suppress(CompileError):
        assert_same_as_python(function, ROWS, may_trip=True, may_call_python=True)


@dataclasses.dataclass
class Jugs:
    b: int
    function: int


def shouted(match):
    return match[0].upper()


@pytest.mark.parametrize(
    ("function", "may_call_python"),
    [
        (lambda row: marked(copy.deepcopy(APART)), False),
        (lambda row: marked(copy.deepcopy([[item] for item in row])), False),
        (lambda row: [each.value for each in sorted(map(Coarse, row))], False),
        (lambda row: [(key, len([*group])) for key, group in itertools.groupby([*row], lambda n: n % 2)], False),
        (lambda row: [*itertools.islice(itertools.cycle([*row]), 9)], False),
        (lambda row: dict(b=len(row), cls=1, self=2, function=3), False),  # noqa: C408
        (lambda row: dataclasses.replace(Jugs(b=len(row), function=1), function=2), False),
        (lambda row: re.sub("a", shouted, "ab" * len(row)), True),
    ],
)
def test_the_harmless_forms_stay_compiled(function, may_call_python):
    assert_same_as_python(function, ROWS, may_call_python=may_call_python)
