"""Clusters of words and of documents, by the slides' closeness: the cosine of u S, or of v S."""

import warnings
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints
from .space import Space, unit_rows


class Clusters(NamedTuple):
    centres: Floats  # (clusters, rank), of length one
    labels: Ints  # each member's cluster


def cluster_words(space: Space, count: int) -> Clusters:
    """Return at most `count` clusters. Words that say little of a topic barely move the centres."""
    return _cluster(space.word_vectors(), count, np.sqrt(np.linalg.norm(space.word_vectors(), axis=1)))


def cluster_documents(space: Space, count: int) -> Clusters:
    return _cluster(space.document_vectors(), count, np.ones(len(space.v), np.float32))


def _cluster(vectors: Floats, count: int, weights: Floats) -> Clusters:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    points = unit_rows(vectors)
    start = "k-means++" if count <= 100 else "random"  # the careful start costs more than it gives to many
    means = KMeans(min(count, len(points)), init=start, n_init=1, max_iter=10, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer distinct points
        means.fit(points, sample_weight=weights + 1e-12)
    used, labels = np.unique(means.labels_, return_inverse=True)
    return Clusters(unit_rows(means.cluster_centers_[used]), labels.astype(np.int32))
