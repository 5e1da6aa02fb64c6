"""Corners of Python in which machine code could easily give another answer."""

import contextlib
import copy
import enum
import functools
import itertools
import json
import math
import operator
import re
import struct
from collections import OrderedDict, defaultdict, deque
from fractions import Fraction

import numpy as np
import pytest

from fewest import CompileError
from support.compiling import Tripped, assert_same_as_python, in_machine_code

ROWS = [(), (1,), (2, 0, 1), (0, 1, 2, 2), (4, 2, 2, 7, 1, 3, 0, 5)]
RANKS = {0: 5, 1: 3, 2: 9}
DIGITS = set(range(9))
SHARED, SHARED_ARRAY, SHELF = [], np.zeros(2), OrderedDict(row=[])


class Side(enum.Enum):
    LEFT, RIGHT = 0, 1


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if self.left <= 0:
            raise StopIteration
        self.left -= 1
        return self.left


class Squares:
    def __init__(self, size):
        self.size, self.reads = size, 0

    def __getitem__(self, position):
        self.reads += 1
        return range(self.size)[position] ** 2


class Lazy:
    def __init__(self, value):
        self.value, self.known = value, None

    def __eq__(self, other):
        return self.value == other.value

    def __hash__(self):
        if self.known is None:
            self.known = hash((self.value, 1))
        return self.known


class Cached(Lazy):
    @functools.cached_property
    def digest(self):
        return hash((self.value, 1))

    @functools.cached_property
    def history(self):
        return [self.value]

    def __hash__(self):
        return self.digest


class Box:
    def __init__(self, width, height):
        self.width, self.height = width, height

    def __lt__(self, other):
        return self.width < other.width and self.height < other.height


class Tagged(int):
    tag = 0

    def __new__(cls, number):
        return super().__new__(cls, number)

    def __init__(self, number):
        self.tag = number


class Doubling(dict):
    def __setitem__(self, key, value):
        super().__setitem__(key, 2 * value)

    @property
    def broken(self):
        return self.absent


class Room:
    def __init__(self, next_door):
        self.doors = [next_door] if next_door else []


CORRIDOR = functools.reduce(lambda room, _: Room(room), range(200), None)
FOLLOWING = {f"s{n}": f"s{n + 1}" for n in range(200)}
BONUSES = defaultdict(int, {1: 2})
RULES = [(frozenset({f"f{n}"}), n) for n in range(30)]
FACTS = [frozenset({"f1", "f5"}), frozenset({"f29"})]
LAZY, CACHED = ({cls(value) for value in range(9)} for cls in (Lazy, Cached))


@functools.lru_cache(typed=True)
def total(one, other):
    return one + other


@functools.cache
def itself(value):
    return value


def own_iterators(row):
    countdown, squares, items = Countdown(len(row)), Squares(len(row)), [*row]
    seen = next(countdown, None), [*countdown], countdown.left, [*squares], squares.reads
    cursor = iter(items)
    before = sum(cursor)
    items.append(1)
    return seen, before, next(cursor, None)


def handlers_see_all_that_python_raises(row):
    steps = []
    try:
        steps.append((str(row.index(2)), 1))
        late = Side(Side(len(row) - 3))
    except ValueError:
        steps.append(("none", 0))
    try:
        return len(steps), late
    except UnboundLocalError:
        return len(steps), None
    except Exception:
        return None


def every_way_out_of_finally(row):
    log = []

    def scan():
        for item in row:
            try:
                if item == 2:
                    continue
                if item == 7:
                    break
                if item == len(row):
                    return "early"
                log.append(6 // item)
            except KeyError:
                log.append(None)
            finally:
                log.append(-item)
        return "late"

    try:
        return scan(), log
    except ZeroDivisionError:
        return "raised", log


def caches_tell_classes_apart(row):
    size = len(row)
    return total(size, 1), total(size, 1.0), itself(size), itself(size == 1)


def many_arguments(row):
    sets = [{item} for item in row]
    return DIGITS.difference(*sets), set.intersection(DIGITS, *(DIGITS - each for each in sets)), math.gcd(*row)


def lists_in_place(row):
    items = alias = [*row]
    items *= 2
    del items[::3]
    return alias, [*itertools.zip_longest(items, row)], [*map(sorted, sorted(frozenset((n, 9)) for n in row))]


def inner_functions_in_a_list(row):
    actions = [("add", lambda n: n + len(row)), ("negate", lambda n: -n)]
    return [act(2) for _, act in actions], actions[len(row) % 2][1](3), [f(1) for _, f in zip(row, (lambda n: n,))]  # noqa: B905


def long_chains_of_links(row):
    room, name, steps = CORRIDOR, "s0", len(row)
    while room.doors and name in FOLLOWING:
        room, name, steps = room.doors[0], FOLLOWING[name], steps + 1
    return name, steps


def everyday_idioms(row):
    queue = deque(row)
    queue.insert(1, BONUSES[len(row)])
    return [*queue], Fraction(len(row), 2) < len(queue), math.isnan(len(row) / 2), [*reversed(dict.fromkeys(row))]


def rules_within_try(row):
    try:
        return [number for needs, number in RULES if needs <= FACTS[len(row)]]
    except IndexError:
        return None


def label_that_reads_an_iterator(row):
    cursor = iter(row)
    steps = []
    steps.append(("".join(str(item) for item in cursor), 1))
    return [*cursor]


@pytest.mark.parametrize(
    "function",
    [
        own_iterators,
        inner_functions_in_a_list,
        long_chains_of_links,
        everyday_idioms,
        rules_within_try,
        label_that_reads_an_iterator,
        handlers_see_all_that_python_raises,
        every_way_out_of_finally,
        caches_tell_classes_apart,
        many_arguments,
        lists_in_place,
    ],
)
def test_compiles(function):
    assert_same_as_python(function, ROWS)


def stored_hashes(row):
    return Lazy(len(row)) in LAZY


def cached_hashes_and_nan(row):
    return Cached(len(row)) in CACHED, [math.nan, *row].count(math.nan)


def an_object_on_some_paths(row):
    number = json.loads(str(len(row))) if row else 0
    digits = "-".join(digit for digit in re.findall(".", str(number)))
    return isinstance(number, int), type(number), abs(number), digits, next(re.finditer("1", digits), None) is None


@pytest.mark.parametrize("function", [stored_hashes, cached_hashes_and_nan, an_object_on_some_paths])
def test_calls_python(function):
    assert_same_as_python(function, ROWS, may_call_python=True)


def failed_sort(row):
    items = [*row]
    try:
        items.sort(key=lambda item: RANKS[item])
    except KeyError:
        items.append(None)
    return items


def partial_order(row):
    return [box.width for box in sorted(Box(item, (3 * item + 1) % 5) for item in row)]


@pytest.mark.parametrize("function", [failed_sort, partial_order])
def test_trips_only_where_it_must(function):
    outcomes = assert_same_as_python(function, ROWS, may_trip=True)
    assert not any(isinstance(outcome, Tripped) for outcome in outcomes[:2])


def changed_through_an_object(row):
    shelf, items = OrderedDict(), [*row]
    shelf["row"] = items
    shelf["row"].append(1)
    return items


def changed_after_a_shallow_copy(row):
    items = [*row]
    joined = json.loads(str([len(row)])) + [items]  # noqa: RUF005
    items.append(1)
    return joined


def changed_by_a_library(row):
    buffer = bytearray(1)
    struct.pack_into("b", buffer, 0, len(row))
    return buffer[0]


def changed_by_a_callback(row):
    items = []
    if len(row) > 3:
        operator.methodcaller("append", 1)(items)
    else:
        [*map(items.append, OrderedDict.fromkeys(row))]
    return items


def changed_cached_property(row):
    owner = Cached(0)
    owner.history.extend(row)
    return owner.history


def found_by_identity(row):
    shelf, box = OrderedDict(), Box(1, 1)
    shelf[box] = row
    return box in shelf


def initialized_after_python_made_it(row):
    return Tagged(len(row)).tag


def iterator_shared_by_recursion(row):
    tokens = iter(row)

    def parse(depth):
        return parse(depth - 1) - parse(depth - 1) if depth else next(tokens, 0)

    return parse(len(row) // 2)


def recursive_generator_whose_limit_changes(row):
    limit = len(row)

    def lower():
        nonlocal limit
        limit -= 1

    def rising(number):
        if number < limit:
            yield number
            yield from rising(number + 1)

    return [(number, lower()) for number in rising(0)]


def copy_of_a_subclass(row):
    return dict(copy.copy(Doubling(enumerate(row))))


def default_for_a_failing_property(row):
    try:
        return getattr(Doubling(), "broken", "default") if row else None
    except AttributeError:
        return "caught"


def inner_functions_in_a_dict(row):
    actions = {"add": lambda n: n + 1, "negate": lambda n: -n}
    return [act(len(row)) for act in actions.values()]


def beside_a_huge_range(row):
    return [*zip(row, range(10**30), strict=False)]


@pytest.mark.parametrize(
    "function",
    [
        changed_through_an_object,
        changed_after_a_shallow_copy,
        changed_by_a_library,
        changed_by_a_callback,
        changed_cached_property,
        found_by_identity,
        initialized_after_python_made_it,
        iterator_shared_by_recursion,
        recursive_generator_whose_limit_changes,
        copy_of_a_subclass,
        default_for_a_failing_property,
        inner_functions_in_a_dict,
        beside_a_huge_range,
    ],
)
def test_is_right_or_left_to_python(function):
    with contextlib.suppress(CompileError):
        assert_same_as_python(function, ROWS, may_trip=True, may_call_python=True)


def through_a_shallow_copy(row):
    SHELF.copy()["row"].append(1)


def through_an_owned_object(row):
    shelf = OrderedDict()
    shelf.setdefault("row", SHARED)
    for each in shelf.values():
        each.append(1)


def through_an_output_argument(row):
    np.add(SHARED_ARRAY, len(row), SHARED_ARRAY)


@pytest.mark.parametrize("function", [through_a_shallow_copy, through_an_owned_object, through_an_output_argument])
def test_nothing_that_outlives_the_call_is_changed(function):
    with contextlib.suppress(CompileError):
        in_machine_code(function, ROWS)
    assert not SHARED and not SHELF["row"] and not SHARED_ARRAY.any()
