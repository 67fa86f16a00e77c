"""Cuts text at spaces, tabs and newlines into numbered tokens, so that Python sees each distinct one once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Ints, Longs
from ..numeric.kernels import kernel, leaf

LINE_END, BLANK_LINE = "\n", "\n\n"  # tokens 0 and 1
TAB, NEWLINE, SPACE = b"\t\n "
_ONES = 0x0101010101010101
_MIX = 0x2545F4914F6CDD1D


class Table(NamedTuple):
    """Tokens by their key: the first eight bytes and a 64-bit hash of the rest, exact up to fifteen bytes."""

    slots: Ints  # a token's number, or 0
    keys: Longs  # (numbers, 2)


def eights_of(text: str) -> Longs:
    """Return the eight bytes from each place on, of text that ends in a newline."""
    padded = text.encode("utf-8", "replace") + b"\0\0\0\0\0\0\0\0"
    return np.ndarray(len(padded) - 8, "<i8", padded, 0, 1)


def table_of(words: Iterable[str]) -> Table:
    """Number distinct tokens from 2 on."""
    return _split(" ".join(words) + "\n")[2]


def split(text: str) -> tuple[Ints, list[str]]:
    """Return the tokens of text that ends in a newline, as indexes into a list of the distinct ones."""
    tokens, spelled, _ = _split(text)
    return tokens, [LINE_END, BLANK_LINE, *spellings(spelled)]


def spellings(spelled: Bytes) -> list[str]:
    """Return the tokens that `copy_token` wrote."""
    return spelled.tobytes().decode().split(" ")[:-1]


def _split(text: str) -> tuple[Ints, Bytes, Table]:
    eights = eights_of(text)
    size = len(eights)
    most = min(size // 2, size // 4 + 20_000) + 2  # few tokens are shorter than three bytes
    tokens, spelled = np.empty(size, np.int32), np.empty(size, np.uint8)
    table = Table(np.zeros(1 << most.bit_length(), np.int32), np.empty((most, 2), np.int64))
    count, size = _intern(eights, *table, tokens, spelled)
    return tokens[:count], spelled[:size], table


@leaf
def _places_of(byte: int, eight: int) -> int:
    """Set the lowest bit of the first of eight bytes that equals `byte`, and of none before it."""
    others = eight ^ byte * _ONES
    return (others - _ONES & ~others) >> 7 & _ONES


@leaf
def _up_to_gap(eight: int) -> tuple[int, int]:
    """Return the bytes before the first space, tab or newline, and how many they are."""
    gaps = _places_of(SPACE, eight) | _places_of(TAB, eight) | _places_of(NEWLINE, eight)
    mask = (gaps & -gaps) - 1
    return eight & mask, (mask & _ONES) * _ONES >> 56


@leaf
def read_token(eights: Longs, at: int) -> tuple[int, int, int]:
    """Return the two halves of the key of the token at a place, and its length, which is 0 at a gap."""
    head, length = _up_to_gap(eights[at])
    tail, step = 0, length
    while step == 8:
        more, step = _up_to_gap(eights[at + length])
        tail = (tail ^ (tail >> 29 & 0x7FFFFFFFF)) * _MIX + more
        length += step
    return head, tail ^ length << 56, length


@leaf
def slot_of(slots: Ints, keys: Longs, head: int, tail: int) -> int:
    slot = ((head + tail * _MIX) * _MIX >> 36) & (len(slots) - 1)
    while slots[slot] and (keys[slots[slot], 0] != head or keys[slots[slot], 1] != tail):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@leaf
def copy_token(eights: Longs, at: int, length: int, spelled: Bytes, size: int) -> int:
    """Add a token to the first `size` bytes of `spelled`, and return their new number."""
    for letter in range(length):
        spelled[size + letter] = eights[at + letter] & 255
    spelled[size + length] = SPACE
    return size + length + 1


@kernel
def _intern(eights: Longs, slots: Ints, keys: Longs, tokens: Ints, spelled: Bytes) -> tuple[int, int]:
    count, distinct, size, at = 0, 2, 0, 0
    while at < len(eights):
        head, tail, length = read_token(eights, at)
        if length:
            slot = slot_of(slots, keys, head, tail)
            if not slots[slot]:
                slots[slot], keys[distinct, 0], keys[distinct, 1] = distinct, head, tail
                size = copy_token(eights, at, length, spelled, size)
                distinct += 1
            tokens[count] = slots[slot]
            count += 1
        if eights[at + length] & 255 == NEWLINE:
            tokens[count] = count == 0 or tokens[count - 1] < 2  # is the line blank?
            count += 1
        at += length + 1
    return count, size
