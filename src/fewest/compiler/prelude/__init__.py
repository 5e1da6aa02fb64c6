"""Python's built-ins, written in the subset that compiles. They are inlined and specialised like the user's own code.

Any `raise` here is a trip, after which Python raises its own exception.
"""
