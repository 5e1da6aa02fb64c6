"""Raw memory access, which Numba does not offer."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

unsigned: Any = np.uint64  # an unsigned index skips Numba's test for a negative one
signed: Any = np.int64


@intrinsic
def pointer(typing_context: Any, address: Any, kind: Any) -> Any:
    """The array of `kind` at an address, which lets one record refer to tables of any size."""
    result = types.CPointer(kind.instance_type)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(result))

    return result(types.uint64, kind), generate
