"""Trains the intent classifier."""

from typing import Literal

import numpy as np

from ..arrays import Bools, Floats, Ints, frozen
from ..lanes import WIDTH, padded
from ..linear import Weights, compact
from ..text.hashing import make_table, number_keys
from .classifier import Classifier
from .features import BLOCKS, Features, Vocabulary, vectorize
from .svm import fit_svm

Method = Literal["auto", "svm", "lsa"]
COST = 2.0
BLOCK_LENGTHS = (0.7, 0.7, 0.3, 0.3)
DOMAIN_WEIGHT = 0.3
_SMALLEST_WEIGHT = 0.004
_FEWEST_MADE_UP = 3  # a feature of made-up rows alone counts from this many uses


class ClassifierTrainer:
    """Holds the features of every example, so that the classifier can be fitted on different parts."""

    def __init__(
        self, features: Features, labels: Ints, domains: Ints, genuine: Bools, method: Method
    ) -> None:
        """`labels` is -1 for a row in no class, and `domains` has a number per class."""
        self.features, self._labels, self._domains = features, labels, domains
        self._numbers, self._keys = number_keys(features.keys)
        self._lengths, self._genuine = np.diff(features.starts[::BLOCKS]), genuine

    def fit(self, shares: Floats, *, rough: bool = False) -> Classifier:
        """Fit on the rows with a share above 0, each as costly to get wrong as its share."""
        used = shares > 0
        uses, genuine_uses = (self._count(rows) for rows in (used, used & self._genuine))
        # Rare words that were filled in stay unknown, as the names in real requests will be.
        known = (genuine_uses > 0) | (uses >= _FEWEST_MADE_UP)
        idf = np.sqrt(1 + np.log((1 + used.sum()) / (1 + np.append(uses[known], 0))).clip(0))
        vocabulary = frozen(
            Vocabulary(make_table(self._keys[known]), idf.astype(np.float32), np.float32(BLOCK_LENGTHS))
        )
        vectors, count, classes = vectorize(self.features, vocabulary), int(known.sum()), len(self._domains)
        costs, tolerance = (COST * shares).astype(np.float32), 0.4 if rough else 0.1

        by_domain = None
        if 1 < self._domains.max() + 1 < classes:
            labels = np.append(self._domains, -1).astype(np.int32)[self._labels]
            by_domain = np.hstack(
                [*fit_svm(vectors, count, labels, int(self._domains.max()) + 1, costs, tolerance)]
            )
        cells, biases = [], []
        for at, block in enumerate(fit_svm(vectors, count, self._labels, classes, costs, tolerance)):
            domains = self._domains[at * WIDTH : (at + 1) * WIDTH]
            block = block[:, : len(domains)]
            if by_domain is not None:  # both are linear, so one row of weights gives their sum
                block = (block + DOMAIN_WEIGHT * by_domain[:, domains]) / (1 + DOMAIN_WEIGHT)
            features, columns = np.nonzero(np.abs(block[:-1]) >= _SMALLEST_WEIGHT)
            cells.append(
                (features.astype(np.int32), (columns + at * WIDTH).astype(np.int32), block[features, columns])
            )
            biases.append(block[-1].copy())
        bias = np.pad(np.concatenate(biases), (0, padded(classes) - classes))
        return frozen(Classifier(vocabulary, _gather(cells, count, len(bias)), bias, classes, 0))

    def _count(self, rows: Bools) -> Ints:
        return np.bincount(self._numbers[np.repeat(rows, self._lengths)], minlength=len(self._keys))


def _gather(cells: list[tuple[Ints, Ints, Floats]], count: int, width: int) -> Weights:
    features, columns, values = map(np.concatenate, zip(*cells, strict=True))
    order = np.argsort(features, kind="stable")
    return compact(features[order], columns[order], values[order], count, width)
