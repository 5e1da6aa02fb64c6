"""Proves that a function only moves a state's items about, perhaps changing each by itself, and so treats all alike.

A twin of the function is run once, on a state whose items are stand-ins that cannot be looked at. The twin can reach
nothing but its argument, read-only copies of outside values, and built-ins that depend on their arguments alone. So if
it finishes, no item has steered it, and it has left nothing behind that could steer the next call.

    stand_ins.py    the values that refuse to be looked at, or to be changed
    rewriting.py    the syntax that a twin may have, with a check wherever Python would not ask a stand-in
    sandbox.py      what a twin can reach
    twins.py        runs one, and reads its result
"""
