"""The trained intent classifier."""

from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import WIDTH, load, store
from ..numeric.linear import Weights, add_dense_rows, add_sparse_rows
from .features import Vectors, Vocabulary


class Classifier(NamedTuple):
    """A score per class. In a semantic classifier, `rank` more columns place the request in the space."""

    vocabulary: Vocabulary
    weights: Weights
    bias: Floats
    classes: int
    rank: int


@kernel
def score_all(classifier: Classifier, vectors: Vectors) -> Floats:
    """Return a row per text that starts with its score for each class."""
    most = 0
    for text in range(len(vectors.starts) - 1):
        most = max(most, vectors.starts[text + 1] - vectors.starts[text])
    scores = np.empty((len(vectors.starts) - 1, classifier.weights.width), np.float32)
    _score_each(classifier, vectors, scores, np.empty((3, most + 1), np.int64))
    return scores


@leaf
def _score_each(classifier: Classifier, vectors: Vectors, all_scores: Floats, room: Longs) -> None:
    weights, classes = classifier.weights, classifier.classes
    for text in range(len(all_scores)):
        own, scores = slice(vectors.starts[text], vectors.starts[text + 1]), all_scores[text]
        for column in range(0, weights.width, WIDTH):
            store(scores, column, load(classifier.bias, column))
        dense = add_sparse_rows(weights, vectors.features[own], vectors.values[own], scores, room)
        for column in range(0, weights.width, WIDTH):
            add_dense_rows(weights, dense, vectors.values[own], scores, room, column)
        if classifier.rank:
            squares = 1e-30
            for column in range(classes, classes + classifier.rank):
                squares += scores[column] ** 2
            for column in range(classes):
                scores[column] /= np.sqrt(squares)
