"""Many strings in one byte array, which kernels read and models map."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Longs, frozen

END = 0xFF  # never part of UTF-8


def pack(texts: Iterable[str]) -> Bytes:
    """Return the texts as UTF-8, each followed by END."""
    return np.frombuffer(b"\xff".join([*map(str.encode, texts), b""]), np.uint8)


class Strings(NamedTuple):
    data: Bytes
    starts: Longs

    def get(self, index: int) -> str:
        return str(self.data.data[self.starts.item(index) : self.starts.item(index + 1) - 1], "utf-8")

    def search(self, pattern: re.Pattern[bytes]) -> Iterator[int]:
        """Yield the index of each string in which the pattern occurs."""
        start = 0
        while start < len(self.data) and (found := pattern.search(self.data.data, start)):
            index = int(np.searchsorted(self.starts, found.start(), "right")) - 1
            start = self.starts.item(index + 1)
            yield index


def store(texts: Iterable[str]) -> Strings:
    data = pack(texts)
    return frozen(Strings(data, np.concatenate([[0], np.flatnonzero(data == END) + 1])))
