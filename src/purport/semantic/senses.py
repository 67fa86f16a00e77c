"""Gives a word a vector for each of its senses.

A word's vector is a weighted sum of those of the documents that use it. Where they fall into groups that have
little in common, each group is a sense. So senses that share a topic are not told apart.
"""

import numpy as np

from ..numeric.arrays import Floats, Ints
from .space import Space, unit_rows

_APART, _SCALED = 0.35, 0.5  # the cosine between two senses is below these, unscaled and at S^(1/2)
_COHERENT = 0.35  # the length of the mean of a sense's documents is above this. Not so for "the"
_LEAST_SHARE, _FEWEST_USES = 0.15, 4


def senses_of(space: Space, word: int) -> list[tuple[Floats, Ints]]:
    """Return each sense's direction among the word vectors and its documents, the commonest first."""
    used = space.uses.of(word) if space.uses else np.zeros(0, np.int32)
    groups = _split(space, used, max(_LEAST_SHARE * len(used), _FEWEST_USES)) if len(used) else []
    groups.sort(key=len, reverse=True)
    return [(unit_rows(unit_rows(space.v[group] * space.s).sum(axis=0)), group) for group in groups]


def _split(space: Space, documents: Ints, fewest: float) -> list[Ints]:
    """Halve the documents along their main axis and then by k-means, for as long as the halves differ."""
    points = unit_rows(space.v[documents])  # unscaled, or the corpus's largest topics would decide
    spread = points - points.mean(axis=0)
    first = spread @ np.linalg.svd(spread, full_matrices=False)[2][0] > 0
    for _ in range(5):
        if min(first.sum(), (~first).sum()) < fewest:
            return [documents]
        halves = first, ~first
        means = np.array([points[half].mean(axis=0) for half in halves])
        one, other = unit_rows(means)
        first = points @ (one - other) > 0
    scaled = unit_rows(means * np.sqrt(space.s))  # the least dimensions of a small space part anything
    if (
        one @ other > _APART
        or scaled[0] @ scaled[1] > _SCALED
        or np.linalg.norm(means, axis=1).min() < _COHERENT
    ):
        return [documents]
    return [group for half in halves for group in _split(space, documents[half], fewest)]
