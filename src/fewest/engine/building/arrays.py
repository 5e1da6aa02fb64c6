"""The object code of a `KernelSet`. Each kernel is entered with the Python tuple of its arguments."""

import marshal
from pkgutil import resolve_name
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from fewest.compiler.ir.backend import optimised_object, target_machine
from fewest.engine.array_kernels import ENTRY, Kernel, KernelSet
from fewest.engine.building import instructions  # noqa: F401 - it registers them
from fewest.engine.building.numba_front import linked, translated

INT, WORD, POINTER = ir.IntType(32), ir.IntType(64), cgutils.voidptr_t
BUFFER = ir.LiteralStructType([POINTER, POINTER, WORD, WORD, INT, INT, POINTER, WORD.as_pointer(), *[POINTER] * 3])
DATA, ITEM_SIZE, DIMENSIONS, SHAPE = 0, 3, 5, 7  # fields of that `Py_buffer`
CONTIGUOUS = 8  # `PyBUF_ND`


def tried_code(known_problem: str) -> bytes:
    object_codes = {}

    def compile_as_called(kernel: Kernel, arguments: tuple[Any, ...]) -> bytes:
        machine = target_machine(speed_level=3, is_tuned=True)
        compiled = translated(kernel.function, tuple(map(_type_of, arguments)))
        module = linked(_Entry(compiled).assembly(), [ENTRY], machine)
        object_codes[kernel.function.__name__] = optimised_object(module, machine, speed_level=3, vectorises=True)
        return object_codes[kernel.function.__name__]

    KernelSet.compile = compile_as_called
    resolve_name(known_problem)()
    return marshal.dumps(object_codes)


def _type_of(value: Any) -> Any:
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([*map(_type_of, value)], type(value))
    if isinstance(value, memoryview):
        return types.CPointer(numba.from_dtype(np.dtype(value.format)))
    kind = numba.typeof(value)
    return types.int64 if isinstance(kind, types.Integer) else kind


class _Entry:
    """Numba's own would call into its package, and that is too slow to import."""

    def __init__(self, compiled: Any) -> None:
        self._compiled, self._context = compiled, compiled.target_context
        self._module = self._context.create_module(ENTRY)
        self._builder = ir.IRBuilder(
            ir.Function(self._module, ir.FunctionType(POINTER, [POINTER]), ENTRY).append_basic_block()
        )
        self._python = self._context.get_python_api(self._builder)

    def assembly(self) -> str:
        builder, python, signature = self._builder, self._python, self._compiled.signature
        arguments = self._items(signature.args, builder.function.args[0])
        function = self._context.declare_function(self._module, self._compiled.fndesc)
        thread = python.save_thread()
        status, result = self._context.call_conv.call_function(
            builder, function, signature.return_type, signature.args, arguments
        )
        python.restore_thread(thread)
        self._raise_if(status.is_error)
        builder.ret(python.from_native_return(signature.return_type, result, None))
        return str(self._module)

    def _items(self, kinds: Any, whole: Any) -> list[Any]:
        values = []
        for index, kind in enumerate(kinds):
            item = self._python.tuple_getitem(whole, index)
            self._raise_if(cgutils.is_null(self._builder, item))
            values.append(self._value(kind, item))
        return values

    def _value(self, kind: Any, given: Any) -> Any:
        if isinstance(kind, types.BaseTuple):
            return self._context.make_tuple(self._builder, kind, self._items(kind, given))
        if isinstance(kind, types.Array):
            return self._array(kind, given)._getvalue()
        if isinstance(kind, types.CPointer):
            return self._array(types.Array(kind.dtype, 1, "C"), given).data
        python = self._python
        value = python.float_as_double(given) if kind == types.float64 else python.long_as_longlong(given)
        self._raise_if(python.c_api_error())
        return cgutils.is_true(self._builder, value) if kind == types.boolean else value

    def _array(self, kind: Any, given: Any) -> Any:
        """The caller's tuple keeps it alive."""
        builder, array = self._builder, self._context.make_array(kind)(self._context, self._builder)
        buffer, item_size = cgutils.alloca_once(builder, BUFFER), self._context.get_abi_sizeof(array.data.type.pointee)
        self._raise_if(cgutils.is_true(builder, self._call("PyObject_GetBuffer", INT, given, buffer, INT(CONTIGUOUS))))
        field = cgutils.unpack_tuple(builder, builder.load(buffer), len(BUFFER))
        for found, wanted in ((field[ITEM_SIZE], WORD(item_size)), (field[DIMENSIONS], INT(kind.ndim))):
            self._raise_if(builder.icmp_signed("!=", found, wanted))
        shape = [builder.load(builder.gep(field[SHAPE], [WORD(axis)])) for axis in range(kind.ndim)]
        self._call("PyBuffer_Release", ir.VoidType(), buffer)
        strides = [WORD(item_size)]
        for length in reversed(shape[1:]):
            strides.insert(0, builder.mul(strides[0], length))
        data = builder.bitcast(field[DATA], array.data.type)
        self._context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=WORD(item_size), meminfo=None
        )
        return array

    def _call(self, name: str, returned: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(returned, [argument.type for argument in arguments])
        return self._builder.call(cgutils.get_or_insert_function(self._module, kind, name), arguments)

    def _raise_if(self, condition: Any) -> None:
        """A `TypeError`, unless Python has set an exception already."""
        with cgutils.if_unlikely(self._builder, condition):
            with self._builder.if_then(self._builder.not_(self._python.c_api_error())):
                self._call("PyErr_BadArgument", INT)
            self._builder.ret(POINTER(None))
