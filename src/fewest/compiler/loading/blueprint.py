"""All that is needed, beside its object code, to load a compiled problem."""

from typing import NamedTuple

from fewest.compiler.ir.runtime import Field, Policy
from fewest.compiler.loading.places import Line


class Blueprint(NamedTuple):
    entries: tuple[str, ...]
    fields: tuple[Field, ...]
    policy: Policy
    context_cells: int
    tables: dict[int, str]  # the names of the objects that each search converts, by number
    has_memos: bool
    may_call_python: bool
    cuts_links: bool  # whether a state is packed without the earlier ones that it links to
    lines: tuple[Line, ...]
    gaps: str  # the lines that always trip, with advice
