"""Results as JSON."""

import json
from dataclasses import fields
from functools import lru_cache
from math import inf
from typing import Any

from fewest.errors import InputError
from fewest.result import Result, Statistics
from fewest.show.text import plain_number

_WORK = [field.name for field in fields(Statistics)]
_APART = ("moves", "states", "puzzle", "nearest", *_WORK)
_SCALARS = [field.name for field in fields(Result) if field.name not in _APART] + _WORK


def record(result: Result) -> dict[str, Any]:
    """The fields of a result but for `states`, `puzzle` and `nearest`, as values that JSON can hold."""
    return _scalars(result) | {"moves": list(map(move_record, result.moves))}


def move_record(move: Any) -> Any:
    """A tile move as an object; a crossing stays a list of counts."""
    return move._asdict() if hasattr(move, "_asdict") else move


def json_line(result: Result, **extra: object) -> str:
    """`record` as one line. Long answers repeat a few moves, so each is encoded only once."""
    return f'{json.dumps(_scalars(result) | extra)[:-1]}, "moves": [{", ".join(map(_move_json, result.moves))}]}}'


def invalid_json(error: InputError) -> str:
    """The line that keeps a bad puzzle's place in a batch. It has the same fields as the others."""
    return json_line(Result(status="stopped", reason=str(error), engine=""), status="invalid")


def _scalars(result: Result) -> dict[str, Any]:
    costs = {"cost": plain_number(result.cost), "lower_bound": plain_number(result.lower_bound)}
    costs["upper_bound"] = None if result.upper_bound == inf else plain_number(result.upper_bound)
    return {name: getattr(result, name) for name in _SCALARS} | costs


@lru_cache(maxsize=1 << 16)
def _move_json(move: Any) -> str:
    return json.dumps(move_record(move))
