"""The engines that run an algorithm. `protocol.py` says what each must do.

The interpreted engine makes Python's own containers. The other files are the compiled engine: a `Registry` packs each
state once and gives it a number. To an algorithm that number is the state, so its dicts are arrays. A kernel cannot
allocate: a container that is full calls back into Python, which grows it within the limits.

Numba turns the `@native` methods here and an algorithm's function into object code, once, in a process of its own
(`building`). A search only loads that code (`kernels`), and so imports neither Numba nor NumPy.
"""
