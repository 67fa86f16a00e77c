"""Parses the lines of n-grams, which are nearly all of an ARPA file."""

import numpy as np

from ...numeric.arrays import Bytes, Floats, Ints, Longs
from ...numeric.kernels import kernel, leaf
from ..tokens import NEWLINE, SPACE, TAB, copy_token, read_token, slot_of
from .tables import NEVER

FINE, MISSHAPEN, UNLISTED_WORD, BAD_VALUE = range(4)
BACKSLASH, _PLUS, _MINUS, _POINT, _ZERO, _E = b"\\+-.0e"
_LOWER_CASE = 0x20202020
_MINUS_INF = int.from_bytes(b"-inf", "little")
_POWERS = 10.0 ** np.arange(-99, 100)


@kernel
def parse_lines(
    eights: Longs, at: int, slots: Ints, keys: Longs, ids: Ints, values: Floats, spelled: Bytes
) -> tuple[int, int, int, int]:
    """Fill rows of word ids, and of a log probability and a back-off weight, from a place up to a heading.

    The words of 1-grams are not looked up but copied into `spelled`. Returns the rows filled, the place
    reached, the bytes spelled, and what is wrong at that place, if anything.
    """
    row = size = 0
    order = ids.shape[1]
    while row < len(ids) and at < len(eights):
        at = _past_spaces(eights, at)
        if eights[at] & 255 == BACKSLASH:
            break
        if eights[at] & 255 == NEWLINE:
            at += 1
            continue
        start, backoff = at, 0.0
        logprob, at = _read_number(eights, at)
        for column in range(order):
            at = _past_spaces(eights, at)
            head, tail, length = read_token(eights, at)
            if not length:
                return row, start, size, MISSHAPEN
            if order == 1:
                size = copy_token(eights, at, length, spelled, size)
            else:
                ids[row, column] = slots[slot_of(slots, keys, head, tail)] - 2
                if ids[row, column] < 0:
                    return row, at, size, UNLISTED_WORD
            at += length
        at = _past_spaces(eights, at)
        if eights[at] & 255 != NEWLINE:
            backoff, at = _read_number(eights, at)
            at = _past_spaces(eights, at)
        if eights[at] & 255 != NEWLINE:
            return row, start, size, MISSHAPEN
        if not (logprob < 1e-3 and backoff < 1e3):  # some tools round a probability of one to just above it
            return row, start, size, BAD_VALUE
        values[row, 0], values[row, 1] = max(logprob, NEVER), max(backoff, NEVER)
        row += 1
    return row, at, size, FINE


@leaf
def _past_spaces(eights: Longs, at: int) -> int:
    while eights[at] & 255 == SPACE or eights[at] & 255 == TAB:
        at += 1
    return at


@leaf
def _read_number(eights: Longs, at: int) -> tuple[float, int]:
    """Return the value of the token at a place, or infinity if it has none, and the token's end."""
    end = at + read_token(eights, at)[2]
    if eights[at] & 0xFFFFFFFF | _LOWER_CASE == _MINUS_INF:
        return NEVER, end
    sign, at = _read_sign(eights, at)
    start = at
    value, at = _read_digits(eights, at, 0.0)
    digits, power = at - start, 0.0
    if eights[at] & 255 == _POINT:
        start = at + 1
        value, at = _read_digits(eights, start, value)
        digits, power = digits + at - start, start - at
    if (eights[at] | _LOWER_CASE) & 255 == _E:
        direction, start = _read_sign(eights, at + 1)
        exponent, at = _read_digits(eights, start, 0.0)
        digits, power = digits * (at > start), power + direction * exponent
    if at != end or not 0 < digits < 60:
        return np.inf, end
    return sign * value * _POWERS[int(min(max(power, -99), 99)) + 99], end


@leaf
def _read_sign(eights: Longs, at: int) -> tuple[int, int]:
    if eights[at] & 255 == _MINUS:
        return -1, at + 1
    return 1, at + (eights[at] & 255 == _PLUS)


@leaf
def _read_digits(eights: Longs, at: int, value: float) -> tuple[float, int]:
    while 0 <= (eights[at] & 255) - _ZERO <= 9:
        value = value * 10 + ((eights[at] & 255) - _ZERO)
        at += 1
    return value, at
