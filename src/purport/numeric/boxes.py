"""Hands a kernel a large tuple of arrays as one pointer. Unpacking a model on every call would cost more
than the parse."""

from typing import Generic, TypeVar

from numba import types
from numba.experimental import structref

Content = TypeVar("Content")


@structref.register
class _BoxType(types.StructRef):  # type: ignore[misc]
    pass


class Box(structref.StructRefProxy, Generic[Content]):  # type: ignore[misc]
    """Only a kernel can make one, as `Box(content)`, or read it."""

    content: Content


structref.define_proxy(Box, _BoxType, ["content"])
