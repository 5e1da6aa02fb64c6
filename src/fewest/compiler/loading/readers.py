"""The ways in which a translation reads the outside. A guard names one, so that it can be read again."""

import sys
from collections import OrderedDict
from contextlib import suppress
from itertools import islice, product
from types import FunctionType
from typing import Any

from fewest.compiler.loading.outlines import base_of, contents, pickled_digest
from fewest.compiler.loading.support import MISSING, attributes_of, raised
from fewest.memos import is_current


def outcome(function: Any, *args: Any) -> Any:
    """The result of a call, or a marker of the exception that it raises."""
    try:
        return function(*args)
    except Exception as error:
        return raised(type(error))  # type: ignore[arg-type]


def global_name(function: Any, name: str) -> Any:
    return function.__globals__.get(name, function.__builtins__.get(name, MISSING))


def library_global(module: str, name: str) -> Any:
    return vars(sys.modules[module]).get(name, vars(sys.modules["builtins"]).get(name, MISSING))


def cell(function: FunctionType, name: str) -> Any:
    assert function.__closure__
    with suppress(ValueError):  # it is empty
        return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
    return MISSING


def holder(owner: Any, cell_name: str) -> Any:
    """A function's cell of this name, or else the globals of a function or a module."""
    if cell_name:
        return owner.__closure__[owner.__code__.co_freevars.index(cell_name)]
    return owner.__globals__ if type(owner) is FunctionType else vars(owner)


def default(function: Any, key: int | str) -> Any:
    return (function.__defaults__ if isinstance(key, int) else function.__kwdefaults__)[key]


def fixed_argument(partial: Any, key: int | str) -> Any:
    return (partial.args if isinstance(key, int) else partial.keywords)[key]


def attribute(owner: Any, name: str) -> Any:
    return getattr(owner, name, MISSING)


def registered(generic: Any, cls: type) -> Any:
    """What a `singledispatch` function calls for this class."""
    return generic.dispatch(cls)


def has_current_cache(cached: Any) -> bool:
    return outcome(is_current, cached) is True


def class_member(cls: type, name: str) -> Any:
    return vars(cls).get(name, MISSING)


def module(name: str) -> Any:
    """One that is loaded, or else a standard one, since loading any other is an effect."""
    if name and name not in sys.modules and name.partition(".")[0] in sys.stdlib_module_names:
        __import__(name)
    return sys.modules.get(name, MISSING)


def in_list(reader: Any, *operands: Any) -> list[Any]:
    """A list is linked as data, while a bare number is guarded by its value."""
    return [reader(*operands)]


def called(function: Any, names: tuple[str, ...], *args: Any) -> Any:
    """The last arguments go by these names."""
    cut = len(args) - len(names)
    return function(*args[:cut], **dict(zip(names, args[cut:], strict=True)))


def first_items(most: int, function: Any, names: tuple[str, ...], *args: Any) -> tuple[Any, ...]:
    return (*islice(called(function, names, *args), most),)


def outcomes(function: Any, *columns: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*(outcome(function, *row) for row in product(*columns)),)


def built_in_value(base: Any, obj: Any) -> Any:
    """What an instance of a subclass holds, without running its own methods."""
    if base is dict:
        return dict(OrderedDict.items(obj) if isinstance(obj, OrderedDict) else dict.items(obj))
    return base.__getnewargs__(obj)[0] if base in (str, int, float) else base(base.__iter__(obj))


def set_as(cls: Any, members: Any) -> Any:
    return cls(base_of(members).__iter__(members))


def viewed(view: Any) -> dict[Any, Any]:
    return dict(view.mapping)


def getter_keys(getter: Any) -> Any:
    return getter.__reduce__()[1]


def members_by_value(enum: Any) -> dict[Any, Any]:
    """A copy, since a `Flag` gains a member with each new combination."""
    return enum._value2member_map_.copy()


def has_only_named_members(enum: Any) -> bool:
    is_usual = enum._missing_.__func__ is sys.modules["enum"].Enum._missing_.__func__
    return is_usual and len(enum._value2member_map_) == len(enum)


def parts_of(obj: Any) -> tuple[Any, ...]:
    """Its class, items and attributes."""
    if callable(obj) or isinstance(obj, (type(sys), str, bytes)):
        return (type(obj),)
    items = contents(obj) if base_of(obj) else ()
    return type(obj), *items, *attributes_of(obj).values()


def without_writes(function: Any, /, *args: Any, **keywords: Any) -> Any:
    """A call with copies. If it writes to one, it raises, so that Python expands the state with the originals."""
    before, result = pickled_digest((args, keywords)), function(*args, **keywords)
    if pickled_digest((args, keywords)) != before:
        raise BufferError
    return result
