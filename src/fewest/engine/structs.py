"""Classes whose fields and `@native` methods work inside Numba kernels, which unlike `jitclass` can be cached."""

import inspect
import operator
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, TypeAlias, get_args

import numpy as np
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import NativeValue, intrinsic, models, overload, overload_method, register_model, unbox
from numpy.typing import NDArray

from fewest.engine.jit import INLINE_OPTIONS, Function

# In a kernel these fields are bare pointers, with no length and no checks.
Words: TypeAlias = Annotated[NDArray[Any], types.uint64]
Ids: TypeAlias = Annotated[NDArray[Any], types.uint32]
Ints: TypeAlias = Annotated[NDArray[Any], types.int64]
Floats: TypeAlias = Annotated[NDArray[Any], types.float64]

PADDING = 16  # cells on each side, so that structs that two threads write never share a cache line
SPECIAL_METHODS = {
    "__len__": len,
    "__bool__": bool,
    "__contains__": operator.contains,
    "__getitem__": operator.getitem,
    "__setitem__": operator.setitem,
}
_FIELDS: dict[str, dict[str, Any]] = {}  # the Numba type of each field of each struct
_METHODS: dict[str, dict[str, Callable[..., Any]]] = {}  # for each name, each struct's method


class StructType(types.Type):  # type: ignore[misc]
    """A pointer to 8-byte cells: the Python object, then each field."""


def native(method: Function) -> Function:
    """Marks a method that runs in kernels."""
    method.is_native = True  # type: ignore[attr-defined]
    return method


class Struct:
    """A subclass's annotations are its fields: int, float, an array alias from above, or another `Struct`."""

    _numba_type_: ClassVar[StructType]

    def __init__(self) -> None:
        self._cells = np.zeros(1 + len(_FIELDS[type(self).__name__]) + 2 * PADDING, np.int64)[PADDING:]
        self._cells[0] = id(self)
        self.address = self._cells.ctypes.data

    def __init_subclass__(cls) -> None:
        cls._numba_type_ = StructType(cls.__name__)
        fields = _FIELDS[cls.__name__] = {}
        for cell, (name, annotation) in enumerate(inspect.get_annotations(cls).items(), 1):
            fields[name] = _numba_type(annotation)
            setattr(cls, name, _Field(name, cell, annotation))
        for name, member in vars(cls).items():
            if getattr(member, "is_native", False):
                _register_method(cls.__name__, name, member)


class _Field:
    def __init__(self, name: str, cell: int, annotation: Any) -> None:
        self.name, self.cell, self.annotation = name, cell, annotation

    def __get__(self, struct: Struct, owner: type) -> Any:
        if self.annotation in (int, float):
            return struct._cells.view(np.int64 if self.annotation is int else np.float64).item(self.cell)
        return vars(struct)[self.name]

    def __set__(self, struct: Struct, value: Any) -> None:
        if self.annotation in (int, float):
            struct._cells.view(np.int64 if self.annotation is int else np.float64)[self.cell] = value
        else:
            vars(struct)[self.name] = value  # keeps it alive
            struct._cells[self.cell] = value.address if isinstance(value, Struct) else value.ctypes.data


def _numba_type(annotation: Any) -> Any:
    if annotation in (int, float):
        return types.int64 if annotation is int else types.float64
    if isinstance(annotation, (str, type)):
        return StructType(getattr(annotation, "__name__", annotation))
    return types.CPointer(get_args(annotation)[1])


def _register_method(struct_name: str, name: str, method: Callable[..., Any]) -> None:
    """Numba takes one overload for each name, which then chooses by the struct."""
    methods = _METHODS.setdefault(name, {})
    if not methods:

        def choose(struct: Any, *arguments: Any) -> Any:
            return methods.get(struct.name) if isinstance(struct, StructType) else None

        choose.__signature__ = inspect.signature(method)  # type: ignore[attr-defined]
        # Not `inline="always"`: the clean-up that follows it deletes stores through pointers that it cannot trace.
        options = {"jit_options": INLINE_OPTIONS, "strict": False}
        if name in SPECIAL_METHODS:
            overload(SPECIAL_METHODS[name], **options)(choose)
        else:
            overload_method(StructType, name, **options)(choose)
    methods[struct_name] = method


register_model(StructType)(models.OpaqueModel)


@unbox(StructType)
def _unbox(struct: Any, obj: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(obj, "address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _FieldTypes(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, struct: Any, name: str) -> Any:
        return _FIELDS[struct.name].get(name)


def _field_address(context: Any, builder: Any, struct: Any, pointer: Any, name: str) -> Any:
    fields = _FIELDS[struct.name]
    return cgutils.pointer_add(
        builder, pointer, 8 * (1 + [*fields].index(name)), context.get_value_type(fields[name]).as_pointer()
    )


@imputils.lower_getattr_generic(StructType)
def _read_field(context: Any, builder: Any, struct: Any, pointer: Any, name: str) -> Any:
    return builder.load(_field_address(context, builder, struct, pointer, name))


@imputils.lower_setattr_generic(StructType)
def _write_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    struct, given = signature.args
    value = context.cast(builder, arguments[1], given, _FIELDS[struct.name][name])
    builder.store(value, _field_address(context, builder, struct, arguments[0], name))


@intrinsic(prefer_literal=True)
def call_python(typing_context: Any, struct: Any, method: Any, number: Any) -> Any:
    """Call a plain method of the struct with one int. Its exception, if any, leaves through the kernel."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        python = context.get_python_api(builder)
        owner = builder.load(builder.bitcast(arguments[0], python.pyobj.as_pointer()))
        gil = python.gil_ensure()
        argument = python.long_from_longlong(arguments[2])
        result = python.call_method(owner, method.literal_value, [argument])
        python.decref(argument)
        python.decref(result)
        python.gil_release(gil)
        with builder.if_then(cgutils.is_null(builder, result), likely=False):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.void(struct, method, types.int64), generate
