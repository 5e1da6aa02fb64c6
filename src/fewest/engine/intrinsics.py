"""Machine instructions that Numba does not offer."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BYTE_POINTER, INT32, INT128 = ir.IntType(8).as_pointer(), ir.IntType(32), ir.IntType(128)


@intrinsic
def prefetch(typing_context: Any, memory: Any, index: Any) -> Any:
    """Start loading `memory[index]`, of a flat array or a pointer, into the cache. Any index is safe."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = (
            context.make_array(memory)(context, builder, args[0]).data if isinstance(memory, types.Array) else args[0]
        )
        address = builder.gep(data, [context.cast(builder, args[1], index, types.int64)])
        kind = ir.FunctionType(ir.VoidType(), [BYTE_POINTER, INT32, INT32, INT32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, keep_close, is_data = INT32(0), INT32(3), INT32(1)
        builder.call(function, [builder.bitcast(address, BYTE_POINTER), for_reading, keep_close, is_data])
        return context.get_dummy_value()

    return types.void(memory, index), generate


@intrinsic
def popcount(typing_context: Any, value: Any) -> Any:
    """The number of set bits in 64."""
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def multiply_high(typing_context: Any, left: Any, right: Any) -> Any:
    """The upper 64 bits of an unsigned product: `multiply_high(hash, n)` is in `range(n)`, with no division."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        product = builder.mul(builder.zext(args[0], INT128), builder.zext(args[1], INT128))
        return builder.trunc(builder.lshr(product, INT128(64)), args[0].type)

    return types.uint64(types.uint64, types.uint64), generate
