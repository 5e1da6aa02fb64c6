"""Takes a compiled problem to another process. It needs no source there, and packs states as it does here."""

import pickle
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.loading.guards import Changed, check
from fewest.compiler.loading.machine import Link, Machine
from fewest.compiler.loading.program import Program
from fewest.problem import Problem


def exported(program: Any) -> bytes:
    machine = program.machine
    return pickle.dumps((_platform(), pickle.dumps((program.link.guards, machine.blueprint)), machine.object_code))


def imported(code: bytes, problem: Problem) -> Program:
    """For that process's copy of the problem. Raises `FallBack`."""
    platform, pickled, object_code = pickle.loads(code)
    if platform != _platform():
        raise FallBack("a worker has another processor, or another version of Python or of fewest")
    guards, blueprint = pickle.loads(pickled)
    try:
        return Program(Link(Machine(object_code, blueprint), check(guards, problem)[-1], guards), problem)
    except Changed as change:
        raise FallBack(f"a worker's {change} is not as the compiled code assumes") from None


def _platform() -> tuple[Any, ...]:
    return sys.version_info[:2], EXTENSION_SUFFIXES[0], version("fewest")
