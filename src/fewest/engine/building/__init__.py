"""Has Numba turn the library's kernels into object code, and tries that.

It changes how Numba works for the whole process, so it only ever runs in one of its own, which a `Build` starts.
"""
