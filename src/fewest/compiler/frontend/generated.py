"""Writes the source of the methods that `dataclass` and `namedtuple` make, which Python does not keep."""

import dataclasses
from types import FunctionType
from typing import Any

COMPARISONS = {"__eq__": "==", "__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}


def owner_of(function: FunctionType, cls: type) -> type | None:
    """The dataclass that this method was made for, among the bases of `cls`."""
    if function.__code__.co_filename != "<string>":
        return None
    made_for = (base for base in cls.__mro__ if vars(base).get(function.__name__) is function)
    return next((base for base in made_for if "__dataclass_fields__" in vars(base)), None)


def generated_source(function: FunctionType, owner: type | None) -> str | None:
    code, name = function.__code__, function.__name__
    if code.co_filename != "<string>":
        return None
    if function.__globals__.get("__name__", "").startswith("namedtuple_") and name == "__new__":
        first, *fields = code.co_varnames[: code.co_argcount]
        return (
            f"def new({', '.join([first, *fields])}): return _tuple_new({first}, ({''.join(f'{f},' for f in fields)}))"
        )
    if owner is None:
        return None
    if name == "__init__":
        return _initializer(function, owner)
    compared = [field for field in dataclasses.fields(owner) if field.compare]
    if name in COMPARISONS:
        ours, theirs = (_tuple(side, compared) for side in ("self", "other"))
        test = (
            f"{ours} {COMPARISONS[name]} {theirs} if self.__class__ is other.__class__ else __fewest__.NotImplemented"
        )
        return f"def compare(self, other): return {test}"
    if name == "__hash__":
        hashed = [field for field in dataclasses.fields(owner) if (field.compare if field.hash is None else field.hash)]
        return f"def hash(self): return __fewest__.hash({_tuple('self', hashed)})"
    return None


def _tuple(side: str, fields: list[Any]) -> str:
    return f"({''.join(f'{side}.{field.name},' for field in fields)})"


def _initializer(function: FunctionType, owner: Any) -> str:
    """It has the real function's parameters, so the real one's defaults apply."""
    code = function.__code__
    this, *positional = code.co_varnames[: code.co_argcount]
    by_keyword = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    assign = "__fewest__.object.__setattr__" if owner.__dataclass_params__.frozen else "__fewest__.setattr"
    lines = ["pass"]
    for field in dataclasses.fields(owner):
        declared, value = f"{this}.__dataclass_fields__[{field.name!r}]", field.name
        if field.default_factory is not dataclasses.MISSING:
            is_left_out = f"__fewest__.type({value}).__name__ == '_HAS_DEFAULT_FACTORY_CLASS'"
            value = f"{declared}.default_factory()" + (f" if {is_left_out} else {value}" if field.init else "")
        elif not field.init and "__slots__" in vars(owner) and field.default is not dataclasses.MISSING:
            value = f"{declared}.default"
        elif not field.init:
            continue
        lines.append(f"{assign}({this}, {field.name!r}, {value})")
    if "__post_init__" in code.co_names:
        stored = {field.name for field in dataclasses.fields(owner)}
        extras = [name for name in owner.__dataclass_fields__ if name not in stored and name in code.co_varnames]
        lines.append(f"{this}.__post_init__({', '.join(extras)})")
    parameters = [this, *positional, *(["*", *by_keyword] if by_keyword else [])]
    return f"def initialize({', '.join(parameters)}):\n" + "".join(f"    {line}\n" for line in lines)
