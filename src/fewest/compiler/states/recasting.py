"""A state may equal a stored one and yet be of other classes, as (1, 2.0) equals Point(1, 2)."""

from typing import Any


def recast(obj: Any, like: Any) -> Any:
    """An equal object with the classes of the example, or else the object itself."""
    try:
        twin = _converted(obj, like)
        return twin if twin == obj else obj
    except (TypeError, ValueError, OverflowError, StopIteration):
        return obj


def _converted(obj: Any, like: Any) -> Any:
    cls = type(like)
    if isinstance(obj, tuple) and isinstance(like, tuple):
        models = like if len(like) == len(obj) else (like[0] if like else None,) * len(obj)
        return tuple.__new__(cls, map(recast, obj, models))
    if isinstance(obj, (set, frozenset)) and cls is frozenset:
        return frozenset(recast(item, next(iter(like), None)) for item in obj)
    is_kin = any(isinstance(obj, kin) and isinstance(like, kin) for kin in ((int, float, complex), str, bytes))
    return cls(obj) if is_kin else obj
