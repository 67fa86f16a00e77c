"""The trained intent classifier."""

from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import WIDTH, add_product, load, splat, store
from ..numeric.linear import Weights, add_dense_rows, add_sparse_rows
from .features import Vectors, Vocabulary


class Classifier(NamedTuple):
    """A score per class. In a semantic classifier, `rank` more columns place the request in the space."""

    vocabulary: Vocabulary
    weights: Weights
    projection: Floats  # a row of weights for each dimension of the word vectors, or none
    bias: Floats
    classes: int
    rank: int


@kernel
def score_all(classifier: Classifier, vectors: Vectors, sentences: Floats) -> Floats:
    """Return a row per text that starts with its score for each class: 1 is a sure yes and -1 a sure no."""
    most = 0
    for text in range(len(vectors.starts) - 1):
        most = max(most, vectors.starts[text + 1] - vectors.starts[text])
    scores = np.empty((len(vectors.starts) - 1, classifier.weights.width), np.float32)
    _score_each(classifier, vectors, sentences, scores, np.empty((3, most + 1), np.int64))
    return scores


@leaf
def _score_each(
    classifier: Classifier, vectors: Vectors, sentences: Floats, all_scores: Floats, room: Longs
) -> None:
    weights, classes = classifier.weights, classifier.classes
    for text in range(len(all_scores)):
        own, scores = slice(vectors.starts[text], vectors.starts[text + 1]), all_scores[text]
        for column in range(0, weights.width, WIDTH):
            total = load(classifier.bias, column)
            for row in range(len(classifier.projection)):
                lanes = load(classifier.projection, row * weights.width + column)
                total = add_product(total, lanes, splat(sentences[text, row]))
            store(scores, column, total)
        dense = add_sparse_rows(weights, vectors.features[own], vectors.values[own], scores, room)
        for column in range(0, weights.width, WIDTH):
            add_dense_rows(weights, dense, vectors.values[own], scores, room, column)
        if classifier.rank:
            squares = 1e-30
            for column in range(classes, classes + classifier.rank):
                squares += scores[column] ** 2
            for column in range(classes):
                scores[column] = 2 * scores[column] / np.sqrt(squares) - 1
