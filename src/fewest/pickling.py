"""Lets an answer be pickled even where the functions that it came from cannot be."""

from typing import Any


class IfPossible:
    """Unpickles as `value`, or as None if that cannot be pickled here, like a lambda, or cannot be found there."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __reduce__(self) -> tuple[Any, ...]:
        import pickle

        try:
            return _load, (pickle.dumps(self._value),)
        except Exception:  # each object fails in its own way
            return type(None), ()


def _load(pickled: bytes) -> object:
    import pickle

    try:
        return pickle.loads(pickled)
    except (AttributeError, ImportError):
        return None
