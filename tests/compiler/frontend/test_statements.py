"""Control flow and changes to local containers, against Python."""

import random
from collections import deque
from contextlib import suppress

import pytest

from fewest.compiler.ir.runtime import Cause
from support.compiling import Tripped, assert_same_as_python

rng = random.Random(2)
FIXED = [tuple(rng.randrange(-1, 5) for _ in range(4)) for _ in range(200)]
RAGGED = [tuple(rng.randrange(-1, 5) for _ in range(rng.randrange(6))) for _ in range(200)]
PROGRAMS = []


def program(function):
    PROGRAMS.append(function)
    return function


@program
def break_continue_and_else(items):
    total = 0
    for item in items:
        if item == 0:
            continue
        if item == 4:
            break
        total += item
    else:
        total = -total
    while total > 3:
        total -= 2
        if total == 5:
            break
    else:
        total *= 2
    return total


@program
def suppressed_exceptions(items):
    found = []
    for item in items:
        with suppress(IndexError, ZeroDivisionError):
            found.append(items[item])
            if item == 3:
                continue
            found.append(12 // item)
            found.append(items.index(item + 1))
    return found


@program
def a_variable_set_on_some_paths(items):
    for item in items:
        if item > 2:
            last = item
    return last


@program
def a_variable_from_the_turn_before(items):
    rises = 0
    for position in range(len(items)):
        if position and items[position] > before:  # noqa: F821
            rises += 1
        before = items[position]  # noqa: F841
    return rises


@program
def values_that_swap_in_a_loop(items):
    left, right = items, ()
    for _ in range(items[0]):
        left, right = (*right, len(left)), left[1:]
    return left, right


@program
def aliases_share_changes(items):
    first = list(items)
    second, third = first, first[:]
    before = tuple(first)
    second[0] = 9
    third.append(1)
    second += [2]
    return before, tuple(first), tuple(third)


@program
def a_list_chosen_at_run_time(items):
    small, large = [], [7]
    for item in items:
        (small if item < 2 else large).append(item)
    return tuple(small), tuple(large)


@program
def nested_lists(items):
    grid = [[0] * 3 for _ in range(2)]
    shared = [[0]] * 2
    for item in items:
        grid[item % 2][item % 3] += 1
        shared[item % 2][0] += 1
    return tuple(map(tuple, grid)), shared[0][0]


@program
def list_methods(items):
    work = list(items)
    work.insert(items[0], 8)
    work.extend(work)
    work.remove(8)
    popped = work.pop(), work.pop(items[1])
    work.reverse()
    del work[0]
    work.sort(key=lambda item: item % 2, reverse=True)
    return popped, tuple(work)


@program
def slice_assignment(items):
    work = list(items)
    work[1:3] = reversed(work[1:3])
    work[items[0] : items[-1]] = [7]
    del work[:1]
    return tuple(work)


@program
def a_list_that_grows_while_it_is_read(items):
    work = [*items]
    for item in work:
        if item > 0:
            work.append(item - 1)
    return len(work), sum(work)


@program
def flood_fill(items):
    seen, queue = {0}, deque([0])
    while queue:
        here = queue.popleft()
        for there in (here + 1, here + 2):
            if there < 30 and there not in seen and there not in items:
                seen.add(there)
                queue.append(there)
    seen.discard(5)
    seen -= {6}
    seen |= {40}
    return frozenset(seen)


@program
def counting_in_a_dict(items):
    counts = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    counts.setdefault(9, 9)
    counts.pop(1, None)
    return tuple(counts.items()), max(counts, key=counts.get)


@program
def generators_and_closures(items):
    calls = 0

    def doubled(limit):
        nonlocal calls
        for item in items:
            calls += 1
            if item > limit:
                return
            yield item
            yield from (item, -item)

    for found in doubled(3):
        if found == 2:
            break
    return calls, tuple(doubled(1)), calls


@program
def closures_see_later_values(items):
    step = 1
    lazy = (item + step for item in items)
    step = 10
    return tuple(lazy)


@program
def star_unpacking(items):
    first, *middle, last = items
    (head, _), *_ = zip(items, middle, strict=False)
    middle.append(head)
    return first, tuple(middle), last


@program
def optional_results(items):
    def neighbour(position):
        if 0 <= position < len(items):
            return items[position], position
        return None

    found = neighbour(items[0])
    if found is None:
        return -5
    return found[0] + neighbour(found[0])[1]


@program
def matching(items):
    match items[0]:
        case 0 | 1:
            return "low"
        case n if n > len(items):
            return "high"
        case 2:
            raise ValueError(f"no {items}")
        case _:
            return None


@program
def a_number_that_starts_infinite(items):
    best: float = float("inf")
    for item in items:
        if item > 0:
            best = min(best, item)
    return items[best]


@program
def extending_by_a_generator_that_reads_the_list(items):
    distinct = []
    distinct.extend(item for item in items if item not in distinct)
    return tuple(distinct)


@program
def a_witness_found_beside_a_set(items):
    found = any((last := item) > 1 and all(other != 9 for other in {item, 2}) for item in items)
    return found, last


@program
def zip_reads_a_generator_lazily(items):
    total = pulled = 0
    for _, item in zip(items[:2], ((pulled := pulled + 1) + total + item for item in items), strict=False):
        total += item
    return total, pulled


@program
def matching_a_sequence(items):
    match items[:2]:
        case (0, other):
            return other
        case [only]:
            return only
    return 0


@program
def a_dict_that_shrinks_while_it_is_read(items):
    counts = dict(enumerate(items))
    for key, value in counts.items():
        if value == 4:
            del counts[key]
    return len(counts)


@program
def effects_in_an_unused_value(items):
    stack = list(items)
    _ = [stack.pop() for _ in sorted(set(items))]
    return len(stack)


def sorting_sets(items):
    return tuple(sorted(frozenset({item, item // 2}) for item in items))


def a_generator_read_in_a_later_loop(items):
    while True:
        numbers = (item for item in items)
        if len(items) > 0:
            break
    total = 0
    while total < 3:
        total += 1 + sum(numbers)
    return total


@pytest.mark.parametrize("function", [sorting_sets, a_generator_read_in_a_later_loop])
def test_what_compiled_code_cannot_follow_is_left_to_python(function):
    outcomes = assert_same_as_python(function, [items for items in RAGGED if items], may_trip=True)
    assert Tripped(Cause.UNSUPPORTED) in outcomes


@pytest.mark.parametrize("inputs", [FIXED, RAGGED], ids=["fixed", "ragged"])
@pytest.mark.parametrize("function", PROGRAMS)
def test_a_function_gives_what_python_gives(function, inputs):
    assert_same_as_python(function, inputs)
