"""Runs one function as machine code, outside any search."""

import itertools
import linecache
from typing import NamedTuple

import numpy as np

from fewest.compiler import entries
from fewest.compiler.assembly import SCRATCH_BYTES, Cause
from fewest.compiler.codec import decode, encode
from fewest.compiler.drafts import Draft
from fewest.compiler.machine import Compiled
from fewest.compiler.packing import Key, pack, unpack
from fewest.compiler.shapes import filled_out, infer, words

SCRATCH = np.empty(SCRATCH_BYTES, np.uint8)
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


def in_machine_code(function, arguments, *, as_number=False, int_bits=64):
    """The result for each argument, or `Tripped`. A result is packed as a state is, or with `as_number` a float."""
    results = [None] if as_number else [in_python(function, argument) for argument in arguments]
    shape, result_shape = (filled_out(infer(values)) for values in (arguments, [r for r in results if r is not RAISES]))

    def entry(b, shape, function):
        result = b.run(function, unpack(b, Key(b, words(shape), "%key"), shape))
        pack(b, key := Key(b, words(result_shape)), result_shape, result)
        key.save("%out")
        return "0"

    compiled = Compiled(Draft(entries.estimate if as_number else entry, function).translate(shape, int_bits))
    out, outcomes = np.zeros((1, words(result_shape)), np.uint64), []
    for argument in arguments:
        key = encode(shape, argument)
        status = compiled.call(key.ctypes.data, out.ctypes.data, 1, SCRATCH.ctypes.data)
        if status < 0:
            outcomes.append(Tripped(compiled.trip(status).cause))
        else:
            outcomes.append(out.view(float).item() if as_number else decode(result_shape, out)[0])
    return outcomes


def assert_same_as_python(function, arguments, *, may_trip=False, **options):
    """Machine code must trip where Python raises, and unless `may_trip` nowhere else."""
    for argument, outcome in zip(arguments, in_machine_code(function, arguments, **options), strict=True):
        expected = in_python(function, argument)
        if isinstance(outcome, Tripped):
            assert expected is RAISES or (may_trip and outcome.cause is not Cause.MISFIT), (argument, outcome, expected)
        else:
            assert expected is not RAISES, (argument, outcome)
            assert outcome == expected, (argument, outcome, expected)


def define(source, **names):
    """Run source text as a notebook would, and return its namespace."""
    filename = f"<generated {next(_file_numbers)}>"
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    exec(compile(source, filename, "exec"), names)
    return names
