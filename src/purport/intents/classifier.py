"""The trained intent classifier."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..kernels import kernel, leaf
from ..lanes import WIDTH, load, store
from ..linear import Weights, add_row
from .features import Vectors, Vocabulary


class Classifier(NamedTuple):
    """A score per class. In a semantic classifier, `rank` more columns place the request in the space."""

    vocabulary: Vocabulary
    weights: Weights
    bias: Floats
    classes: int
    rank: int


@leaf
def score_classes(classifier: Classifier, vectors: Vectors, text: int, scores: Floats) -> None:
    for at in range(0, classifier.weights.width, WIDTH):
        store(scores, at, load(classifier.bias, at))
    for at in range(vectors.starts[text], vectors.starts[text + 1]):
        add_row(classifier.weights, vectors.features[at], vectors.values[at], scores)
    if classifier.rank:
        squares = 1e-30
        for column in range(classifier.classes, classifier.classes + classifier.rank):
            squares += scores[column] ** 2
        for column in range(classifier.classes):
            scores[column] /= np.sqrt(squares)


@kernel
def score_all(classifier: Classifier, vectors: Vectors) -> Floats:
    scores = np.empty((len(vectors.starts) - 1, classifier.weights.width), np.float32)
    for text in range(len(scores)):
        score_classes(classifier, vectors, text, scores[text])
    return scores[:, : classifier.classes]
