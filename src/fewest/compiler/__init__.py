"""Translates a user's plain Python functions into machine code, through LLVM. Start reading at `translation.py`.

Glossary:
    value           a type, and the registers that hold one such thing at run time. A `Const` needs none.
    type            a way to hold the instances of exactly one class: `types/` has a file for each kind
    choice          one of a closed set of constants, held as its number
    primitive       a function that runs while translating, and emits code
    prelude         built-ins in plain Python, which are translated like the user's own code
    call-out        a call to Python from compiled code, for an operation that has no translation
    trip            to give a state back, where machine code could differ from Python. Python then expands that state.
    fact            an assumption, such as the type of a list's items. Revising one makes the code that read it stale,
                    which is translated again until a fixed point is reached.
    program point   an operation within one chain of inlined calls; facts are kept there
    specialization  a real function, for one signature. Small functions and generators are inlined.
    arena           the memory for all that one call makes; the next call starts it afresh
    key             a packed state. The layout says how many bits each of its numbers takes, and is data.
    guard           something that a translation read of the outside, through `core/outside.py`, and what it assumed
                    of it. Code is used again only if all its guards hold.
    column          an outside variable that is written to, as a list of its values in each of its owners
    shuffled        in the order of a set, which is not Python's
    link            to convert one search's own tables for the code, which rests only on their types and shapes

Nothing is guessed. Every attribute and operator is looked up on the real class, and what is found there is either
translated from its source, or registered with `implements`, or called in Python if it is known to change nothing.

One function, from source to IR:

    def goal(state):
        return state[0] + 1 == TARGET     # with states such as (3, 4), and TARGET = 10

`frontend/source.py` finds its tree, and `frontend/syntax/` walks it. `state` is a `TupleType` of two `IntType`s
in registers, so `tuple.__getitem__` (in `prelude/sequences.py`) just picks the first. That is known to have 32 bits,
so `types/numeric/integers.py` adds without a check. `TARGET` is a `Const`. After unpacking the key, `entries.py` gets:

    %r7 = add nsw i64 %r3, 1
    %r8 = icmp eq i64 %r7, 10
    %r9 = zext i1 %r8 to i64

`ir/backend.py` has LLVM make object code of that, `loading/machine.py` links it, and `loading/program.py` serves it to
a search, while `loading/checking.py` holds it to Python. `compilation.py` spares all this where it can.
"""
