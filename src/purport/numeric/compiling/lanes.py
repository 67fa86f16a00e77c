"""The instructions behind the operations in `numeric/lanes.py`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from .. import lanes

_PREFETCH = "llvm.prefetch.p0"
_VECTOR = ir.VectorType(ir.FloatType(), lanes.WIDTH)
_INT = ir.IntType(32)
_PLACES = ir.VectorType(_INT, lanes.WIDTH)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _emits(operation: Callable[..., Any], result: Any, *parameters: Any) -> Callable[..., Any]:
    """Have the decorated function write an operation's code. It is given an item's address for an array and
    a position, which `parameters` opens with the array's item type or with None for any."""

    @wraps(operation)
    def typer(*given: Any) -> Any:
        if not isinstance(given[0], types.Array):
            return result(*parameters)
        if parameters[0] in (None, given[0].dtype):
            return result(given[0], *parameters[1:])
        return None

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            if isinstance(signature.args[0], types.Array):
                data = cgutils.create_struct_proxy(signature.args[0])(context, builder, value=values[0]).data
                values = [builder.gep(data, [values[1]]), *values[2:]]
            return emit(builder, *values)

        type_callable(operation)(lambda _: typer)
        lower_builtin(operation, types.VarArg(types.Any))(lower)
        return emit

    return register


@_emits(lanes.load, _LANES, types.float32, types.intp)
def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4, typ=_VECTOR)


@_emits(lanes.store, types.void, types.float32, types.intp, _LANES)
def _store(builder: Any, address: Any, values: Any) -> None:
    builder.store(values, builder.bitcast(address, _VECTOR.as_pointer()), align=4)


@_emits(lanes.splat, _LANES, types.float32)
def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, _INT(0))
    return builder.shuffle_vector(first, first, _PLACES(None))


@_emits(lanes.add_product, _LANES, _LANES, _LANES, _LANES)
def _add_product(builder: Any, total: Any, left: Any, right: Any) -> Any:
    return builder.fadd(total, builder.fmul(left, right, flags=["contract"]), flags=["contract"])


@_emits(lanes.multiply, _LANES, _LANES, _LANES)
def _multiply(builder: Any, left: Any, right: Any) -> Any:
    return builder.fmul(left, right)


@_emits(lanes.maximum, _LANES, _LANES, _LANES)
def _maximum(builder: Any, left: Any, right: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_emits(lanes.total_of, types.float32, _LANES)
def _total_of(builder: Any, values: Any) -> Any:
    return _folded(builder, values, ir.IRBuilder.fadd)


@_emits(lanes.largest_of, types.float32, _LANES)
def _largest_of(builder: Any, values: Any) -> Any:
    return _folded(builder, values, _maximum)


def _folded(builder: Any, values: Any, combine: Callable[..., Any]) -> Any:
    """Make one value of the sixteen, by folding them in half four times."""
    for half in (8, 4, 2, 1):
        swapped = builder.shuffle_vector(values, values, _PLACES([at ^ half for at in range(lanes.WIDTH)]))
        values = combine(builder, values, swapped)
    return builder.extract_element(values, _INT(0))


@_emits(lanes.prefetch, types.void, None, types.intp)
def _prefetch(builder: Any, address: Any) -> None:
    address = builder.bitcast(address, ir.IntType(8).as_pointer())
    shape = ir.FunctionType(ir.VoidType(), [address.type, *[_INT] * 3])
    hint = builder.module.globals.get(_PREFETCH) or ir.Function(builder.module, shape, _PREFETCH)
    builder.call(hint, [address, *map(_INT, (0, 3, 1))])  # to read, to keep, as data


@_emits(lanes.trailing_zeros, types.int64, types.int64)
def _trailing_zeros(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))
