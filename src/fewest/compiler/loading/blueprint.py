"""All that is needed, beside its object code, to load a compiled problem."""

from typing import Any, NamedTuple

from fewest.compiler.ir.runtime import Field, Policy
from fewest.compiler.loading.places import Line


class Schema(NamedTuple):
    """See `fewest.engine.packing`."""

    tree: list[Any]
    fields: list[int]  # their numbers in the layout
    constants: list[tuple[int, range | None]]  # the number of an object, and the positions in it if it is a row of them


class Blueprint(NamedTuple):
    entries: tuple[str, ...]
    fields: tuple[Field, ...]
    policy: Policy
    context_cells: int
    tables: dict[int, str]  # the names of the objects that each search converts, by number
    schema: Schema | None  # of a packed state
    originals: int | None  # if outside objects are written to: the number of what keeps track of them
    may_write_to_tables: bool
    has_memos: bool
    may_call_python: bool
    cuts_links: bool  # whether a state is packed without the earlier ones that it links to
    lines: tuple[Line, ...]
    gaps: str  # the lines that always trip, with advice
    states_hold_sets: bool  # whose order comes of how the interpreter made them, so that no trip would give it
