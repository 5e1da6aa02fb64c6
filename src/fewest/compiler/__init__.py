"""Translates a user's plain Python functions into machine code, through Numba's own LLVM binding.

The passes, in order:

    source      finds a function's syntax tree, and proves that it is the code that would run
    desugar     rewrites rarer syntax in terms of the common kind
    statements  walk the tree with `values` that stand for what the code will compute, and emit LLVM `assembly`.
      and       Calls are inlined, constants folded and short loops unrolled. Only listed syntax and functions pass;
    expressions most built-ins are plain Python in `prelude`, translated like the user's own code.
    entries     wraps the result so that it reads and writes packed states
    machine     optimises and links it

Wherever machine code could differ from Python (an overflow, a bad index, any exception), it *trips*: it returns a
status, and the search goes to the interpreter. What a pass assumes and later finds false, such as the type of a
variable in a loop, it notes on a `Place`, and the function is translated again until nothing changes.
"""
