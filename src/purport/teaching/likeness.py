"""Finds each request's nearest neighbours among others, by their words, letters and word vectors."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ..catalog.matching import no_matches
from ..engine.decoding.hearing import Ears, hear
from ..engine.model import Model
from ..intents.features import BLOCKS, intent_features
from ..numeric.arrays import Floats, Longs
from ..text.hashing import number_keys
from ..text.strings import pack

_NEIGHBOURS = 30
_BY_VECTORS = 0.5  # the word vectors' share in a likeness, where the language has them
_BLOCK = 512


def neighbours(model: Model, texts: Sequence[str]) -> tuple[Longs, Floats]:
    """Return a row for each text: the numbers of those most like it, from itself on, and their cosines."""
    core, count = model.core, len(texts)
    ears = Ears(core.language, core.lexicon, core.seen_values, model.index.keys)
    heard = hear(ears, pack(texts), pack([]), no_matches())
    features = intent_features(heard, core.language.frequencies)
    columns, keys = number_keys(features.keys[: features.starts[-1]])
    counts = csr_array(
        (np.ones(len(columns), np.float32), columns, features.starts[::BLOCKS]), (count, len(keys) + 1)
    )
    words, vectors = _tf_idf(counts), heard.gloss.sentences
    share, across = _BY_VECTORS * bool(vectors.shape[1]), words.T.tocsr()

    kept, places, cosines = min(_NEIGHBOURS, count), [], []
    for start in range(0, count, _BLOCK):
        block = slice(start, start + _BLOCK)
        alike = (1 - share) * (words[block] @ across).toarray() + share * (vectors[block] @ vectors.T)
        np.fill_diagonal(alike[:, block], 1)
        near = np.argpartition(alike, -kept, axis=1)[:, -kept:]
        places.append(np.take_along_axis(near, np.argsort(-np.take_along_axis(alike, near, axis=1)), axis=1))
        cosines.append(np.take_along_axis(alike, places[-1], axis=1))
    return np.concatenate(places), np.concatenate(cosines)


def _tf_idf(counts: csr_array) -> csr_array:
    """Return rows of length 1. Importing scikit-learn for this would take longer than most reviews do."""
    counts.sum_duplicates()
    rarity = 1 + np.log((1 + counts.shape[0]) / (1 + np.bincount(counts.indices)))
    counts.data[:] = (1 + np.log(counts.data)) * rarity[counts.indices]
    counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
    return counts
