"""Results as JSON."""

import json
from dataclasses import fields
from functools import lru_cache
from math import inf
from typing import Any

from fewest.errors import InputError
from fewest.problem import Cost, Problem
from fewest.result import Result, Statistics
from fewest.show.text import plain_number

_WORK = [field.name for field in fields(Statistics)]
_APART = ("moves", "states", "puzzle", "nearest", *_WORK)
_SCALARS = [field.name for field in fields(Result) if field.name not in _APART] + _WORK


def record(result: Result) -> dict[str, Any]:
    """The fields of a result but for its moves, `states`, `puzzle` and `nearest`, as values that JSON can hold."""
    costs = {name: _cost(getattr(result, name)) for name in ("cost", "lower_bound", "upper_bound")}
    return {name: getattr(result, name) for name in _SCALARS} | costs


def json_line(result: Result, **extra: object) -> str:
    """`record` and the moves. The long answers of the built-in puzzles repeat a few, so each is encoded only once."""
    encode = _move_json if isinstance(result.puzzle, Problem) else _repeated_move_json
    return f'{json.dumps(record(result) | extra)[:-1]}, "moves": [{", ".join(map(encode, result.moves))}]}}'


def invalid_json(error: InputError) -> str:
    """The line that keeps a bad puzzle's place in a batch. It has the same fields as the others."""
    return json_line(Result(status="stopped", reason=str(error), engine=""), status="invalid")


def _cost(cost: Cost) -> object:
    if isinstance(cost, tuple):
        return list(map(_cost, cost))
    return None if cost == inf else plain_number(cost)


def _move_json(move: Any) -> str:
    """A named tuple becomes an object. A user's own move may be anything."""
    return json.dumps(move._asdict() if hasattr(move, "_asdict") else move, default=str, skipkeys=True)


_repeated_move_json = lru_cache(maxsize=1 << 16)(_move_json)
