"""What compiled code calls in Python to handle arrays and times. Each imports its library only when it is called."""

import ctypes
from typing import Any


class _Ufunc(ctypes.Structure):
    """The start of `PyUFuncObject`, in NumPy's C interface."""

    _fields_ = (
        ("head", ctypes.c_char * object.__basicsize__),
        ("counts", ctypes.c_int * 4),
        ("functions", ctypes.POINTER(ctypes.c_ssize_t)),
        ("data", ctypes.POINTER(ctypes.c_ssize_t)),
    )


def inner_loop(ufunc: Any, signature: str) -> tuple[int, int]:
    """The addresses of the C function that NumPy has chosen for this processor, and of its last argument."""
    fields, number = _Ufunc.from_address(id(ufunc)), ufunc.types.index(signature)
    return fields.functions[number], fields.data[number] if fields.data else 0


def array_address(array: Any) -> int:
    return array.ctypes.data


def array_from(data: bytearray, cls: type, shape: tuple[int, ...], strides: tuple[int, ...]) -> Any:
    """The data lie row by row. A view gets its strides back, since NumPy works in the order in which items lie."""
    import numpy as np

    array: Any = np.ndarray(shape, cls, data)
    if array.strides == strides or not array.size:
        return array
    reaches = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
    memory = np.empty(sum(map(abs, reaches)) + array.itemsize, np.uint8)
    view: Any = np.ndarray(shape, cls, memory, -sum(reach for reach in reaches if reach < 0), strides)
    view[...] = array
    return view


def array_bytes(array: Any, cls: type) -> bytes | None:
    return array.tobytes() if array.dtype.type is cls and array.dtype.isnative else None


def assigned(array: Any, key: Any, value: Any) -> Any:
    array[key] = value
    return array


def from_microseconds(cls: Any, number: int) -> Any:
    """Of a duration, or since the year 1 began."""
    from datetime import timedelta

    return timedelta(0, 0, number) if cls is timedelta else cls.min + timedelta(0, 0, number)
