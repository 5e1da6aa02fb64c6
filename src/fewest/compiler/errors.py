"""How compiled code hands a search back."""


class FallBack(Exception):
    """The compiled search cannot go on, so the interpreter must run it; the message says why."""
