import json
from array import array
from collections import deque
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum, Flag, IntEnum
from fractions import Fraction
from math import inf
from typing import NamedTuple

import numpy as np
import pytest

from fewest.parallel.codec import Codec, UnknownClass, Unstorable

Colour = Enum("Colour", "RED GREEN")
Level = IntEnum("Level", "LOW HIGH")
Keys = Flag("Keys", "BRASS IRON")


class Point(NamedTuple):
    x: int
    y: object


@dataclass(frozen=True)
class Room:
    at: Point
    held: frozenset

    def __post_init__(self):
        object.__setattr__(self, "size", len(self.held))


@dataclass(frozen=True, slots=True)
class Slotted:
    name: str


VALUES = [
    *(0, -1, 127, 128, -129, 1 << 63, -(1 << 63), True, None, 0.1, inf, Fraction(1, 3)),
    *(1 - 2j, Decimal("1.10"), timedelta(-1, 2, 3), date(2020, 2, 29), datetime(2020, 1, 2, 3, 4, 5, 6)),
    *("", "é\ud800", b"\xff\0", (), ((),), (1, "a"), (2, 2.0), (1, 2, 3), frozenset({1, (2, 3)})),
    *(Colour.RED, Level.HIGH, Keys.BRASS | Keys.IRON, Keys(0), Point(1, Colour.GREEN), Slotted("a")),
    *(deque([1, (2,)]), bytearray(b"a"), array("h", [1, -2]), np.int8(-3), np.float32(0.1), np.str_("ab"), np.True_),
    Room(Point(0, None), frozenset({"lamp"})),
]


def through_json(values):
    codec = Codec()
    return codec.decode(json.loads(json.dumps(codec.encode(values))))


@pytest.mark.parametrize("values", [[], VALUES, *([value] * 4 for value in VALUES)], ids=lambda values: len(values))
def test_values_come_back_with_their_classes(values):
    read = through_json(values)
    assert read == values
    assert [*map(type, read)] == [*map(type, values)]


def test_an_int_too_long_to_print_and_an_attribute_that_is_no_field_come_back():
    assert through_json([10**5000]) == [10**5000]
    assert through_json([Room(Point(0, 0), frozenset("ab"))])[0].size == 2


def test_an_array_keeps_its_shape_and_type_and_a_deque_its_limit():
    turned, queue = through_json([np.arange(6, dtype=">i2").reshape(2, 3).T, deque([1], 5)])
    turned[0, 0] = 9
    assert (turned.tolist(), turned.dtype.str, queue.maxlen) == ([[9, 3], [1, 4], [2, 5]], ">i2", 5)


@pytest.mark.parametrize("name", ["Point", "os.system", "builtins.eval"])
def test_only_a_class_that_has_been_shown_is_read(name):
    with pytest.raises(UnknownClass):
        Codec().decode(["instances", name, Codec().encode([("1",)])])


@pytest.mark.parametrize(
    "value", [object(), len, np.array([None]), type("ByIdentity", (), {})(), type("Text", (str,), {})("a")]
)
def test_what_is_not_data_is_refused(value):
    with pytest.raises(Unstorable):
        Codec().encode([(1, value)])


def test_so_is_an_object_that_holds_itself():
    (ring := Point(0, [])).y.append(ring)
    with pytest.raises(Unstorable, match="Point"):
        Codec().encode([ring])
