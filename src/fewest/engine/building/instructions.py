"""The machine code of `primitives`."""

import os
import platform
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import infer_global, make_intrinsic_template
from numba.extending import models, register_model

from fewest.engine import primitives

INT, WORD, DOUBLE_WORD = ir.IntType(32), ir.IntType(64), ir.IntType(128)
YIELD = "SwitchToThread" if os.name == "nt" else "sched_yield"

BLOCK, LONGEST_TABLE = ir.VectorType(ir.IntType(8), 16), 4  # blocks, for one instruction of ARM
HALVES, PAIR = ir.VectorType(WORD, 2), types.UniTuple(types.int64, 2)


class StepsType(types.Buffer):  # type: ignore[misc]
    """Iterates like an array, which a function compiled without Numba's runtime may not return."""


register_model(StepsType)(models.ArrayModel)
STEPS = StepsType(types.Tuple([types.int64, types.int64, types.float64]), 1, "A")


def instruction(define: Callable[..., Any]) -> None:
    """Implements the primitive of the same name. `define` is written as for Numba's `intrinsic`."""
    primitive = getattr(primitives, define.__name__)
    takes_name = primitive is primitives.call_python
    template = make_intrinsic_template(primitive, define, define.__name__, prefer_literal=takes_name, kwargs={})
    infer_global(primitive, types.Function(template))


def _emitting(emit: Callable[..., Any]) -> Callable[..., Any]:
    """For code that needs only the builder and the arguments."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = emit(builder, *arguments)
        return context.get_dummy_value() if signature.return_type == types.void else result

    return generate


@instruction
def prefetch(typing_context: Any, pointer: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        is_array = isinstance(pointer, types.Array)
        data = context.make_array(pointer)(context, builder, arguments[0]).data if is_array else arguments[0]
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, INT, INT, INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = INT(0), INT(3), INT(1)
        builder.call(function, [address, for_reading, keep_close, is_data])
        return context.get_dummy_value()

    return types.void(pointer, types.int64), generate


@instruction
def pointer(typing_context: Any, address: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return types.CPointer(kind.instance_type)(types.uint64, kind), generate


@instruction
def words_at(typing_context: Any, address: Any) -> Any:
    to_pointer = _emitting(lambda builder, address: builder.inttoptr(address, WORD.as_pointer()))
    return types.CPointer(types.int64)(types.int64), to_pointer


def _as_pair(builder: Any, block: Any) -> Any:
    """Numba has no vectors. LLVM drops these conversions where they meet."""
    halves = builder.bitcast(block, HALVES)
    return cgutils.pack_array(builder, [builder.extract_element(halves, INT(half)) for half in range(2)])


def _as_block(builder: Any, pair: Any) -> Any:
    halves = HALVES(None)
    for half in range(2):
        halves = builder.insert_element(halves, builder.extract_value(pair, half), INT(half))
    return builder.bitcast(halves, BLOCK)


@instruction
def load_block(typing_context: Any, pointer: Any) -> Any:
    def emit(builder: Any, pointer: Any) -> Any:
        return _as_pair(builder, builder.load(builder.bitcast(pointer, BLOCK.as_pointer()), align=1))

    return PAIR(pointer), _emitting(emit)


@instruction
def store_block(typing_context: Any, pointer: Any, block: Any) -> Any:
    def emit(builder: Any, pointer: Any, pair: Any) -> None:
        builder.store(_as_block(builder, pair), builder.bitcast(pointer, BLOCK.as_pointer()), align=1)

    return types.void(pointer, PAIR), _emitting(emit)


@instruction
def shuffle(typing_context: Any, table: Any, blocks: Any, indexes: Any) -> Any:
    def emit(builder: Any, table: Any, blocks: Any, indexes: Any) -> Any:
        table, wanted = builder.bitcast(table, BLOCK.as_pointer()), _as_block(builder, indexes)
        found = cgutils.alloca_once_value(builder, BLOCK(None))
        long, done = builder.append_basic_block(), builder.append_basic_block()
        switch = builder.switch(blocks, long)
        for count in range(1, LONGEST_TABLE + 1):
            switch.add_case(count, case := builder.append_basic_block())
            builder.position_at_end(case)
            builder.store(_look_up(builder, table, WORD(0), count, wanted), found)
            builder.branch(done)
        builder.position_at_end(long)
        with cgutils.for_range(builder, blocks) as loop:
            builder.store(builder.or_(builder.load(found), _look_up(builder, table, loop.index, 1, wanted)), found)
        builder.branch(done)
        builder.position_at_end(done)
        return _as_pair(builder, builder.load(found))

    return PAIR(table, types.int64, PAIR), _emitting(emit)


def _look_up(builder: Any, table: Any, first: Any, count: int, indexes: Any) -> Any:
    """In `count` blocks of a table. Any other index gives 0, which x86's instruction does only from 128 on."""

    def call(name: str, *arguments: Any) -> Any:
        kind = ir.FunctionType(BLOCK, [BLOCK] * len(arguments))
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    def within(number: Any) -> Any:
        start = builder.trunc(builder.mul(number, WORD(BLOCK.count)), BLOCK.element)
        lanes = ir.VectorType(INT, BLOCK.count)(None)
        return builder.sub(
            indexes, builder.shuffle_vector(builder.insert_element(BLOCK(None), start, INT(0)), BLOCK(None), lanes)
        )

    numbers = [builder.add(first, WORD(number)) for number in range(count)]
    blocks = [builder.load(builder.gep(table, [number]), align=1) for number in numbers]
    if platform.machine().lower() in ("aarch64", "arm64"):
        return call(f"llvm.aarch64.neon.tbl{count}.v16i8", *blocks, within(first))
    raised = (call("llvm.uadd.sat.v16i8", within(each), BLOCK([128 - BLOCK.count] * BLOCK.count)) for each in numbers)
    return reduce(builder.or_, map(partial(call, "llvm.x86.ssse3.pshuf.b.128"), blocks, raised))


@instruction
def popcount(typing_context: Any, word: Any) -> Any:
    return types.int64(types.int64), _emitting(lambda builder, word: builder.ctpop(word))


@instruction
def multiply_high(typing_context: Any, left: Any, right: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        product = builder.mul(builder.zext(left, DOUBLE_WORD), builder.zext(right, DOUBLE_WORD))
        return builder.trunc(builder.lshr(product, DOUBLE_WORD(64)), WORD)

    return types.int64(types.int64, types.int64), _emitting(emit)


@instruction
def signed(typing_context: Any, number: Any) -> Any:
    return types.int64(types.int64), _emitting(lambda builder, number: number)


@instruction
def bits_of(typing_context: Any, number: Any) -> Any:
    return types.int64(types.float64), _emitting(lambda builder, number: builder.bitcast(number, WORD))


@instruction
def float_of(typing_context: Any, bits: Any) -> Any:
    return types.float64(types.int64), _emitting(lambda builder, bits: builder.bitcast(bits, ir.DoubleType()))


@instruction
def shift_right(typing_context: Any, word: Any, bits: Any) -> Any:
    return types.int64(types.int64, types.int64), _emitting(ir.IRBuilder.lshr)


@instruction
def advance(typing_context: Any, pointer: Any, items: Any) -> Any:
    return pointer(pointer, types.int64), _emitting(lambda builder, pointer, items: builder.gep(pointer, [items]))


@instruction
def steps_at(typing_context: Any, pointer: Any, count: Any, direction: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        steps, step_bytes = context.make_array(STEPS)(context, builder), WORD(8 * primitives.STEP_WORDS)
        data, strides = builder.bitcast(arguments[0], steps.data.type), [builder.mul(arguments[2], step_bytes)]
        context.populate_array(
            steps, data=data, shape=[arguments[1]], strides=strides, itemsize=step_bytes, meminfo=None
        )
        return steps._getvalue()

    return STEPS(pointer, types.int64, types.int64), generate


@instruction
def call_compiled(typing_context: Any, address: Any, key: Any, out: Any, room: Any, context: Any) -> Any:
    def emit(builder: Any, address: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(WORD, [argument.type for argument in arguments])
        return builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)

    return types.int64(types.int64, key, out, types.int64, types.int64), _emitting(emit)


@instruction
def call_python(typing_context: Any, owner: Any, method: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = context.insert_const_string(builder.module, method.literal_value)
        kind = ir.FunctionType(WORD, [arguments[0].type, name.type, WORD])
        callback = cgutils.get_or_insert_function(builder.module, kind, "call_python")
        result = builder.call(callback, [arguments[0], name, arguments[2]])
        with builder.if_then(builder.icmp_signed("==", result, WORD(RAISED)), likely=False):
            context.call_conv.return_exc(builder)
        return result

    return types.int64(owner, method, types.int64), generate


RAISED = -(1 << 63)
CALL_PYTHON = f"""
@one_word = private constant [2 x i8] c"L\\00"
declare i32 @PyGILState_Ensure()
declare void @PyGILState_Release(i32)
declare ptr @PyObject_CallMethod(ptr, ptr, ptr, ...)
declare i64 @PyLong_AsLongLong(ptr)
declare void @Py_DecRef(ptr)
define i64 @call_python(ptr %struct, ptr %name, i64 %number) cold noinline {{
start:
    %gil = call i32 @PyGILState_Ensure()
    %owner = load ptr, ptr %struct
    %object = call ptr (ptr, ptr, ptr, ...) @PyObject_CallMethod(ptr %owner, ptr %name, ptr @one_word, i64 %number)
    %raised = icmp eq ptr %object, null
    br i1 %raised, label %end, label %returned
returned:
    %word = call i64 @PyLong_AsLongLong(ptr %object)
    call void @Py_DecRef(ptr %object)
    br label %end
end:
    %result = phi i64 [{RAISED}, %start], [%word, %returned]
    call void @PyGILState_Release(i32 %gil)
    ret i64 %result
}}
"""


@instruction
def load_acquire(typing_context: Any, pointer: Any) -> Any:
    return types.int64(pointer), _emitting(lambda builder, pointer: builder.load_atomic(pointer, "acquire", 8))


@instruction
def store_release(typing_context: Any, pointer: Any, word: Any) -> Any:
    def emit(builder: Any, pointer: Any, word: Any) -> None:
        builder.store_atomic(word, pointer, "release", 8)

    return types.void(pointer, types.int64), _emitting(emit)


@instruction
def compare_and_swap(typing_context: Any, pointer: Any, expected: Any, word: Any) -> Any:
    def emit(builder: Any, *arguments: Any) -> Any:
        return builder.extract_value(builder.cmpxchg(*arguments, "acquire", "monotonic"), 1)

    return types.boolean(pointer, types.int64, types.int64), _emitting(emit)


@instruction
def set_bits(typing_context: Any, pointer: Any, bits: Any) -> Any:
    emit = _emitting(lambda builder, pointer, bits: builder.atomic_rmw("or", pointer, bits, "monotonic"))
    return types.void(pointer, types.int64), emit


@instruction
def yield_processor(typing_context: Any) -> Any:
    def emit(builder: Any) -> None:
        builder.call(cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.IntType(32), []), YIELD), [])

    return types.void(), _emitting(emit)
