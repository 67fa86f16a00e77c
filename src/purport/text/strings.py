"""Many strings in one byte array, which kernels read and models map."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Longs, frozen

END = 0xFF  # never part of UTF-8
_STEP = 2**20  # bytes that are searched at a time, to keep the work in the processor's cache


def pack(texts: Iterable[str]) -> Bytes:
    """Return the texts as UTF-8, each followed by END."""
    return np.frombuffer(b"\xff".join([*map(str.encode, texts), b""]), np.uint8)


class Strings(NamedTuple):
    data: Bytes
    starts: Longs

    def get(self, index: int) -> str:
        return str(self.data.data[self.starts.item(index) : self.starts.item(index + 1) - 1], "utf-8")

    def containing(self, text: str) -> Longs:
        """Return a string's index for each time that it has the text, in any case. That may not be empty.

        Unlike a regular expression, this leaves the interpreter to other threads as it scans.
        """
        lower, upper = (b"".join(_recased(letter, case) for letter in text) for case in (False, True))
        data, found = self.data, [np.zeros(0, np.int64)]
        for start in range(0, last := len(data) - len(lower), _STEP):
            part = data[start : min(start + _STEP, last)]
            places = start + np.flatnonzero((part == lower[0]) | (part == upper[0]))
            for at in range(1, len(lower)):
                if not len(places):
                    break
                following = data[places + at]
                places = places[(following == lower[at]) | (following == upper[at])]
            found.append(np.searchsorted(self.starts, places, "right") - 1)
        return np.concatenate(found)


def _recased(letter: str, upper: bool) -> bytes:
    """The few letters whose other case has another length in bytes stay as they are."""
    other = letter.upper() if upper else letter.lower()
    return (other if len(other) == 1 and len(other.encode()) == len(letter.encode()) else letter).encode()


def store(texts: Iterable[str]) -> Strings:
    data = pack(texts)
    return frozen(Strings(data, np.concatenate([[0], np.flatnonzero(data == END) + 1])))
