"""Refuses a misspelt keyword at the call that the user made."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def checks_keywords(*option_types: type) -> Callable[[Function], Function]:
    """Decorate a public function, naming the `TypedDict`s of its `**options` if it has any.

    >>> checks_keywords()(lambda *, depth: depth)(dept=3)
    Traceback (most recent call last):
    TypeError: <lambda>() got an unexpected keyword argument 'dept'. Did you mean 'depth'?
    """

    def decorate(function: Function) -> Function:
        code = function.__code__
        names = [*code.co_varnames[code.co_posonlyargcount : code.co_argcount + code.co_kwonlyargcount]]
        names += [name for options in option_types for name in options.__annotations__]
        known = frozenset(names)

        @wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            if not known.issuperset(keywords):
                raise TypeError(_complaint(function.__name__, min(keywords.keys() - known), names))
            return function(*arguments, **keywords)

        return cast(Function, checked)

    return decorate


def _complaint(function: str, keyword: str, names: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(keyword.lower(), names, n=1, cutoff=0.7)
    advice = f"Did you mean {close[0]!r}?" if close else f"It takes {', '.join(names)}."
    return f"{function}() got an unexpected keyword argument {keyword!r}. {advice}"
