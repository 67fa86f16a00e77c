"""Cuts text at whitespace into numbered tokens, so that Python sees each distinct token once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Ints, Longs
from ..kernels import kernel, leaf

LINE_END, BLANK_LINE = "\n", "\n\n"  # tokens 0 and 1
_ONES = 0x0101010101010101
_MIX = 0x2545F4914F6CDD1D


class Table(NamedTuple):
    """Tokens by their key: the first eight bytes and a 64-bit hash of the rest, exact up to fifteen bytes."""

    slots: Ints  # a token's number, or 0
    keys: Longs  # (numbers, 2)


_NO_WORDS = Table(np.zeros(1, np.int32), np.zeros((0, 2), np.int64))


def table_of(words: Iterable[str]) -> Table:
    """Number distinct words from 2 on. One that holds a control character is never found, as it is cut."""
    text = " ".join(word if min(word) > " " else f"\ue000cut{number}" for number, word in enumerate(words))
    return _split(text + "\n", _NO_WORDS)[2]


def split(text: str, known: Table = _NO_WORDS) -> tuple[Ints, list[str]]:
    """Return the tokens of text that ends in a newline, and a list of the distinct ones that are not known.

    A token is its index in that list, or else minus its number in `known`.
    """
    return _split(text, known)[:2]


def _split(text: str, known: Table) -> tuple[Ints, list[str], Table]:
    padded = text.encode(errors="replace") + bytes(8)
    size = len(padded) - 8
    eights: Longs = np.ndarray(size, "<i8", padded, strides=1)  # the eight bytes from each place on
    most = min(size // 2, size // 4 + 60_000) + 2  # few tokens are shorter than three bytes
    tokens, spelled = np.empty(size, np.int32), np.empty(size, np.uint8)
    table = Table(np.zeros(1 << most.bit_length(), np.int32), np.empty((most, 2), np.int64))
    count, size = _intern(eights, *known, *table, tokens, spelled)
    return tokens[:count], [LINE_END, BLANK_LINE, *spelled[:size].tobytes().decode().split(" ")[:-1]], table


@leaf
def _slot_of(slots: Ints, keys: Longs, head: int, tail: int) -> int:
    slot = ((head + tail * _MIX) * _MIX >> 36) & (len(slots) - 1)
    while slots[slot] and (keys[slots[slot], 0] != head or keys[slots[slot], 1] != tail):
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@leaf
def _up_to_space(eight: int) -> tuple[int, int]:
    """Return the bytes before the first space or control character, and how many they are."""
    spaces = (~(((eight & 0x7F * _ONES) + 0x5F * _ONES) | eight) >> 7) & _ONES
    mask = (spaces & -spaces) - 1
    return eight & mask, (mask & _ONES) * _ONES >> 56


@kernel
def _intern(
    eights: Longs,
    known_slots: Ints,
    known_keys: Longs,
    slots: Ints,
    keys: Longs,
    tokens: Ints,
    spelled: Bytes,
) -> tuple[int, int]:
    count, distinct, size, at = 0, 2, 0, 0
    while at < len(eights):
        head, length = _up_to_space(eights[at])
        if not length:
            if eights[at] & 255 == 10:
                tokens[count] = count == 0 or tokens[count - 1] < 2
                count += 1
            at += 1
            continue
        tail, step = 0, length
        while step == 8:
            more, step = _up_to_space(eights[at + length])
            tail = (tail ^ (tail >> 29 & 0x7FFFFFFFF)) * _MIX + more
            length += step
        tokens[count] = -known_slots[_slot_of(known_slots, known_keys, head, tail)]
        if not tokens[count]:
            slot = _slot_of(slots, keys, head, tail)
            if not slots[slot]:
                slots[slot], keys[distinct, 0], keys[distinct, 1] = distinct, head, tail
                for letter in range(length):
                    spelled[size + letter] = eights[at + letter] & 255
                spelled[size + length] = 32
                size += length + 1
                distinct += 1
            tokens[count] = slots[slot]
        count += 1
        at += length + (eights[at + length] & 255 == 32)
    return count, size


@kernel
def renumber(tokens: Ints, numbers: Ints, counts: Longs) -> Ints:
    """Return each token's entry in `numbers`, and add one to its entry in `counts`."""
    renumbered = np.empty(len(tokens), np.int32)
    for place, token in enumerate(tokens):
        renumbered[place] = numbers[token]
        counts[token] += 1
    return renumbered


@kernel
def expand(tokens: Ints, starts: Longs, ids: Ints) -> Ints:
    """Replace each token by its run of `ids`, which may be empty, and each known word by its number."""
    size = 0
    for token in tokens:
        size += 1 if token < 0 else starts[token + 1] - starts[token]
    expanded = np.empty(size, np.int32)
    size = 0
    for token in tokens:
        if token < 0:
            expanded[size] = -token
            size += 1
        else:
            for place in range(starts[token], starts[token + 1]):
                expanded[size] = ids[place]
                size += 1
    return expanded
