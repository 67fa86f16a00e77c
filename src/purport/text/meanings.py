"""Word vectors, which put "cab" near "taxi"."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..languages.files import FOLDER
from ..numeric.arrays import Floats, Ints, Longs, frozen
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch
from .characters import LETTER, UNSPACED
from .hashing import Table, find, key_of, make_table
from .tokens import END_LETTER, FIRST_LETTER, KIND, WORD, Tokens, tokens_of

Vectors = np.ndarray[Any, np.dtype[np.int8]]  # rows of length UNIT
UNIT = 127
_CACHE_LINE = 64
_SHORTEST_STEM = 4
_LONGEST_UNSPACED = 6
# How much a word tells, by ten times its Zipf frequency (Arora, Liang and Ma's smooth inverse frequency).
TELLING = (3e-3 / (3e-3 + 10 ** (np.arange(100) / 10 - 9))).astype(np.float32)


class Meanings(NamedTuple):
    table: Table  # a word's letters -> its row
    vectors: Vectors  # of size 0 for a language that has none


def quantized(vectors: Any) -> Vectors:
    lengths = np.linalg.norm(vectors.astype(np.float32), axis=1, keepdims=True)
    return np.rint(vectors * (UNIT / lengths.clip(1e-9))).astype(np.int8)  # type: ignore[no-any-return]


@cache
def meanings_of(code: str) -> Meanings:
    path = FOLDER / f"{code}.npz"
    if not path.is_file():
        return frozen(Meanings(make_table(np.zeros(0, np.int64)), np.zeros((0, 0), np.int8)))
    with np.load(path, allow_pickle=False) as stored:
        tokens = tokens_of(stored["words"].tobytes().decode().split("\n"))
        return frozen(Meanings(make_table(_whole_keys(tokens)), quantized(stored["vectors"])))


@kernel
def _whole_keys(tokens: Tokens) -> Longs:
    keys, rows = np.zeros(len(tokens.first) - 1, np.int64), tokens.rows
    for word in range(len(keys)):
        first, end = tokens.first[word], tokens.first[word + 1]
        if first < end:
            keys[word] = key_of(LETTER, tokens.letters, rows[first, FIRST_LETTER], rows[end - 1, END_LETTER])
    return keys


@leaf
def find_meanings(meanings: Meanings, rows: Longs, letters: Ints, found: Ints) -> None:
    """Write the vector row of each of a text's tokens, or -1.

    An unlisted word goes by its longest listed beginning. Unspaced characters share their longest word's row.
    """
    for at in range(len(rows)):
        prefetch(meanings.table, rows[at, WORD] & (len(meanings.table) - 1))
    at = 0
    while at < len(rows):
        row, end, low = find(meanings.table, rows[at, WORD]), at + 1, rows[at, FIRST_LETTER]
        if rows[at, KIND] == UNSPACED:
            for last in range(at + 1, min(at + _LONGEST_UNSPACED, len(rows))):
                longer = find(meanings.table, key_of(LETTER, letters, low, rows[last, END_LETTER]))
                if longer >= 0:
                    row, end = longer, last + 1
        elif row < 0 and rows[at, KIND] == LETTER:
            key, size = LETTER, rows[at, END_LETTER] - low
            for length in range(1, size):
                key = key_of(key, letters, low + length - 1, low + length)
                if length >= max(_SHORTEST_STEM, size // 2):
                    stem = find(meanings.table, key)
                    row = stem if stem >= 0 else row
        for token in range(at, end):
            found[token] = row
        for column in range(0, meanings.vectors.shape[1], _CACHE_LINE):
            prefetch(meanings.vectors, max(row, 0) * meanings.vectors.shape[1] + column)
        at = end


@leaf
def add_meaning(meanings: Meanings, row: int, weight: float, total: Floats) -> None:
    if row >= 0:
        vector, scale = meanings.vectors[row], np.float32(weight)
        for at in range(len(total)):
            total[at] += scale * np.float32(vector[at])


@leaf
def normalize(vector: Floats) -> None:
    squares = np.float32(1e-12)
    for at in range(len(vector)):
        squares += vector[at] * vector[at]
    scale = np.float32(1) / np.sqrt(squares)
    for at in range(len(vector)):
        vector[at] *= scale


@leaf
def cosine(vectors: Vectors, row: int, unit: Floats) -> float:
    total, vector = np.float32(0), vectors[row]
    for at in range(len(unit)):
        total += np.float32(vector[at]) * unit[at]
    return total / UNIT  # type: ignore[return-value]
