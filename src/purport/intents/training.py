"""Trains the intent classifier."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ..catalog.utterances import Utterances
from ..numeric.arrays import Bools, Floats, Ints, Longs, frozen, offsets_of
from ..numeric.lanes import WIDTH, padded
from ..numeric.linear import compact, worth_weighing
from ..semantic.space import Space, unit_rows
from ..text.hashing import Table, find_all, make_table, number_keys
from ..text.tokens import WORD
from .classifier import Classifier, score_all
from .commands import closeness_weights, command_space, matcher
from .features import BLOCKS, Features, Vectors, Vocabulary, intent_features, vectorize
from .svm import fit_svm

Method = Literal["auto", "svm", "lsa"]
COST = 2.0
BLOCK_LENGTHS = (0.63, 0.63, 0.45, 0.3, 0.3)
DOMAIN_WEIGHT = 0.3
SEMANTIC_WEIGHT = 0.5
# With an encoder, a class also scores by the cosine to its mean sentence vector, around a usual one.
CENTROID_WEIGHT, USUAL_COSINE = 2.0, 0.6
_SMALLEST_WEIGHT = 0.008
_FEWEST_MADE_UP = 3  # a feature of made-up rows alone counts from this many uses


class Fitted(NamedTuple):
    classifier: Classifier
    projection: Floats  # (encoder size, classes): what a sentence vector adds to the scores

    def scores(self, features: Features, sentences: Floats, chosen: Bools) -> Floats:
        lengths, blocks = np.diff(features.starts), np.repeat(chosen, BLOCKS)
        own = Features(offsets_of(lengths[blocks]), features.keys[np.repeat(blocks, lengths)])
        scores = score_all(self.classifier, vectorize(own, self.classifier.vocabulary))
        return scores[:, : self.classifier.classes] + sentences[chosen] @ self.projection


class ClassifierTrainer:
    """Holds the features of every row, so that the classifier can be fitted on different parts of them."""

    def __init__(
        self,
        heard: Utterances,
        frequencies: Table,
        sentences: Floats,
        labels: Ints,
        domains: Ints,
        genuine: Bools,
    ) -> None:
        """`labels` is -1 for a row in no class, and `domains` has a number per class."""
        self.features, self._tokens = intent_features(heard, frequencies), heard.tokens
        self._sentences, self._labels, self._domains, self._genuine = sentences, labels, domains, genuine
        self._numbers, self._keys = number_keys(self.features.keys)
        self._lengths = np.diff(self.features.starts[::BLOCKS])
        self._worth = worth_weighing(self._numbers, len(self._keys), self._lengths, labels)

    def fit_lsa(self, shares: Floats) -> Fitted:
        classifier = matcher(*self._space(shares))
        return Fitted(classifier, np.zeros((self._sentences.shape[1], classifier.classes), np.float32))

    def fit_svm(self, shares: Floats, *, semantic: bool = False, rough: bool = False) -> Fitted:
        """Fit on the rows with a share above 0, each as costly to get wrong as its share.

        The domain SVM and the semantic matcher are linear too, so one row of weights holds all their sums.
        """
        vocabulary, keys = self._vocabulary(shares > 0)
        count, classes, size = len(keys), len(self._domains), self._sentences.shape[1]
        centroids = np.zeros((classes + 1, size), np.float32)
        if size:
            np.add.at(centroids, self._labels, self._sentences * (shares * self._genuine)[:, None])
        scale = 1 / (1 + CENTROID_WEIGHT / 3) if size else 1
        if semantic:
            said, space = self._space(shares)
            words = find_all(vocabulary.table, said)
            closeness = SEMANTIC_WEIGHT * closeness_weights(space) / vocabulary.idf[words, None]

        cells, rest = [], []
        for first, block in self._blocks(
            vectorize(self.features, vocabulary), count, shares, 0.4 if rough else 0.1
        ):
            if semantic:
                block[words] += closeness[:, first : first + WIDTH]
            found = np.flatnonzero(np.abs(block[:count]) >= _SMALLEST_WEIGHT)
            features, columns = np.divmod(found, block.shape[1])
            cells.append(
                (features.astype(np.int32), (columns + first).astype(np.int32), block[features, columns])
            )
            rest.append(block[count:].copy())
        features, columns, values = map(np.concatenate, zip(*cells, strict=True))
        order, dense = np.argsort(features, kind="stable"), np.hstack(rest)
        weights, order = compact(
            features[order], columns[order], scale * values[order], len(keys), padded(classes)
        )
        vocabulary = Vocabulary(
            make_table(keys[order]), vocabulary.idf[np.append(order, -1)], vocabulary.lengths
        )
        bias = np.pad(
            dense[-1] - (CENTROID_WEIGHT * USUAL_COSINE if size else 0), (0, weights.width - classes)
        )
        projection = dense[:-1] + CENTROID_WEIGHT * unit_rows(centroids[:-1]).T
        return frozen(
            Fitted(
                Classifier(vocabulary, weights, scale * bias, classes, 0),
                np.asarray(scale * projection, np.float32),
            )
        )

    def _blocks(
        self, vectors: Vectors, count: int, shares: Floats, tolerance: float
    ) -> Iterator[tuple[int, Floats]]:
        """Yield the first class and the weights of a few classes at a time: features, dimensions, bias."""
        vectors, count = _with_dense(vectors, count, self._sentences), count + self._sentences.shape[1]
        costs = (COST * shares).astype(np.float32)
        classes = len(self._domains)
        domains = int(self._domains.max()) + 1
        by_domain = None
        if 1 < domains < classes:
            labels = np.append(self._domains, -1).astype(np.int32)[self._labels]
            by_domain = np.hstack([*fit_svm(vectors, count, labels, domains, costs, tolerance)])
        blocks = fit_svm(vectors, count, self._labels, classes, costs, tolerance)
        for first, block in zip(range(0, classes, WIDTH), blocks, strict=True):
            own = self._domains[first : first + WIDTH]
            if by_domain is None:
                yield first, block[:, : len(own)]
            else:
                both = block[:, : len(own)] + DOMAIN_WEIGHT * by_domain[:, own]
                yield first, np.asarray(both / (1 + DOMAIN_WEIGHT), np.float32)

    def _vocabulary(self, used: Bools) -> tuple[Vocabulary, Longs]:
        uses, genuine_uses = (
            np.bincount(self._numbers[np.repeat(rows, self._lengths)], minlength=len(self._keys))
            for rows in (used, used & self._genuine)
        )
        # Rare words that were filled in stay unknown, as the names in real requests will be.
        known = self._worth & ((genuine_uses > 0) | (uses >= _FEWEST_MADE_UP))
        idf = np.sqrt(1 + np.log((1 + used.sum()) / (1 + np.append(uses[known], 0))).clip(0))
        vocabulary = Vocabulary(
            make_table(self._keys[known]), idf.astype(np.float32), np.array(BLOCK_LENGTHS, np.float32)
        )
        return frozen(vocabulary), self._keys[known]

    def _space(self, shares: Floats) -> tuple[Longs, Space]:
        commands = np.repeat(
            np.where((shares > 0) & self._genuine, self._labels, -1), np.diff(self._tokens.first)
        )
        return command_space(
            self._tokens.rows[commands >= 0, WORD], commands[commands >= 0], len(self._domains)
        )


def _with_dense(vectors: Vectors, count: int, dense: Floats) -> Vectors:
    """Append each row of `dense` to its sparse row, as features from `count` on."""
    if not dense.size:
        return vectors
    places, end = np.repeat(vectors.starts[1:], dense.shape[1]), vectors.starts[-1]
    features = np.tile(np.arange(count, count + dense.shape[1], dtype=np.int32), len(dense))
    return Vectors(
        vectors.starts + dense.shape[1] * np.arange(len(vectors.starts)),
        np.insert(vectors.features[:end], places, features),
        np.insert(vectors.values[:end], places, dense.ravel()),
    )
