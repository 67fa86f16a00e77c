"""Hands a kernel a large tuple of arrays as one pointer. Unpacking a model on every call would cost more
than the parse."""

from typing import Any, Generic, TypeVar

from numba import types
from numba.experimental import structref
from numba.extending import intrinsic

Content = TypeVar("Content")


@structref.register
class _BoxType(types.StructRef):  # type: ignore[misc]
    pass


class Box(structref.StructRefProxy, Generic[Content]):  # type: ignore[misc]
    """Only a kernel can make one, as `Box(content)`, or read it."""

    content: Content


structref.define_proxy(Box, _BoxType, ["content"])


def _borrowed(_: Any, content: Any) -> Any:
    """Return nested tuples of arrays that count no references, which would take a tenth of a parse.

    Whoever holds the result must keep the arrays themselves alive.
    """

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        def unowned(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                place = context.data_model_manager[kind].get_field_position("meminfo")
                return builder.insert_value(value, value.type.elements[place](None), place)
            for place, part in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
                value = builder.insert_value(value, unowned(part, builder.extract_value(value, place)), place)
            return value

        return unowned(content, values[0])

    return content(content), emit


borrowed: Any = intrinsic(_borrowed)
