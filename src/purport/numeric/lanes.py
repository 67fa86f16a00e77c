"""Sixteen float32 values that a kernel handles as one.

Rows of tag and intent weights are too short for the compiler to vectorize loops over them by itself.
LLVM maps these operations to whatever registers the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 16
_PREFETCH = "llvm.prefetch.p0"
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)
_PLACES = ir.VectorType(_INT, WIDTH)


def padded(count: int) -> int:
    return -(-count // WIDTH) * WIDTH


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Any) -> None:
        super().__init__(manager, lanes, _VECTOR)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = cgutils.create_struct_proxy(signature.args[0])(context, builder, value=values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), _VECTOR.as_pointer())


def _load(_: Any, array: Any, at: Any) -> Any:
    """Read from a contiguous float32 array, at a flat position."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_VECTOR)

    return (_LANES(array, types.intp), emit) if array.dtype == types.float32 else None


def _store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.void(array, types.intp, _LANES), emit) if array.dtype == types.float32 else None


def _splat(_: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], _INT(0))
        return builder.shuffle_vector(first, first, _PLACES(None))

    return _LANES(types.float32), emit


def _add_product(_: Any, total: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.fmul(values[1], values[2], flags=["contract"])
        return builder.fadd(values[0], product, flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), emit


def _multiply(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fmul(*values)

    return _LANES(_LANES, _LANES), emit


def _maximum(_: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _larger(builder, *values)

    return _LANES(_LANES, _LANES), emit


def _larger(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


def _reduction(combine: Callable[..., Any]) -> Callable[..., Any]:
    """Make one value of the sixteen, by folding them in half four times."""

    def reduce(_: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            (folded,) = values
            for half in (8, 4, 2, 1):
                swapped = builder.shuffle_vector(folded, folded, _PLACES([at ^ half for at in range(WIDTH)]))
                folded = combine(builder, folded, swapped)
            return builder.extract_element(folded, _INT(0))

        return types.float32(_LANES), emit

    return reduce


def _prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start bringing an item of any contiguous array into the cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, values), ir.IntType(8).as_pointer())
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[_INT] * 3])
        hint = builder.module.globals.get(_PREFETCH) or ir.Function(builder.module, shape, _PREFETCH)
        builder.call(hint, [address, *map(_INT, (0, 3, 1))])  # to read, to keep, as data

    return types.void(array, types.intp), emit


def _trailing_zeros(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit


trailing_zeros: Any = intrinsic(_trailing_zeros)
prefetch: Any = intrinsic(_prefetch)
load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
splat: Any = intrinsic(_splat)
add_product: Any = intrinsic(_add_product)
multiply: Any = intrinsic(_multiply)
maximum: Any = intrinsic(_maximum)
total_of: Any = intrinsic(_reduction(ir.IRBuilder.fadd))
largest_of: Any = intrinsic(_reduction(_larger))
