"""All that is needed, beside its object code, to load a compiled problem."""

from typing import Any, NamedTuple

from fewest.compiler.ir.runtime import Field, Policy


class Blueprint(NamedTuple):
    entries: tuple[str, ...]
    objects: tuple[Any, ...]  # that the code refers to by number; its tables are made from these when it is loaded
    fields: tuple[Field, ...]
    policy: Policy
    has_memos: bool
    may_call_python: bool
    gaps: str  # the lines that always trip, with advice
    shared: tuple[Any, ...]  # constants that were found in the states
    digest: str = ""  # of those, and of a goal that is a state and is tested by code
