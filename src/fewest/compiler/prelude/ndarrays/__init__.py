"""NumPy's functions and methods on arrays and scalars. Any other use of them calls NumPy."""

from fewest.compiler.prelude.ndarrays import indexing, making, reductions, reshaping, ufuncs  # noqa: F401
