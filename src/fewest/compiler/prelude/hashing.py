"""Finds a key among many constant ones."""

from typing import Any

import numpy as np

from fewest.compiler.prelude.primitives import fields

NUMBERS = (int, float, np.number, np.bool_)
LOW_BITS = (1 << 30) - 1
MULTIPLIER = 1_000_000_007


def digest(key: Any, parts: Any = fields) -> int:
    """A hash that Python computes when it builds a table, and machine code when it reads one."""
    if isinstance(key, NUMBERS):
        return (int(key) ^ int(key) >> 30) & LOW_BITS
    mixed = 0
    if isinstance(key, str):
        for letter in key:
            mixed = (mixed + ord(letter)) * MULTIPLIER >> 15 & LOW_BITS
    else:
        for part in parts(key):
            mixed = (mixed + digest(part, parts) + 1) * MULTIPLIER >> 15 & LOW_BITS
    return mixed


def position_by_digest(key: Any, keys: Any, bucket_starts: Any, members: Any) -> int:
    bucket = digest(key) % (len(bucket_starts) - 1)
    for slot in range(int(bucket_starts[bucket]), int(bucket_starts[bucket + 1])):
        if keys[members[slot]] == key:
            return int(members[slot])
    return -1


def position_in_box(coordinates: Any, lows: Any, sizes: Any, positions: Any) -> int:
    """For keys of small integers, `positions` has an entry for every point of the box around them."""
    cell = 0
    for coordinate, low, size in zip(coordinates, lows, sizes, strict=False):
        if not low <= int(coordinate) < low + size:
            return -1
        cell = cell * size + int(coordinate) - low
    return int(positions[cell])
