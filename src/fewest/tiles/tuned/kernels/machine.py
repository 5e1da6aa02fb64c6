"""Raw memory access, which Numba does not offer."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

unsigned: Any = np.uint64  # an unsigned index skips Numba's test for a negative one
signed: Any = np.int64
BLOCK_BYTES = 32


@intrinsic
def pointer(typing_context: Any, address: Any, kind: Any) -> Any:
    """The array of `kind` at an address, which lets one record refer to tables of any size."""
    result = types.CPointer(kind.instance_type)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(result))

    return result(types.uint64, kind), generate


@intrinsic
def copy_block(typing_context: Any, target: Any, source: Any, offset: Any) -> Any:
    """Copy `BLOCK_BYTES` at a byte offset from one record to another, as vectors and with no call."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        block = ir.VectorType(ir.IntType(8), BLOCK_BYTES).as_pointer()
        to, start = (
            builder.inttoptr(builder.add(builder.ptrtoint(record, args[2].type), args[2]), block) for record in args[:2]
        )
        builder.store(builder.load(start, align=1), to, align=1)
        return context.get_dummy_value()

    return types.void(target, source, types.int64), generate
