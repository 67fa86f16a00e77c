"""Semantic command matching, after Bellegarda: a command is a document, and a request is folded in."""

import numpy as np

from ..numeric.arrays import Ints, Longs, frozen, offsets_of
from ..numeric.lanes import padded
from ..numeric.linear import compact
from ..semantic.space import Space, build_space, count_words, unit_rows
from ..text.hashing import make_table, number_keys
from .classifier import Classifier
from .features import BLOCKS, WORDS, Vocabulary

_MOST_DIMENSIONS = 200


def command_space(words: Longs, commands: Ints, count: int) -> tuple[Longs, Space]:
    """Return the distinct words and their space, given the key and the command of every word said."""
    numbers, keys = number_keys(words)
    order = np.argsort(commands, kind="stable")
    counts = count_words(numbers[order], offsets_of(np.bincount(commands, minlength=count)), len(keys))
    return keys, build_space(counts, _MOST_DIMENSIONS, damped=True)


def matcher(keys: Longs, space: Space) -> Classifier:
    """Return the classifier whose scores go by the cosines between a request and the commands."""
    folding = space.weights[:, None] * space.u
    # Summed over a request's words: its cosines times the length of its vector, and then that vector.
    rows = np.hstack([folding @ unit_rows(space.document_vectors()).T, folding]).astype(np.float32)
    features, columns = np.nonzero(rows)
    weights, order = compact(features, columns, rows[features, columns], len(keys), padded(rows.shape[1]))
    # Each known word counts once, and nothing else counts.
    counted = np.append(np.ones(len(keys)), 0).astype(np.float32)
    vocabulary = Vocabulary(make_table(keys[order]), counted, (np.arange(BLOCKS) == WORDS).astype(np.float32))
    projection, bias = np.zeros((0, weights.width), np.float32), np.zeros(weights.width, np.float32)
    return frozen(Classifier(vocabulary, weights, projection, bias, len(space.v), len(space.s)))
