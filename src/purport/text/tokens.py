"""The one tokenizer.

A token is a run of letters, a run of digits, a symbol, or one character of a script written without spaces.
Punctuation only separates tokens, and is noted on the token after it.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Ints, Longs
from ..numeric.kernels import kernel, leaf
from .characters import (
    DIGIT,
    IGNORED,
    KIND_BITS,
    LETTER,
    MARK,
    MAX_FOLDED,
    PUNCTUATION,
    SPACE,
    SYMBOL,
    UNSPACED,
    character_table,
)
from .hashing import key_of, mix
from .strings import END, pack

# Columns of Tokens.rows. Offsets count code points within the token's own text.
START, STOP, KIND, SPACED, PUNCTUATION_BEFORE, FIRST_LETTER, END_LETTER, ACCENTS, WORD = range(9)
_THREE_BYTES, _TWO_BYTE_POINTS = 0xE0, 0x800  # in UTF-8: the least first byte of that many, and a count


class Tokens(NamedTuple):
    """A batch of texts. Text i owns rows[first[i]:first[i + 1]]."""

    first: Longs
    rows: Longs  # WORD is the key of the folded letters; ACCENTS is 0 where folding dropped none
    letters: Ints


def tokens_of(texts: Iterable[str]) -> Tokens:
    data = pack(texts)
    # The whole table takes a tenth of a second to make, and most alphabets need little of it.
    alphabetic = np.count_nonzero(data >= _THREE_BYTES) == np.count_nonzero(data == END)
    return tokenize(data, character_table(_TWO_BYTE_POINTS) if alphabetic else character_table())


def folded_tokens(tokens: Tokens) -> list[str]:
    """Return every token of the batch, without case and accents."""
    letters = tokens.letters.tobytes().decode("utf-32-le")
    starts, ends = tokens.rows[:, FIRST_LETTER : END_LETTER + 1].T.tolist()
    return [letters[start:end] for start, end in zip(starts, ends, strict=True)]


def folded_words(texts: Iterable[str]) -> list[list[str]]:
    """Return each text's tokens, without case and accents."""
    tokens = tokens_of(texts)
    words = folded_tokens(tokens)
    return [words[start:end] for start, end in pairwise(tokens.first.tolist())]


@leaf
def written(rows: Longs, token: int) -> int:
    """Return the key of the word with its accents, the same whether they are composed or not."""
    return mix(rows[token, WORD], rows[token, ACCENTS])


@leaf
def _decode(data: Bytes, at: int) -> tuple[int, int]:
    point = np.int64(data[at])
    if point < 0x80:
        return point, at + 1  # type: ignore[return-value]
    size = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
    point &= 0xFF >> (size + 1)
    for following in range(at + 1, at + size):
        point = point << 6 | (data[following] & 0x3F)
    return point, at + size  # type: ignore[return-value]


@leaf
def _digits_ahead(data: Bytes, at: int) -> int:
    count = 0
    while count < 4 and 48 <= data[at + count] <= 57:
        count += 1
    return count


@kernel
def tokenize(data: Bytes, characters: Ints) -> Tokens:
    """Split texts packed by `strings.pack`."""
    texts = 0
    for byte in data:
        texts += byte == END
    first = np.zeros(texts + 1, np.int64)
    # Sized for the worst case; pages that stay unused cost nothing.
    rows = np.empty((len(data), WORD + 1), np.int64)
    letters = np.empty(2 * len(data) + MAX_FOLDED, np.int32)
    count, size = _split(data, characters, first, rows, letters)
    return Tokens(first, rows[:count], letters[:size])


@leaf
def _split(data: Bytes, characters: Ints, first: Longs, rows: Longs, letters: Ints) -> tuple[int, int]:
    count = size = at = 0
    for text in range(len(first) - 1):
        offset, open_kind, spaced, punctuation = -1, SPACE, 1, 0
        while data[at] != END:
            point, at = _decode(data, at)
            offset += 1
            known = point < len(characters)
            described = characters[point, 0] if known else UNSPACED if point < 0x40000 else IGNORED
            kind = described & ((1 << KIND_BITS) - 1)
            if kind == IGNORED or (kind == MARK and open_kind == SPACE):
                continue
            if point == 44 and open_kind == DIGIT and _digits_ahead(data, at) == 3:  # 10,000
                continue
            if point == 45 and open_kind == SPACE and spaced and _digits_ahead(data, at) > 0:  # -5
                kind = SYMBOL
            if kind == SPACE:
                open_kind, spaced = SPACE, 1
                continue
            if kind == PUNCTUATION:
                open_kind, punctuation = SPACE, characters[point, 1]
                continue
            if kind != MARK and (kind != open_kind or kind > DIGIT):
                rows[count, START], rows[count, KIND], rows[count, ACCENTS] = offset, kind, 0
                rows[count, SPACED], rows[count, PUNCTUATION_BEFORE] = spaced, punctuation
                rows[count, FIRST_LETTER] = size
                count += 1
                open_kind, spaced, punctuation = kind, 0, 0
            for column in range(1, 1 + MAX_FOLDED):
                letter = characters[point, column] if known else point * (column == 1)
                if letter == 0:
                    break
                letters[size] = letter
                size += 1
            token = count - 1
            rows[token, ACCENTS] += (described >> KIND_BITS) * (size - rows[token, FIRST_LETTER]) ** 2
            rows[token, STOP], rows[token, END_LETTER] = offset + 1, size
        at += 1
        first[text + 1] = count
    for token in range(count):
        rows[token, WORD] = key_of(LETTER, letters, rows[token, FIRST_LETTER], rows[token, END_LETTER])
    return count, size
