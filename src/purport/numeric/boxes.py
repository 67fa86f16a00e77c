"""Hands a kernel a large tuple of arrays as one address. Unpacking a model on every call would cost more
than the parse, and counting references to its arrays a tenth of it."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from xxhash import xxh3_64_hexdigest

Content = TypeVar("Content")
WORD = 8  # bytes for a number, for an array's address, and for each of its dimensions


class _Handle(NamedTuple):
    address: int


class Box(_Handle, Generic[Content]):
    """Made by `box`. It keeps its content alive, but a view of that which a kernel returns does not."""

    content: Content
    words: Any

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy needs the addresses of its own content."""
        return box, (self.content,)


def box(content: Content) -> Box[Content]:
    """Take numbers and contiguous arrays, in tuples of any depth."""
    kinds, words = zip(*_flattened(content), strict=True)
    memory = np.frombuffer(b"".join(words), np.int64).copy()
    made = _box_class(xxh3_64_hexdigest(" ".join(kinds).encode()))(memory.ctypes.data)
    made.content, made.words = content, memory
    return made


@cache
def _box_class(layout: str) -> type[Box[Any]]:
    """Kernels tell one layout from another by the name of its class."""
    return type(f"Box_{layout}", (Box,), {})


def _flattened(value: Any) -> Iterator[tuple[str, bytes]]:
    if isinstance(value, tuple):
        yield f"{type(value).__module__}.{type(value).__name__}/{len(value)}", b""
        for part in value:
            yield from _flattened(part)
    elif isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise ValueError("An array in a box must be contiguous.")
        kind = f"{value.dtype.str}/{value.ndim}"
        yield kind, np.array([value.ctypes.data, *value.shape], np.uint64).tobytes()
    else:
        number = np.asarray(value)
        yield number.dtype.str, number.tobytes().ljust(WORD, b"\0")
