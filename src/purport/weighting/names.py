"""What can be told from a name alone: its key, its rarity, and its words, letters and shape."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..numeric.arrays import Floats, Longs
from ..numeric.kernels import kernel, leaf
from ..text.characters import UNSPACED
from ..text.hashing import Table, find, mix
from ..text.language import zipf
from ..text.meanings import UNIT, Meanings, add_meaning
from ..text.tokens import END_LETTER, FIRST_LETTER, KIND, SPACED, WORD, Tokens, tokens_of
from .bags import Bags, bags_of

BATCH = 20_000  # names at a time, which bounds memory
_CACHED = 4096  # names whose tokens stay in the processor's cache
_EDGE = 32  # stands before and after a word's letters
_FIRST, _LAST, _LENGTH, _PATTERN = range(1, 5)


def batches(count: int, size: int = _CACHED) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, max(count, 1), size))


def keys_of(names: Sequence[str]) -> Longs:
    """Return a key per name, the same for names that differ only in case, accents and punctuation."""
    return np.concatenate([name_keys(tokens_of(names[batch])) for batch in batches(len(names))])


def name_keys(tokens: Tokens) -> Longs:
    return span_keys(tokens.rows, tokens.first[:-1], tokens.first[1:])


@kernel
def span_keys(rows: Longs, starts: Longs, ends: Longs) -> Longs:
    """Return the key of each run of tokens; 0 for an empty one."""
    keys = np.zeros(len(starts), np.int64)
    for span in range(len(keys)):
        for token in range(starts[span], ends[span]):
            keys[span] = mix(keys[span], rows[token, WORD])
    return keys


def words(tokens: Tokens) -> Bags:
    return bags_of(tokens.first, tokens.rows[:, WORD])


def word_ngrams(tokens: Tokens) -> Bags:
    """Return each name's words and pairs of words, its start and end among them."""
    return bags_of(*_word_ngrams(tokens.first, tokens.rows))


def letter_trigrams(tokens: Tokens) -> Bags:
    """Return the trigrams of each word with its edges marked: the input layer of Huang et al.'s DSSM."""
    return bags_of(*_letter_trigrams(tokens))


def shapes(tokens: Tokens, frequencies: Table) -> Bags:
    """Return each name's length, and what kind of word, how common, stands first, last and throughout."""
    keys = _shapes(tokens.first, tokens.rows, frequencies)
    return bags_of(np.arange(len(keys) + 1) * keys.shape[1], keys.ravel())


@kernel
def rarities(first: Longs, rows: Longs, frequencies: Table) -> Floats:
    """Return how unlikely each name is to be said by chance, and how rare its rarest word is, around 0."""
    measures = np.zeros((len(first) - 1, 2), np.float32)
    for name in range(len(measures)):
        surprise = rarest = 0.0
        for token in range(first[name], first[name + 1]):
            rarity = max(8.0 - zipf(frequencies, rows[token, WORD]) / 10, 0.0)
            surprise += rarity
            rarest = max(rarest, rarity)
        measures[name, 0] = np.log((min(surprise, 12.0) + 1) / 6)
        measures[name, 1] = (rarest - 4) / 2
    return measures


@kernel
def mean_vectors(first: Longs, rows: Longs, meanings: Meanings) -> Floats:
    """Return the mean of each name's word vectors, in which a word that has none counts as 0."""
    means = np.zeros((len(first) - 1, meanings.vectors.shape[1]), np.float32)
    for name in range(len(means)):
        for token in range(first[name], first[name + 1]):
            share = 1 / (UNIT * (first[name + 1] - first[name]))
            add_meaning(meanings, find(meanings.table, rows[token, WORD]), share, means[name])
    return means


@kernel
def _word_ngrams(first: Longs, rows: Longs) -> tuple[Longs, Longs]:
    starts = np.zeros(len(first), np.int64)
    keys = np.empty(2 * len(rows) + len(first), np.int64)
    size = 0
    for name in range(len(first) - 1):
        previous = _FIRST
        for token in range(first[name], first[name + 1]):
            keys[size], keys[size + 1] = rows[token, WORD], mix(previous, rows[token, WORD])
            previous = rows[token, WORD]
            size += 2
        keys[size] = mix(previous, _LAST)
        size += 1
        starts[name + 1] = size
    return starts, keys[:size]


@kernel
def _letter_trigrams(tokens: Tokens) -> tuple[Longs, Longs]:
    first, rows, letters = tokens
    starts = np.zeros(len(first), np.int64)
    keys = np.empty(len(letters), np.int64)  # one for each letter, with its two neighbours
    size = 0
    for name in range(len(first) - 1):
        for token in range(first[name], first[name + 1]):
            start, end = rows[token, FIRST_LETTER], rows[token, END_LETTER]
            opens = token == first[name] or not _continues(rows, token)
            closes = token + 1 == first[name + 1] or not _continues(rows, token + 1)
            for at in range(start, end):
                before = _EDGE if at == start and opens else letters[at - 1]
                after = _EDGE if at == end - 1 and closes else letters[at + 1]
                keys[size] = mix(mix(0, before << 21 | letters[at]), after)
                size += 1
        starts[name + 1] = size
    return starts, keys[:size]


@leaf
def _continues(rows: Longs, token: int) -> bool:
    """Say whether the token and the one before it are characters of one run in an unspaced script."""
    return rows[token, KIND] == UNSPACED and rows[token - 1, KIND] == UNSPACED and not rows[token, SPACED]


@kernel
def _shapes(first: Longs, rows: Longs, frequencies: Table) -> Longs:
    keys = np.empty((len(first) - 1, 4), np.int64)
    for name in range(len(keys)):
        pattern, opening, shape = _PATTERN, 0, 0
        for token in range(first[name], first[name + 1]):
            shape = rows[token, KIND] * 16 + zipf(frequencies, rows[token, WORD]) // 10
            opening = opening or shape
            pattern = mix(pattern, shape)
        keys[name, 0], keys[name, 1] = mix(_FIRST, opening), mix(_LAST, shape)
        keys[name, 2], keys[name, 3] = mix(_LENGTH, min(first[name + 1] - first[name], 8)), pattern
    return keys
