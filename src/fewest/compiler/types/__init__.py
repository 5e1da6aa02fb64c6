"""One file for each kind of value. To add a kind, write its file and list it here. See `numeric/complexes.py`."""

from fewest.compiler.types import functions, instances, iterators  # noqa: F401
from fewest.compiler.types.hashed import bitsets, dicts, sets  # noqa: F401
from fewest.compiler.types.numeric import complexes, floats, integers  # noqa: F401
from fewest.compiler.types.sequences import characters, deques, lists, ranges, spans, tuples  # noqa: F401
