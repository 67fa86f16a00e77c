"""Intent features: word and letter n-grams, word pairs, matches, context and marks, as TF-IDF vectors."""

from typing import NamedTuple

import numpy as np

from ..catalog.matching import BUCKET, FROM, TO, list_key
from ..catalog.utterances import Utterances
from ..numeric.arrays import Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import prefetch
from ..text.characters import DIGIT, UNSPACED
from ..text.hashing import Table, find, mix
from ..text.language import zipf
from ..text.marks import NEUTRAL
from ..text.tokens import ACCENTS, END_LETTER, FIRST_LETTER, KIND, WORD, written

# Each block of features is scaled to a length of its own.
BLOCKS = 6
WORDS, LETTERS, PAIRS, MATCHES, CONTEXT, MARKS = range(BLOCKS)
_PAIR_REACH = 5
_LONGEST_GRAM = 5
_EDGE = 32
_AHEAD = 24  # look-ups that are on their way from memory


class Features(NamedTuple):
    """Block b of utterance u owns keys[starts[u * BLOCKS + b]:starts[u * BLOCKS + b + 1]]."""

    starts: Longs
    keys: Longs


class Vocabulary(NamedTuple):
    table: Table
    idf: Floats  # ends with the weight of a feature that training never saw
    lengths: Floats  # by block


class Vectors(NamedTuple):
    """Sparse rows. A feature may come more than once in a row."""

    starts: Longs
    features: Ints
    values: Floats


@kernel
def intent_features(heard: Utterances, frequencies: Table) -> Features:
    count = len(heard.tokens.first) - 1
    size = (
        _LONGEST_GRAM * len(heard.tokens.letters) + (12 + _PAIR_REACH) * len(heard.tokens.rows) + 65 * count
    )
    keys = np.empty(size + 3 * len(heard.matches) + 2 * len(heard.contexts.rows), np.int64)
    starts = np.zeros(count * BLOCKS + 1, np.int64)
    return Features(starts, keys[: _extract(heard, frequencies, starts, keys)])


@leaf
def _extract(heard: Utterances, frequencies: Table, starts: Longs, keys: Longs) -> int:
    rows, letters, matches = heard.tokens.rows, heard.tokens.letters, heard.matches
    size = 0
    for text in range(len(heard.tokens.first) - 1):
        first, end = heard.tokens.first[text], heard.tokens.first[text + 1]
        earlier = previous = _EDGE
        for token in range(first, end):
            word = DIGIT if rows[token, KIND] == DIGIT else rows[token, WORD]
            keys[size], keys[size + 1] = rows[token, WORD], mix(previous, word)
            size += 2
            if rows[token, ACCENTS]:
                keys[size] = written(rows, token)
                size += 1
            if rows[token, KIND] == UNSPACED:
                keys[size] = mix(earlier, mix(previous, word))
                size += 1
            earlier, previous = previous, word
        keys[size] = mix(previous, _EDGE)
        size += 1
        starts[text * BLOCKS + WORDS + 1] = size

        for token in range(first, end):
            low, high = rows[token, FIRST_LETTER], rows[token, END_LETTER]
            for start in range(low - 1, high):
                key = mix(LETTERS, letters[start] if start >= low else _EDGE)
                for at in range(start + 1, min(start + _LONGEST_GRAM, high + 1)):
                    key = mix(key, letters[at] if at < high else _EDGE)
                    keys[size] = key
                    size += at > start + 1
        starts[text * BLOCKS + LETTERS + 1] = size

        for token in range(first, end):  # in either order, and with words between
            for other in range(token + 1, min(token + _PAIR_REACH + 1, end)):
                keys[size] = mix(PAIRS, rows[token, WORD] + rows[other, WORD])
                size += 1
        starts[text * BLOCKS + PAIRS + 1] = size

        for match in range(heard.first_match[text], heard.first_match[text + 1]):
            start, stop, slot = matches[match, FROM], matches[match, TO], list_key(matches, match)
            surprise = 0
            for token in range(start, stop):
                surprise += 75 - zipf(frequencies, rows[token, WORD])
            key = mix(mix(MATCHES, slot), min(surprise // 30, 3))
            keys[size], keys[size + 1] = key, mix(key, matches[match, BUCKET])
            size += 2
        starts[text * BLOCKS + MATCHES + 1] = size

        if len(heard.contexts.rows):
            previous = _EDGE
            for token in range(heard.contexts.first[text], heard.contexts.first[text + 1]):
                word = mix(CONTEXT, heard.contexts.rows[token, WORD])
                keys[size], keys[size + 1] = word, mix(previous, word)
                size += 2
                previous = word
        starts[text * BLOCKS + CONTEXT + 1] = size

        marks = 0
        for token in range(first, end):
            marks |= heard.gloss.marks[token] & ~NEUTRAL
        while marks:
            keys[size], marks, size = mix(MARKS, marks & -marks), marks & (marks - 1), size + 1
        starts[text * BLOCKS + MARKS + 1] = size
    return size


@kernel
def vectorize(features: Features, vocabulary: Vocabulary) -> Vectors:
    """Weigh the known features. Unknown ones count toward the length, so strange text gets low scores."""
    count = (len(features.starts) - 1) // BLOCKS
    vectors = Vectors(
        np.zeros(count + 1, np.int64),
        np.empty(len(features.keys), np.int32),
        np.empty(len(features.keys), np.float32),
    )
    _weigh(features, vocabulary, vectors)
    return vectors


@leaf
def _weigh(features: Features, vocabulary: Vocabulary, vectors: Vectors) -> None:
    size, keys, table = 0, features.keys[: features.starts[-1]], vocabulary.table
    for at in range(len(keys) + _AHEAD):
        if at < len(keys):
            prefetch(table, keys[at] & (len(table) - 1))
        if at >= _AHEAD:
            vectors.features[at - _AHEAD] = find(table, keys[at - _AHEAD])
            prefetch(vocabulary.idf, max(vectors.features[at - _AHEAD], 0))
    for block in range(len(features.starts) - 1):
        first, squares = size, np.float32(1e-9)
        for at in range(features.starts[block], features.starts[block + 1]):
            feature = vectors.features[at]
            weight = vocabulary.idf[feature]
            squares += weight * weight
            vectors.features[size], vectors.values[size] = feature, weight
            size += feature >= 0
        scale = vocabulary.lengths[block % BLOCKS] / np.sqrt(squares)
        for at in range(first, size):
            vectors.values[at] *= scale
        vectors.starts[block // BLOCKS + 1] = size
