"""A cost that is a `timedelta`, as a whole number. It stands apart, since `datetime` is slow to import."""

from datetime import timedelta
from typing import Any

MICROSECOND = timedelta(microseconds=1)


def in_microseconds(cost: Any, form: int) -> int:
    if not isinstance(cost, timedelta):
        raise ValueError
    return cost // MICROSECOND
