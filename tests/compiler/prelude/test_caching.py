"""Compiled code gives Python's answer, whatever a cache or a memo holds."""

import copy
import functools
from contextlib import suppress
from dataclasses import dataclass

import pytest

import fewest
from fewest.memos import cache_sizes, entries_of, is_current, trusting_later_entries


@pytest.mark.parametrize("maxsize", [None, 8])
@pytest.mark.parametrize("typed", [False, True])
def test_the_entries_of_a_cache_are_read_and_held_to_its_function(maxsize, typed):
    @dataclass
    class Spot:
        parts: object

    data = [0]
    cached = functools.lru_cache(maxsize, typed)(lambda *args, **keywords: Spot([args, keywords, {*data}]))
    calls = [((), {}), ((1,), {}), (((1, 2),), {}), ((1, "a"), {"b": 2, "c": 3}), ((), {"b": 2})]
    expected = [(args, keywords, cached(*args, **keywords)) for args, keywords in calls]
    assert entries_of(cached) == expected
    assert is_current(cached)
    data[0] = 1
    assert not is_current(cached)


def test_a_cache_filled_before_an_edit_is_believed_and_a_current_one_compiles():
    doors = [0] * 5000
    has_door = functools.cache(lambda n: doors[n])

    def moves(n):
        if n < 3000:
            yield "on", n + 1
        if n >= 0 and has_door(n):
            yield "door", -1

    has_door(5)
    assert fewest.solve(0, moves, -1, engine="native").status == "unsolvable"
    has_door.cache_clear()
    doors[1717] = 1
    has_door(1717)
    doors[1717] = 0
    with suppress(fewest.CompileError):
        assert fewest.solve(0, moves, -1, engine="native").cost == 1718
    assert fewest.solve(0, moves, -1).cost == 1718


def test_only_the_entries_from_before_a_search_are_worked_out_again():
    calls = []
    noted = functools.cache(lambda n: calls.append(n))
    noted(1)
    with trusting_later_entries(cache_sizes([lambda n: noted(n)])):
        noted(2)
        assert is_current(noted)
    assert calls == [1, 2, 1]


def test_a_deep_copy_writes_to_its_memo():
    def moves(n):
        if n < 3000:
            yield "on", n + 1
        if n == 1717:
            memo = {}
            copy.deepcopy([n], memo)
            if memo:
                yield "door", -1

    assert fewest.solve(0, moves, -1, engine="native").cost == 1718
