"""Teaches Numba the fields and methods of each `Struct`."""

import inspect
import operator
from collections.abc import Callable
from functools import cache
from typing import Any, Self, get_args

from numba import types
from numba.core import cgutils, imputils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import models, overload, overload_method, register_model

from fewest.engine.arrays import FLOAT, ID, WORD
from fewest.engine.building.numba_front import OPTIONS, as_built, register_callees
from fewest.engine.structs import Struct

ITEMS = {WORD: types.int64, ID: types.uint32, FLOAT: types.float64}
SPECIAL_METHODS = {
    "__len__": len,
    "__bool__": bool,
    "__contains__": operator.contains,
    "__getitem__": operator.getitem,
    "__setitem__": operator.setitem,
}


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type[Struct]) -> None:
        super().__init__(cls.__name__)
        self.cls = cls


register_model(StructType)(models.OpaqueModel)


def numba_type(annotation: Any) -> Any:
    if annotation in (int, float):
        return types.int64 if annotation is int else types.float64
    if isinstance(annotation, type):
        return StructType(annotation)
    return types.CPointer(ITEMS[get_args(annotation)[1]])


def register_methods() -> None:
    """Of every struct that has been imported. Numba takes one overload for each name, which chooses by the struct."""
    methods: dict[tuple[str, bool], dict[type, Callable[..., Any]]] = {}
    for struct in Struct.__subclasses__():
        for name, member in vars(struct).items():
            if hasattr(member, "is_inlined"):
                methods.setdefault((name, member.is_inlined), {})[struct] = as_built(member)
                register_callees(member)
    for (name, is_inlined), choices in methods.items():
        _register(name, choices, is_inlined=is_inlined)


def _register(name: str, choices: dict[type, Callable[..., Any]], *, is_inlined: bool) -> None:
    def choose(struct: Any, *arguments: Any) -> Any:
        classes = struct.cls.__mro__ if isinstance(struct, StructType) else ()
        return next((choices[cls] for cls in classes if cls in choices), None)

    choose.__signature__ = inspect.signature(next(iter(choices.values())))  # type: ignore[attr-defined]
    # Not `inline="always"`: the clean-up that follows it deletes stores through pointers that it cannot trace.
    options = {"jit_options": {**OPTIONS, "forceinline": is_inlined}, "strict": False}
    if name in SPECIAL_METHODS:
        overload(SPECIAL_METHODS[name], **options)(choose)
    else:
        overload_method(StructType, name, **options)(choose)


@cache
def _fields(cls: type[Struct]) -> dict[str, Any]:
    return {name: numba_type(cls if annotation is Self else annotation) for name, annotation in cls.fields.items()}


@infer_getattr
class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, struct: Any, name: str) -> Any:
        return _fields(struct.cls).get(name)


def _field_address(context: Any, builder: Any, struct: Any, pointer: Any, name: str) -> Any:
    fields = _fields(struct.cls)
    return cgutils.pointer_add(
        builder, pointer, 8 * (1 + [*fields].index(name)), context.get_value_type(fields[name]).as_pointer()
    )


@imputils.lower_getattr_generic(StructType)
def _read_field(context: Any, builder: Any, struct: Any, pointer: Any, name: str) -> Any:
    return builder.load(_field_address(context, builder, struct, pointer, name))


@imputils.lower_setattr_generic(StructType)
def _write_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    struct, given = signature.args
    value = context.cast(builder, arguments[1], given, _fields(struct.cls)[name])
    builder.store(value, _field_address(context, builder, struct, arguments[0], name))
