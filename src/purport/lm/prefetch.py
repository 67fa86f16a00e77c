"""Lets a kernel ask for memory before it needs it. Numba has no such call of its own."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import voidptr_t
from numba.extending import intrinsic


def _declare(_: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        parts = context.make_array(array)(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(parts.strides, 0))
        address = builder.gep(builder.bitcast(parts.data, voidptr_t), [offset])
        flag = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [voidptr_t, flag, flag, flag])
        call = builder.module.declare_intrinsic("llvm.prefetch", [voidptr_t], shape)
        builder.call(call, [address, flag(0), flag(3), flag(1)])  # to read, into every cache, as data

    return types.void(array, types.intp), generate


prefetch = intrinsic(_declare)
"""`prefetch(array, row)` starts to load the row. One outside the array does no harm."""
