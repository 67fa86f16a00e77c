"""Induces each word's syntactic role from its neighbours (Schütze, "Distributional Part-of-Speech Tagging").

A role is a soft word class: a vector that is alike for words that stand beside the same common words.
"""

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs
from ..semantic.space import Sparse, decompose, unit_rows
from .kneser_ney import count_ngrams

_NEIGHBOURS, _EXEMPLARS = 1024, 8000  # the commonest words describe the others, and set the dimensions
_PRIOR_COUNT = 5


def induce_roles(ids: Ints, words: int, width: int) -> Floats:
    """Return a vector of length one for each word. Its first dimensions tell the broadest classes apart."""
    from scipy.sparse import csr_array, hstack

    _, entries, children = count_ngrams(ids, words, 2)
    following, counts = entries[words:].T
    pairs = csr_array((counts.copy(), following.clip(0).astype(np.int32), children - words), (words, words))
    pairs.eliminate_zeros()
    common = np.argsort(-entries[:words, 1], kind="stable")
    profiles = hstack([_surprises(side, common[:_NEIGHBOURS]) for side in (pairs, pairs.T.tocsr())], "csr")
    profiles = profiles.multiply((profiles.power(2).sum(axis=1)[:, None] + 1e-9) ** -0.5).tocsr()
    axes, s, _ = decompose(profiles[common[:_EXEMPLARS]], width + 1)
    found = profiles @ (axes / np.sqrt(s))[:, 1:]  # the first axis is what all words share
    return unit_rows(np.pad(found, ((0, 0), (0, width - found.shape[1])))).astype(np.float32)


def _surprises(pairs: Sparse, neighbours: Longs) -> Sparse:
    """Say how much more often than by chance each word has each neighbour, on a log scale."""
    chosen = pairs[:, neighbours]
    chances = (chosen.sum(axis=0) + 1) / (pairs.sum() + 1)
    return chosen.multiply(1 / (pairs.sum(axis=1)[:, None] + _PRIOR_COUNT)).multiply(1 / chances).log1p()
