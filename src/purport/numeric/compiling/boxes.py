"""Lets a kernel take a box and read its content."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    intrinsic,
    models,
    overload_attribute,
    register_model,
    typeof_impl,
    unbox,
)

from ..boxes import WORD, Box

_WORD = ir.IntType(8 * WORD)


class BoxType(types.Type):  # type: ignore[misc]
    """It has its Python class's name."""

    def __init__(self, name: str, content: Any) -> None:
        self.content = content
        super().__init__(name)


class _BoxModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


def _type_of(box: Box[Any], _: Any) -> BoxType:
    return BoxType(type(box).__name__, typeof(box.content))


def _unbox(_: Any, box: Any, c: Any) -> Any:
    address = c.pyapi.long_as_ulonglong(c.pyapi.tuple_getitem(box, 0))
    return NativeValue(c.builder.inttoptr(address, _WORD.as_pointer()))


def _content_of(_: Any, box: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        words = (builder.gep(values[0], [_WORD(at)]) for at in count())
        return _read(context, builder, box.content, words)

    return box.content(box), emit


def _read(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """Rebuild a value from the words that `box` wrote. An array gets no owner, so it counts no references."""
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_read(context, builder, part, words) for part in kind])
    if not isinstance(kind, types.Array):
        stored = builder.bitcast(next(words), context.get_data_type(kind).as_pointer())
        return context.unpack_value(builder, kind, stored)
    array = cgutils.create_struct_proxy(kind)(context, builder)
    data = builder.inttoptr(builder.load(next(words)), array.data.type)
    shape = [builder.load(next(words)) for _ in range(kind.ndim)]
    strides = [_WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()  # as Numba's guide to extending it does


register_model(BoxType)(_BoxModel)
typeof_impl.register(Box)(_type_of)
unbox(BoxType)(_unbox)
_content = intrinsic(_content_of)
overload_attribute(BoxType, "content", inline="always")(lambda box: lambda box: _content(box))
