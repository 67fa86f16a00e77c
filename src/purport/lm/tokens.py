"""Cuts text at whitespace into numbered tokens, so that Python sees each distinct token once."""

import numpy as np

from ..arrays import Bytes, Ints, Longs
from ..kernels import kernel

LINE_END, BLANK_LINE = "\n", "\n\n"  # tokens 0 and 1


def split(text: str) -> tuple[Ints, list[str]]:
    """Return the tokens of text that ends in a newline, as indexes into the list of distinct ones."""
    data = np.frombuffer(text.encode(errors="replace"), np.uint8)
    most = len(data) // 2 + 2
    tokens, spelled = np.empty(len(data), np.int32), np.empty(len(data), np.uint8)
    slots = np.zeros(1 << most.bit_length(), np.int32)
    count, size = _intern(data, slots, np.empty(most, np.int64), np.empty(most, np.int64), tokens, spelled)
    return tokens[:count].copy(), [LINE_END, BLANK_LINE, *spelled[:size].tobytes().decode().split(" ")[:-1]]


@kernel
def _intern(
    data: Bytes, slots: Ints, keys: Longs, starts: Longs, tokens: Ints, spelled: Bytes
) -> tuple[int, int]:
    count, distinct, size, at = 0, 2, 0, 0
    mask = len(slots) - 1
    while at < len(data):
        if data[at] <= 32:
            if data[at] == 10:
                tokens[count] = count == 0 or tokens[count - 1] < 2
                count += 1
            at += 1
            continue
        start, key = at, 0
        while data[at] > 32:
            key = key * 257 + data[at]
            at += 1
        length = at - start
        key = key * 2 + (length > 7)  # up to seven bytes, the key is the token
        slot = (key * 0x2545F4914F6CDD1D >> 32) & mask
        token = slots[slot]
        while token:
            if keys[token] == key:
                same = 0
                while length > 7 and same < length and spelled[starts[token] + same] == data[start + same]:
                    same += 1
                if length <= 7 or (same == length and spelled[starts[token] + same] == 32):
                    break
            slot = (slot + 1) & mask
            token = slots[slot]
        if not token:
            token = slots[slot] = distinct
            keys[token], starts[token] = key, size
            for letter in range(length):
                spelled[size + letter] = data[start + letter]
            spelled[size + length] = 32
            size += length + 1
            distinct += 1
        tokens[count] = token
        count += 1
        at += data[at] == 32
    return count, size


@kernel
def expand(tokens: Ints, starts: Longs, lengths: Longs, ids: Ints) -> Ints:
    """Replace each token by its run of `ids`, which may be empty."""
    size = 0
    for token in tokens:
        size += lengths[token]
    expanded = np.empty(size, np.int32)
    size = 0
    for token in tokens:
        for place in range(starts[token], starts[token] + lengths[token]):
            expanded[size] = ids[place]
            size += 1
    return expanded
