"""Runs one function as machine code, outside any search."""

import itertools
import linecache
from typing import NamedTuple
from unittest import mock

import numpy as np

from fewest.compiler.ir.backend import object_code
from fewest.compiler.ir.runtime import Cause, Context, Policy
from fewest.compiler.loading.guards import check
from fewest.compiler.loading.machine import Link, Machine
from fewest.compiler.loading.program import Program
from fewest.compiler.translation import translate
from fewest.compiler.types import objects
from fewest.problem import Problem

RAISES = object()
_file_numbers = itertools.count()


class Tripped(NamedTuple):
    cause: Cause


def in_python(function, argument):
    try:
        with np.errstate(all="ignore"):
            return function(argument)
    except Exception:
        return RAISES


def apply(b, states, function, key, results, room):
    """An entry that appends the function's result to a list. Handing that over does not count as calling Python."""
    result = b.run(function, states.unpack(b, key))
    calls = b.read_context(Context.CALLOUTS)
    objects.api(b, "i32", "PyList_Append", f"ptr {results}", f"ptr {objects.box(b, result)}")
    b.write_context(Context.CALLOUTS, calls)
    return "0"


def program_for(function, arguments, key=None, **policy):
    """Its entry "apply" calls the function."""
    problem, wide = Problem(arguments[0], function, None, key=key), Policy(**policy)
    # The function gives no steps. To ask it for a cost would be one more call in Python, with all that this writes.
    with mock.patch("fewest.compiler.translation.form_of", return_value=0):
        made = translate(problem, arguments, wide, subjects=lambda part: {"apply": (apply, part("moves"))})
    objects = check(made.guards, problem)[-1]  # as a later search would find them
    program = Program(Link(Machine(object_code(made.assembly), made.blueprint), objects), problem)
    program.learn(arguments)
    return program


def in_machine_code(function, arguments, key=None, **policy):
    """The result for each argument or `Tripped`, and whether any of them called Python."""
    program = program_for(function, arguments, key, **policy)
    outcomes, calls = [], 0
    for argument in arguments:
        key, before = program.encode(argument), program.calls_to_python
        if (status := program.call("apply", key, id(outcomes), 0)) < 0:
            outcomes.append(Tripped(Cause(status)))
        else:
            calls += program.calls_to_python - before
    return outcomes, calls > 0


def exactly(value):
    """What tells a value from an equal one of another class. Sets have no order."""
    if isinstance(value, (set, frozenset)):
        return type(value), sorted(map(exactly, value), key=repr)
    if isinstance(value, dict):
        return type(value), exactly([*value.items()])
    if isinstance(value, (tuple, list)):
        return type(value), [*map(exactly, value)]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tolist()
    return type(value), value


def assert_same_as_python(function, arguments, *, may_trip=False, may_call_python=False, **policy):
    """Machine code must trip where Python raises, and unless `may_trip` nowhere else."""
    outcomes, calls_python = in_machine_code(function, arguments, **policy)
    for argument, outcome in zip(arguments, outcomes, strict=True):
        expected = in_python(function, argument)
        if isinstance(outcome, Tripped):
            assert expected is RAISES or may_trip, (argument, outcome, expected)
        else:
            assert expected is not RAISES, (argument, outcome)
            assert exactly(outcome) == exactly(expected), (argument, outcome, expected)
    assert may_call_python or not calls_python
    return outcomes


def define(source, into=None, **names):
    """Run source text as a notebook would, and return its namespace."""
    names = names if into is None else into
    filename = f"<generated {next(_file_numbers)}>"
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    names.setdefault("__name__", "__main__")
    exec(compile(source, filename, "exec"), names)
    return names
