"""Parses the lines of n-grams, which are nearly all of an ARPA file."""

import numpy as np

from ...numeric.arrays import Bytes, Floats, Ints, Longs
from ...numeric.kernels import kernel, leaf
from ...numeric.lanes import trailing_zeros
from ..tokens import (
    NEWLINE,
    ONES,
    PADDING,
    SPACE,
    TAB,
    copy_token,
    eight_at,
    expect_noted,
    item_at,
    note_token,
    number_of,
)
from .tables import NEVER

FINE, MISSHAPEN, UNLISTED_WORD, BAD_VALUE = range(4)
BACKSLASH, _PLUS, _MINUS, _POINT, _ZERO, _E = b"\\+-.0e"
_LOWER_CASE = 0x20202020
_MINUS_INF = int.from_bytes(b"-inf", "little")
_LINES = 32  # parsed before their words are looked up, so that memory is asked for many at once
_POWERS = 10.0 ** np.arange(-99, 100)


@kernel
def parse_lines(
    text: bytes,
    at: int,
    slots: Ints,
    keys: Longs,
    ids: Ints,
    logprobs: Floats,
    backoffs: Floats,
    spelled: Bytes,
) -> tuple[int, int, int, int]:
    """Fill rows of word ids, and of a log probability and a back-off weight, from a place up to a heading.

    The words of 1-grams are not looked up but copied into `spelled`. Returns the rows filled, the place
    reached, the bytes spelled, and what is wrong at that place, if anything.
    """
    row, size, order = 0, 0, ids.shape[1]
    notes, numbers = np.empty((_LINES * order, 4), np.int64), ids.reshape(-1)
    while True:
        last = min(row + _LINES, len(ids))
        rows, at, fault = _parse_some(text, at, order, slots, notes, logprobs[row:last], backoffs[row:last])
        expect_noted(slots, keys, notes, rows * order)
        for token in range(rows * order):
            if order == 1:
                size = copy_token(text, notes[token, 2], notes[token, 3], spelled, size)
            else:
                number = number_of(slots, keys, notes[token, 0], notes[token, 1])
                if not number:
                    return row, notes[token, 2], size, UNLISTED_WORD
                numbers[row * order + token] = number - 2
        row += rows
        if rows < _LINES:
            return row, at, size, fault


@leaf
def _parse_some(
    text: bytes, at: int, order: int, slots: Ints, notes: Longs, logprobs: Floats, backoffs: Floats
) -> tuple[int, int, int]:
    """Fill the values and note the words. Return the rows filled, the place reached, and any fault."""
    row = 0
    while row < len(logprobs) and at + PADDING < len(text):
        at = _past_spaces(text, at)
        if item_at(text, at) == BACKSLASH:
            break
        if item_at(text, at) == NEWLINE:
            at += 1
            continue
        start, backoff = at, 0.0
        logprob, at = _read_number(text, at)
        for column in range(order):
            at = _past_gap(text, at)
            length = note_token(text, at, slots, notes, row * order + column)
            if not length:
                return row, start, MISSHAPEN
            at += length
        at = _past_gap(text, at)
        if item_at(text, at) != NEWLINE:
            backoff, at = _read_number(text, at)
            at = _past_gap(text, at)
        if item_at(text, at) != NEWLINE:
            return row, start, MISSHAPEN
        if not (logprob < 1e-3 and backoff < 1e3):  # some tools round a probability of one to just above it
            return row, start, BAD_VALUE
        logprobs[row], backoffs[row] = max(logprob, NEVER), max(backoff, NEVER)
        row, at = row + 1, at + 1
    return row, at, FINE


@leaf
def _past_spaces(text: bytes, at: int) -> int:
    while item_at(text, at) == SPACE or item_at(text, at) == TAB:
        at += 1
    return at


@leaf
def _past_token(text: bytes, at: int) -> int:
    while item_at(text, at) != TAB and item_at(text, at) != NEWLINE and item_at(text, at) != SPACE:
        at += 1
    return at


@leaf
def _past_gap(text: bytes, end: int) -> int:
    """Go from the end of a token to the next one, or to the newline."""
    return end if item_at(text, end) == NEWLINE else _past_spaces(text, end + 1)


@leaf
def _read_number(text: bytes, start: int) -> tuple[float, int]:
    """Return the value of the token at a place, or infinity if it has none, and the token's end."""
    if eight_at(text, start) & 0xFFFFFFFF | _LOWER_CASE == _MINUS_INF:
        return NEVER, _past_token(text, start)
    sign, start = _read_sign(text, start)
    value, at = _read_digits(text, start, 0.0)
    digits, power = at - start, 0
    if item_at(text, at) == _POINT:
        start = at + 1
        value, at = _read_digits(text, start, value)
        digits, power = digits + at - start, start - at
    if item_at(text, at) | _LOWER_CASE & 255 == _E:
        direction, start = _read_sign(text, at + 1)
        exponent, at = _read_digits(text, start, 0.0)
        digits, power = digits * (at > start), power + direction * int(min(exponent, 999))
    end = _past_token(text, at)
    if at != end or not 0 < digits < 60:
        return np.inf, end
    return sign * value * _POWERS[min(max(power, -99), 99) + 99], end


@leaf
def _read_sign(text: bytes, at: int) -> tuple[int, int]:
    if item_at(text, at) == _MINUS:
        return -1, at + 1
    return 1, at + (item_at(text, at) == _PLUS)


@leaf
def _read_digits(text: bytes, at: int, value: float) -> tuple[float, int]:
    """Append the digits at a place to a value, up to eight at a time."""
    while 0 <= item_at(text, at) - _ZERO <= 9:
        digits = eight_at(text, at) ^ _ZERO * ONES
        count = trailing_zeros((digits | digits + 6 * ONES) & ~(15 * ONES)) >> 3
        digits <<= 64 - 8 * count
        digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF  # pairs, then fours, then all
        digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFF
        digits = (digits * 10_000 + (digits >> 32)) & 0xFFFFFFFF
        value, at = value * _POWERS[count + 99] + digits, at + count
    return value, at
