"""What the engine does with bare pointers and bits."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

MOVE, CHILD, COST, STEP_WORDS = range(4)  # the algorithms never read the move


class StepsType(types.Buffer):  # type: ignore[misc]
    """Iterates like an array, which a function compiled without Numba's runtime may not return."""


register_model(StepsType)(models.ArrayModel)
STEPS = StepsType(types.Tuple([types.int64, types.int64, types.float64]), 1, "A")


@intrinsic
def call_compiled(typing_context: Any, address: Any, key: Any, out: Any, room: Any, scratch: Any) -> Any:
    """Call one of the user's compiled functions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [argument.type for argument in arguments[1:]])
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), arguments[1:])

    return types.int64(types.int64, key, out, types.int64, scratch), generate


@intrinsic
def advance(typing_context: Any, pointer: Any, items: Any) -> Any:
    """The pointer to `pointer[items]`."""
    return pointer(pointer, types.int64), lambda context, builder, signature, arguments: builder.gep(
        arguments[0], [arguments[1]]
    )


@intrinsic
def steps_at(typing_context: Any, pointer: Any, count: Any, direction: Any) -> Any:
    """`count` steps of `STEP_WORDS` each, from `pointer` forwards (1) or backwards (-1)."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        steps, step_bytes = context.make_array(STEPS)(context, builder), ir.IntType(64)(8 * STEP_WORDS)
        data, strides = builder.bitcast(arguments[0], steps.data.type), [builder.mul(arguments[2], step_bytes)]
        context.populate_array(
            steps, data=data, shape=[arguments[1]], strides=strides, itemsize=step_bytes, meminfo=None
        )
        return steps._getvalue()

    return STEPS(pointer, types.int64, types.int64), generate


@intrinsic
def bits_of(typing_context: Any, number: Any) -> Any:
    return types.uint64(types.float64), lambda context, builder, signature, arguments: builder.bitcast(
        arguments[0], ir.IntType(64)
    )


@intrinsic
def float_of(typing_context: Any, bits: Any) -> Any:
    return types.float64(types.uint64), lambda context, builder, signature, arguments: builder.bitcast(
        arguments[0], ir.DoubleType()
    )
