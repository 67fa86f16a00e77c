"""Many strings in one byte array, which kernels read and models map."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, overload

import numpy as np

from ..numeric.arrays import Bools, Bytes, Longs, frozen, offsets_of

END = 0xFF  # never part of UTF-8
_STEP = 2**20  # bytes that are searched at a time, to keep the work in the processor's cache
_DECODED_AT_ONCE = 4096
_FOLLOWING = range(0x80, 0xC0)  # the bytes of a letter after its first


def pack(texts: Iterable[str]) -> Bytes:
    """Return the texts as UTF-8, each followed by END."""
    if type(texts) is Texts:
        return texts.strings.data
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
        # Both bytes of a letter must be of one case: "ё" and "Ё" have those of "Б" between them.
        differs = [small != capital for small, capital in zip(lower, upper, strict=True)]
        tied = [
            at for at in range(1, len(lower)) if differs[at - 1] and differs[at] and lower[at] in _FOLLOWING
        ]
        for start in range(0, last := len(data) - len(lower), _STEP):
            part = data[start : min(start + _STEP, last)]
            places = start + np.flatnonzero((part == lower[0]) | (part == upper[0]))
            for at in range(1, len(lower)):
                if not len(places):
                    break
                following = data[places + at]
                places = places[(following == lower[at]) | (following == upper[at])]
            for at in tied:
                places = places[(data[places + at - 1] == lower[at - 1]) == (data[places + at] == lower[at])]
            found.append(np.searchsorted(self.starts, places, "right") - 1)
        return np.concatenate(found)


def _recased(letter: str, upper: bool) -> bytes:
    """The few letters whose other case has another length in bytes stay as they are."""
    other = letter.upper() if upper else letter.lower()
    return (other if len(other) == 1 and len(other.encode()) == len(letter.encode()) else letter).encode()


def store(texts: Iterable[str]) -> Strings:
    return texts.strings if isinstance(texts, Texts) else indexed(pack(texts))


def indexed(data: Bytes) -> Strings:
    """Find where each of some packed texts starts."""
    return frozen(Strings(data, np.concatenate([[0], np.flatnonzero(data == END) + 1])))


class Texts(Sequence[str]):
    """`Strings` in place of a list of millions: a third of its memory, and nothing for `pack` to do."""

    def __init__(self, strings: Strings) -> None:
        self.strings = strings

    @staticmethod
    def joined(parts: Iterable[Sequence[str]]) -> "Texts":
        filled = [store(part) for part in parts if part] or [store(())]
        if len(filled) == 1:
            return Texts(filled[0])
        lengths = np.concatenate([np.diff(part.starts) for part in filled])
        return Texts(frozen(Strings(np.concatenate([part.data for part in filled]), offsets_of(lengths))))

    def where(self, kept: Bools) -> "Texts":
        if kept.all():
            return self
        lengths = np.diff(self.strings.starts)
        return Texts(frozen(Strings(self.strings.data[np.repeat(kept, lengths)], offsets_of(lengths[kept]))))

    def __len__(self) -> int:
        return len(self.strings.starts) - 1

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[str]: ...
    def __getitem__(self, at: int | slice) -> str | Sequence[str]:
        rows = range(len(self))[at]
        if isinstance(rows, int):
            return self.strings.get(rows)
        if rows.step != 1 or not rows:
            return [*map(self.strings.get, rows)]
        starts = self.strings.starts[rows.start : rows.stop + 1]
        return Texts(frozen(Strings(self.strings.data[starts[0] : starts[-1]], starts - starts[0])))

    def __iter__(self) -> Iterator[str]:
        parts = (pack(self[at : at + _DECODED_AT_ONCE]) for at in range(0, len(self), _DECODED_AT_ONCE))
        return chain.from_iterable(map(bytes.decode, part[:-1].tobytes().split(b"\xff")) for part in parts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Texts | list) and [*self] == [*other]
