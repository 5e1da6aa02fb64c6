"""What a compiled search has packed is read by compiled code and by Python, for each kind of state."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import pytest

import fewest
from support.checkpoints import stages

Way = Enum("Way", "UP DOWN LEFT")
WAYS, WORDS = [*Way], ("red", "green", "blue")


class Spot(NamedTuple):
    way: Way
    word: str


@dataclass(frozen=True)
class Pack:
    keys: frozenset
    spot: Spot | None


def numbers(state):
    n = state[0] + 1
    return [(0, (n, -n, n % 2 == 0, n / 4, complex(n, -1), None if n % 3 else n, bytes([n % 200])))] if n < 1500 else []


def texts(state):
    n = state[0] + 1
    text, names = "aé#"[n % 3] + state[1][: n % 4], frozenset(word for word in WORDS if len(word) > n % 6)
    return [(0, (n, text, names, frozenset([n % 70, 3]), (n % 5,) * (n % 3)))] if n < 1500 else []


def objects(state):
    n = state[0] + 1
    pack = Pack(frozenset([(n % 4, n)]), Spot(WAYS[n % 3], WORDS[n % 2]) if n % 5 else None)
    return [(0, (n, pack, (1 << 70) - n * (1 << 62)))] if n < 1500 else []


PROBLEMS = {
    "numbers": ((0, 0, True, 0.0, 0j, None, b"a"), numbers, None),
    "texts": ((0, "a", frozenset(), frozenset(), ()), texts, None),
    "objects": ((0, Pack(frozenset(), None), 0), objects, lambda state: state[0]),
}


@pytest.mark.parametrize(("start", "moves", "key"), PROBLEMS.values(), ids=PROBLEMS)
def test_each_state_comes_back_as_it_was(start, moves, key, tmp_path):
    whole, file = [*fewest.explore(start, moves, engine="python")], tmp_path / "file"
    fewest.explore(start, moves, key=key, engine="native", checkpoint=file, max_states=1200)
    assert "image" in stages(file)[0]
    content = file.read_bytes()
    for engine in "native", "python":
        file.write_bytes(content)
        expanded = []
        space = fewest.explore(start, moves, key=key, engine=engine, checkpoint=file, progress=expanded.append)
        assert ([*space], whole[700] in space) == (whole, True)
        assert min(progress.expanded for progress in expanded if progress.expanded) > 1000
