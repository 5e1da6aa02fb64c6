"""The object code of the layered engine's kernels."""

from pkgutil import resolve_name

from fewest.engine import sorting
from fewest.engine.building.algorithms import object_code_of

TRIAL = "fewest.search.trial:run_in_layers"


def tried_code() -> bytes:
    sorting.BUILD.code = object_code_of({name: getattr(sorting, name) for name in sorting.SortingKernels._fields})
    resolve_name(TRIAL)()
    return sorting.BUILD.code
