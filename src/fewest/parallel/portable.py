"""Carries lambdas, closures and a script's own classes to other processes, whichever pickler the executor uses."""

import pickle
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class Portable(Generic[Value]):
    """Between threads it is never pickled."""

    def __init__(self, value: Value) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Any, ...]:
        return _load, (self._pickled,)

    @cached_property
    def _pickled(self) -> bytes:
        import cloudpickle

        return cloudpickle.dumps(self.value)


class Shared(Portable[Value]):
    """For what many tasks use. A worker unpickles it once, so that its functions are also compiled only once."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_once, (self._pickled,)


def _load(pickled: bytes) -> Portable[Any]:
    return Portable(pickle.loads(pickled))


@lru_cache(maxsize=4)
def _load_once(pickled: bytes) -> Portable[Any]:
    return _load(pickled)
