"""One file for each kind of value. To add a kind, write its file and list it here. `complexes.py` is an example."""

from fewest.compiler.types import (  # noqa: F401
    bitsets,
    characters,
    complexes,
    deques,
    dicts,
    floats,
    functions,
    instances,
    integers,
    iterators,
    lists,
    ranges,
    sets,
    spans,
    tuples,
)
