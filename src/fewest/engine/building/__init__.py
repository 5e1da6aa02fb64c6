"""Has Numba turn an algorithm and the engine's `@native` methods into object code.

It changes how Numba works for the whole process, so it only ever runs in one of its own, which `kernels` starts.
"""
