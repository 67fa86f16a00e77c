"""Trains the intent classifier."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ..catalog.utterances import Utterances
from ..numeric.arrays import Bools, Floats, Ints, Longs, frozen
from ..numeric.lanes import WIDTH, padded
from ..numeric.linear import compact, count_uses, worth_weighing
from ..semantic.space import unit_rows
from ..text.hashing import Table, make_table, number_keys
from ..text.tokens import WORD
from .classifier import Classifier
from .commands import command_space, matcher
from .features import BLOCKS, Features, Vocabulary, intent_features, vectorize
from .svm import Rows, fit_svm

Method = Literal["auto", "svm", "lsa"]
COST = 2.0
BLOCK_LENGTHS = (0.63, 0.63, 0.45, 0.3, 0.3, 0.3)
DOMAIN_WEIGHT = 0.3
# For the word vectors and the encoder's: their length among the features, and the weight of the cosine to a
# class's mean vector, which is counted from a usual one.
VECTOR_LENGTHS, CENTROID_WEIGHTS, USUAL_COSINE = (0.8, 1.0), (1.5, 2.0), 0.6
_SMALLEST_WEIGHT = 0.008
_MANY_CLASSES = 256  # from which the solver's full passes are most of training, and one is worth sparing
_FEWEST_MADE_UP = 3  # a feature of made-up rows alone counts from this many uses


class Fitted(NamedTuple):
    classifier: Classifier
    projection: Floats  # (encoder size, classes): what the encoder's vector adds to the scores


class ClassifierTrainer:
    """Holds the features of every row, so that the classifier can be fitted on different parts of them."""

    def __init__(
        self,
        heard: Utterances,
        frequencies: Table,
        encoded: Floats,
        *,
        labels: Ints,
        domains: Ints,
        genuine: Bools,
    ) -> None:
        """`labels` is -1 for a row in no class, and `domains` has a number per class."""
        features, self._tokens = intent_features(heard, frequencies), heard.tokens
        self._sentences = heard.gloss.sentences, encoded
        self._labels, self._domains, self._genuine = labels, domains, genuine
        self._starts, (self._numbers, self._keys) = features.starts, number_keys(features.keys)
        self._lengths = np.diff(features.starts[::BLOCKS])
        self._near: dict[int, Bools] = {}
        self._worth = worth_weighing(self._numbers, len(self._keys), self._lengths, labels)

    def fit_lsa(self, shares: Floats) -> Fitted:
        used = np.where((shares > 0) & self._genuine, self._labels, -1)
        commands, classes = np.repeat(used, np.diff(self._tokens.first)), len(self._domains)
        space = command_space(self._tokens.rows[commands >= 0, WORD], commands[commands >= 0], classes)
        return Fitted(matcher(*space), np.zeros((self._sentences[1].shape[1], classes), np.float32))

    def fit_svm(self, shares: Floats, *, rough: bool = False) -> Fitted:
        """Fit on the rows with a share above 0, each as costly to get wrong as its share.

        The domain SVM and the cosines to the centroids are linear too, so one row of weights holds the sums.
        """
        vocabulary, keys = self._vocabulary(shares > 0)
        count, classes = len(keys), len(self._domains)
        cells, rest = [], []
        for first, block in self._blocks(vocabulary, count, shares, 0.4 if rough else 0.1):
            found = np.flatnonzero(np.abs(block[:count]) >= _SMALLEST_WEIGHT)
            features, columns = np.divmod(found, block.shape[1])
            cells.append(
                (features.astype(np.int32), (columns + first).astype(np.int32), block[features, columns])
            )
            rest.append(block[count:].copy())
        scale, (words, encoded, bias) = self._with_centroids(np.hstack(rest), shares)

        features, columns, values = map(np.concatenate, zip(*cells, strict=True))
        order = np.argsort(features, kind="stable")
        weights, order = compact(
            features[order], columns[order], scale * values[order], count, padded(classes)
        )
        vocabulary = Vocabulary(
            make_table(keys[order]), vocabulary.idf[np.append(order, -1)], vocabulary.lengths
        )
        words, bias = (np.pad(part, ((0, 0), (0, weights.width - classes))) for part in (words, bias))
        return frozen(Fitted(Classifier(vocabulary, weights, words, bias[0], classes, 0), encoded))

    def _with_centroids(self, dense: Floats, shares: Floats) -> tuple[float, list[Floats]]:
        """Return what keeps the scores to scale, and the weights of both kinds of vector and the bias."""
        *parts, bias = np.split(dense, np.cumsum([sentences.shape[1] for sentences in self._sentences]))
        used = np.flatnonzero(self._genuine & (self._labels >= 0))
        pull = 0.0
        for part, sentences, length, weight in zip(
            parts, self._sentences, VECTOR_LENGTHS, CENTROID_WEIGHTS, strict=True
        ):
            if len(part):
                centroids = np.zeros(part.shape[::-1], np.float32)
                np.add.at(centroids, self._labels[used], shares[used, None] * sentences[used])
                part[:] = length * part + weight * unit_rows(centroids).T
                pull += weight
        scale = 1 / (1 + pull / 3)
        return scale, [np.asarray(scale * part, np.float32) for part in (*parts, bias - pull * USUAL_COSINE)]

    def _blocks(
        self, vocabulary: Vocabulary, count: int, shares: Floats, tolerance: float
    ) -> Iterator[tuple[int, Floats]]:
        """Yield the first class and the weights of a few classes at a time: features, dimensions, bias."""
        dense = np.hstack(
            [length * part for length, part in zip(VECTOR_LENGTHS, self._sentences, strict=True)]
        )
        rows = Rows(vectorize(Features(self._starts, self._keys[self._numbers]), vocabulary), count, dense)
        costs = (COST * shares).astype(np.float32)
        classes = len(self._domains)
        domains = int(self._domains.max()) + 1
        by_domain = None
        if 1 < domains < classes:
            labels = np.append(self._domains, -1).astype(np.int32)[self._labels]
            by_domain = np.hstack([*fit_svm(rows, labels, domains, costs, tolerance, {})])
        near = self._near if classes >= _MANY_CLASSES else {}
        blocks = fit_svm(rows, self._labels, classes, costs, tolerance, near)
        for first, block in zip(range(0, classes, WIDTH), blocks, strict=True):
            own = self._domains[first : first + WIDTH]
            if by_domain is None:
                yield first, block[:, : len(own)]
            else:
                both = block[:, : len(own)] + DOMAIN_WEIGHT * by_domain[:, own]
                yield first, np.asarray(both / (1 + DOMAIN_WEIGHT), np.float32)

    def _vocabulary(self, used: Bools) -> tuple[Vocabulary, Longs]:
        uses, genuine_uses = (
            count_uses(self._numbers[np.repeat(rows, self._lengths)], len(self._keys))
            for rows in (used, used & self._genuine)
        )
        # Rare words that were filled in stay unknown, as the names in real requests will be.
        known = self._worth & ((genuine_uses > 0) | (uses >= _FEWEST_MADE_UP))
        idf = np.sqrt(1 + np.log((1 + used.sum()) / (1 + np.append(uses[known], 0))).clip(0))
        vocabulary = Vocabulary(
            make_table(self._keys[known]), idf.astype(np.float32), np.array(BLOCK_LENGTHS, np.float32)
        )
        return frozen(vocabulary), self._keys[known]
