"""What a `functools.cache` or `lru_cache` holds. Only the garbage collector is told."""

import gc
import io
from _pickle import Pickler
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, partial
from itertools import chain
from types import CodeType, FunctionType, MethodType
from typing import Any

Entry = tuple[tuple[Any, ...], dict[str, Any], Any]  # arguments, keywords and result
_earlier_sizes: ContextVar[Mapping[Any, int]] = ContextVar("the sizes of caches, early in this search")


def entries_of(cached: Any) -> list[Entry]:
    """Those of Fewest's own caches are left out, as their data is never edited."""
    if not cached.cache_info().currsize or str(cached.__module__).startswith("fewest."):
        return []
    parts, parameters = gc.get_referents(cached), cached.cache_parameters()
    mark = next(part for part in reversed(parts) if type(part) is object)  # in a key, the keywords follow it
    if parameters["maxsize"] is None:
        pairs = [*next(part for part in parts if type(part) is dict and part is not vars(cached)).items()]
    else:  # each link gives its key, its result and its class
        link = next(part for part in reversed(parts) if isinstance(part, type) and part.__name__ == "_lru_list_elem")
        ends = [at for at, part in enumerate(parts) if part is link][:-1]
        pairs = [(parts[end - 2], parts[end - 1]) for end in ends]
    return [(*_call_of(key, mark, is_typed=parameters["typed"]), result) for key, result in pairs]


def _call_of(key: Any, mark: object, *, is_typed: bool) -> tuple[tuple[Any, ...], dict[str, Any]]:
    if type(key) is not tuple:
        return (key,), {}
    cut = next((at for at, part in enumerate(key) if part is mark), None)
    if cut is None:
        return key[: len(key) // 2] if is_typed else key, {}
    end = cut + 1 + 2 * (len(key) - 2 * cut - 1) // 3 if is_typed else len(key)  # then a class for each value
    return key[:cut], dict(zip(key[cut + 1 : end : 2], key[cut + 2 : end : 2], strict=True))


def is_current(cached: Any) -> bool:
    """Whether each result that it holds is what its function gives now. It may raise what that raises."""
    entries = entries_of(cached)[: _earlier_sizes.get({}).get(cached)]
    return all(_is_same(held, cached.__wrapped__(*args, **keywords)) for args, keywords, held in entries)


def cache_sizes(functions: Iterable[Any]) -> dict[Any, int]:
    """Of the unbounded caches that they name, which keep their entries in order of age. It need not find them all."""
    sizes, met, seen = {}, [*functions], set()
    for each in met:
        if id(each) in seen or not callable(each):
            continue
        seen.add(id(each))
        if type(each) is FunctionType:
            met += gc.get_referents(*each.__closure__ or ())
            met += map(each.__globals__.get, _names_in(each.__code__))
        elif type(each) in (MethodType, partial):
            met += gc.get_referents(each)
        elif type(each).__name__ == "_lru_cache_wrapper" and hasattr(each, "cache_parameters"):
            met.append(each.__wrapped__)
            if each.cache_info().maxsize is None:
                sizes[each] = each.cache_info().currsize
    return sizes


def _names_in(code: CodeType) -> list[str]:
    """With those in its comprehensions and inner functions."""
    inner = (each for each in code.co_consts if type(each) is CodeType)
    return [*code.co_names, *chain.from_iterable(map(_names_in, inner))]


@contextmanager
def trusting_later_entries(sizes: Mapping[Any, int]) -> Iterator[None]:
    """What a search has added since it took these `cache_sizes` need not be worked out twice."""
    token = _earlier_sizes.set(sizes)
    try:
        yield
    finally:
        _earlier_sizes.reset(token)


def _is_same(one: Any, other: Any) -> bool:
    if one is other or (type(one) is type(other) and type(one) in (int, str)):
        return one is other or bool(one == other)
    return _pickled(one) == _pickled(other)


class _ValuePickler(Pickler):
    def reducer_override(self, obj: Any) -> Any:
        return (str, (id(obj),)) if isinstance(obj, (type, FunctionType)) and obj is not str else NotImplemented


def _pickled(value: Any) -> bytes:
    pickler = _ValuePickler(file := io.BytesIO(), 3)  # later protocols insist on an instance's real class
    pickler.fast = True  # equal parts count alike, whether or not they are shared
    pickler.dump(value)
    return file.getvalue()


def fillable_cache(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    cached: Any = lru_cache(**parameters)(relay := partial(function))
    vars(cached).update(__wrapped__=function, relay=relay)
    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(cached, name, getattr(function, name, None))
    return cached


def fill(cached: Any, entries: Iterable[Entry]) -> None:
    """For a `fillable_cache`. A cache takes entries only from its function, so another stands in for a moment."""
    results: list[Any] = []
    cached.relay.__setstate__((lambda *_, **__: results[-1], (), {}, None))
    for args, keywords, result in entries:
        results.append(result)
        cached(*args, **keywords)
    cached.relay.__setstate__((cached.__wrapped__, (), {}, None))
