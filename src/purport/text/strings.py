"""Many strings in one byte array, which kernels read and models map."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Longs, frozen

END = 0xFF  # never part of UTF-8


def pack(texts: Iterable[str]) -> Bytes:
    """Return the texts as UTF-8, each followed by END."""
    return np.frombuffer(b"\xff".join([*map(str.encode, texts), b""]), np.uint8)


class Strings(NamedTuple):
    data: Bytes
    starts: Longs

    def get(self, index: int) -> str:
        return str(self.data.data[self.starts.item(index) : self.starts.item(index + 1) - 1], "utf-8")


def store(texts: Iterable[str]) -> Strings:
    data = pack(texts)
    return frozen(Strings(data, np.concatenate([[0], np.flatnonzero(data == END) + 1])))
