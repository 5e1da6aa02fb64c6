import itertools
from datetime import UTC, date, datetime, timedelta

import pytest

from support.compiling import assert_same_as_python, define

TIMES = [datetime(2024, 2, 28, 23, 59, 59, 5), datetime(1969, 12, 31), datetime.min, datetime.max]
DURATIONS = [timedelta(0), timedelta(minutes=90), timedelta(days=-2, seconds=7, microseconds=1)]
STATES = [*itertools.product(TIMES, DURATIONS, [date(2000, 1, 31)], [-3, 0, 2])]


def function_for(expression):
    source = f"from datetime import *\ndef function(state):\n    t, d, day, n = state\n    return {expression}"
    return define(source)["function"]


@pytest.mark.parametrize(
    "expression",
    [
        "t + d, d + t, t - d, t - datetime(2000, 1, 1), t < datetime(2000, 1, 1), t == None",
        "day + d, day - d, day - t.date(), day.weekday(), t.isoweekday(), t.toordinal(), t.hour, t.minute, t.second",
        "d * n, -d, abs(d), bool(d), d.total_seconds(), d.days, d.seconds, d.microseconds, len({d, -d, d * n})",
        "d // n, d / timedelta(hours=n), timedelta(n, weeks=1, milliseconds=n) % d, timedelta(minutes=n) // d",
    ],
)
def test_arithmetic_on_times_gives_what_python_gives_without_calling_it(expression):
    assert_same_as_python(function_for(expression), STATES)


def test_calendars_zones_and_fractions_of_durations_are_left_to_python():
    states = [*STATES, (datetime(2024, 1, 1, tzinfo=UTC), *STATES[3][1:])]
    assert_same_as_python(function_for("t + d, d * 0.3, t.month, t == day"), states, may_call_python=True)
