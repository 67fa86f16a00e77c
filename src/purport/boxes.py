"""Hands a kernel a large tuple of arrays as one pointer. Unpacking a model on every call would cost more
than the parse."""

from typing import Any, Generic, TypeVar, cast

from numba.core import types
from numba.experimental import structref

from .kernels import kernel

Content = TypeVar("Content")


@structref.register
class _BoxType(types.StructRef):  # type: ignore[misc,name-defined]
    pass


class _Proxy(structref.StructRefProxy):  # type: ignore[misc]
    pass


structref.define_proxy(_Proxy, _BoxType, ["content"])


class Box(Generic[Content]):
    content: Content  # only kernels can read it


@kernel
def _wrap(content: Any) -> Any:
    return _Proxy(content)


def box(content: Content) -> Box[Content]:
    return cast(Box[Content], _wrap(content))
