"""Cuts text at spaces, tabs and newlines into numbered tokens, so that Python sees each distinct one once.

Kernels read the text eight bytes at a time and avoid branches, as a wrong guess costs as much as a token.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch, trailing_zeros

LINE_END, BLANK_LINE = "\n", "\n\n"  # tokens 0 and 1
TAB, NEWLINE, SPACE = b"\t\n "
PADDING = 24  # bytes that kernels may read past the end
_PAD = "\n" * PADDING
ONES = 0x0101010101010101
_MIX = 0x2545F4914F6CDD1D


class Table(NamedTuple):
    """Tokens by their key: the first eight bytes and a 64-bit hash of the rest, exact up to fifteen bytes."""

    slots: Ints  # a token's number, or 0
    keys: Longs  # (numbers, 2)


class Numbering:
    """Numbers tokens from 2 on, in the order in which they first come."""

    def __init__(self) -> None:
        self.distinct = [LINE_END, BLANK_LINE]
        self._table = table_of([], room=1 << 14)

    def split(self, text: str) -> Ints:
        """Return the tokens of text that ends in a newline, as indexes into `distinct`."""
        data, at, count = padded_bytes(text), 0, 0
        tokens, spelled = np.empty(len(data), np.int32), np.empty(len(data), np.uint8)
        while True:
            at, count, size = _number(data, at, *self._table, len(self.distinct), tokens, count, spelled)
            self.distinct += spellings(spelled[:size])
            if at + PADDING == len(data):
                return tokens[:count]
            self._table = table_of(self.distinct[2:], room=3 * len(self.distinct))


def padded_bytes(text: str) -> bytes:
    """Return text as kernels read it."""
    return (text + _PAD).encode("utf-8", "replace")


def table_of(words: Sequence[str], room: int = 0) -> Table:
    """Number distinct tokens from 2 on, and leave room for so many more."""
    data, most = padded_bytes(" ".join(words) + "\n"), len(words) + room + 3
    table = Table(np.zeros(2 << most.bit_length(), np.int32), np.empty((most, 2), np.int64))
    _number(data, 0, *table, 2, np.empty(len(data), np.int32), 0, np.empty(len(data), np.uint8))
    return table


def spellings(spelled: Bytes) -> list[str]:
    """Return the tokens that `copy_token` wrote."""
    return spelled.tobytes().decode().split(" ")[:-1]


@leaf
def item_at(items: Any, at: int) -> int:
    """Index with no check for a negative place, which is a fifth of what these kernels would do."""
    return np.int64(items[np.uint64(at)])  # type: ignore[return-value]


@leaf
def eight_at(text: bytes, at: int) -> int:
    """Return the eight bytes from a place on, the first one lowest. This compiles to a single load."""
    eight = 0
    for place in range(8):
        eight |= item_at(text, at + place) << 8 * place
    return eight


@leaf
def _places_of(byte: int, eight: int) -> int:
    """Set the lowest bit of the first of eight bytes that equals `byte`, and of none before it."""
    others = eight ^ byte * ONES
    return (others - ONES & ~others) >> 7 & ONES


@leaf
def _up_to_gap(eight: int) -> tuple[int, int]:
    """Return the bytes before the first space, tab or newline, and how many they are."""
    gaps = _places_of(SPACE, eight) | _places_of(TAB, eight) | _places_of(NEWLINE, eight)
    return eight & (gaps & -gaps) - 1, trailing_zeros(gaps) >> 3


@leaf
def read_token(text: bytes, at: int) -> tuple[int, int, int]:
    """Return the two halves of the key of the token at a place, and its length, which is 0 at a gap."""
    head, length = _up_to_gap(eight_at(text, at))
    tail, step = _up_to_gap(eight_at(text, at + 8))
    tail, step = tail & -(length >> 3), step & -(length >> 3)  # nothing, unless the head is full
    length += step
    while step == 8:
        more, step = _up_to_gap(eight_at(text, at + length))
        tail = (tail ^ (tail >> 29 & 0x7FFFFFFFF)) * _MIX + more
        length += step
    return head, tail ^ length << 56, length


@leaf
def _home(slots: Ints, head: int, tail: int) -> int:
    return ((head + tail * _MIX) * _MIX >> 32) & (len(slots) - 1)


@leaf
def note_token(text: bytes, at: int, slots: Ints, notes: Longs, count: int) -> int:
    """Note a token's key, place and length in a row, and start loading its slot. Return the length."""
    head, tail, length = read_token(text, at)
    row = np.uint64(count)
    notes[row, 0], notes[row, 1], notes[row, 2], notes[row, 3] = head, tail, at, length
    prefetch(slots, _home(slots, head, tail))
    return length


@leaf
def expect_noted(slots: Ints, keys: Longs, notes: Longs, count: int) -> None:
    """Start loading the keys that `number_of` will compare the noted tokens with."""
    for row in range(count):
        prefetch(keys, 2 * item_at(slots, _home(slots, notes[row, 0], notes[row, 1])))


@leaf
def _slot_of(slots: Ints, keys: Longs, head: int, tail: int) -> int:
    slot = _home(slots, head, tail)
    while True:
        number = np.uint64(item_at(slots, slot))
        if number == 0 or (keys[number, 0] ^ head) | (keys[number, 1] ^ tail) == 0:
            return slot
        slot = (slot + 1) & (len(slots) - 1)


@leaf
def number_of(slots: Ints, keys: Longs, head: int, tail: int) -> int:
    """Return the number of the token with this key, or 0."""
    return item_at(slots, _slot_of(slots, keys, head, tail))


@leaf
def copy_token(text: bytes, at: int, length: int, spelled: Bytes, size: int) -> int:
    """Add a token to the first `size` bytes of `spelled`, and return their new number."""
    for letter in range(length):
        spelled[size + letter] = text[at + letter]
    spelled[size + length] = SPACE
    return size + length + 1


@kernel
def _number(
    text: bytes, at: int, slots: Ints, keys: Longs, distinct: int, tokens: Ints, count: int, spelled: Bytes
) -> tuple[int, int, int]:
    """Add to `count` tokens until the text ends or the table is full, and spell the new ones.

    Returns the place reached, the count, and the bytes spelled.
    """
    size = 0
    while at + PADDING < len(text) and distinct < len(keys):
        head, tail, length = read_token(text, at)
        if length:
            slot = _slot_of(slots, keys, head, tail)
            if not item_at(slots, slot):
                slots[slot], keys[distinct, 0], keys[distinct, 1] = distinct, head, tail
                size = copy_token(text, at, length, spelled, size)
                distinct += 1
            tokens[count] = item_at(slots, slot)
            count += 1
        if item_at(text, at + length) == NEWLINE:
            tokens[count] = count == 0 or tokens[count - 1] < 2  # is the line blank?
            count += 1
        at += length + 1
    return at, count, size
