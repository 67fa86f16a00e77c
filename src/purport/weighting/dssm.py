"""Huang et al.'s deep structured semantic model, by which Liu and Sarikaya search their graph.

A text's letter trigrams are hashed, and a tower of tanh layers takes them to a vector. Queries and names have
a tower each, over one first layer. Training maximizes the softmax, over cosines, of each query's own name.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..numeric.arrays import Floats
from ..text.tokens import Tokens, tokens_of
from .names import letter_trigrams

QUERY, NAME = range(2)
TRIGRAMS, WIDTHS = 1 << 15, (256, 128)
SHARPNESS = 10.0  # Huang et al.'s gamma
_TRIGRAM_RATE, _TOWER_RATE = 0.1, 0.002
_SPREAD = 0.5  # of the first weights, at which tanh is nearly straight

Pairs = list[tuple[str, str]]  # a query and the name that it means


class Dssm(NamedTuple):
    trigrams: Floats
    towers: tuple[list[Floats], list[Floats]]

    def embed(self, tokens: Tokens, tower: int) -> Floats:
        """Return a unit vector per text."""
        return _unit(self._layers(hashed(tokens), tower)[-1])[0]

    def gradients(self, inputs: tuple[csr_array, csr_array]) -> tuple[float, Floats, list[Floats]]:
        """Return the loss, and its gradients by the first layer's sums and by each weight of the towers.

        Query i means name i, and the other names are its negatives.
        """
        layers = [self._layers(rows, tower) for tower, rows in enumerate(inputs)]
        (queries, query_lengths), (names, name_lengths) = (_unit(own[-1]) for own in layers)
        odds = np.exp(SHARPNESS * (queries @ names.T - 1))
        shares = odds / odds.sum(axis=1, keepdims=True)
        pulls = SHARPNESS * (shares - np.eye(len(shares), dtype=np.float32))
        ends = (queries, query_lengths, pulls @ names), (names, name_lengths, pulls.T @ queries)
        firsts, by_weight = [], []
        for tower, own, (vectors, lengths, slope) in zip(self.towers, layers, ends, strict=True):
            slope = (slope - vectors * (slope * vectors).sum(axis=1, keepdims=True)) / lengths
            found: list[Floats] = []
            for depth in reversed(range(len(tower))):
                slope = slope * (1 - own[depth + 1] ** 2)
                found.insert(0, own[depth].T @ slope)
                slope = slope @ tower[depth].T
            firsts.append(slope * (1 - own[0] ** 2))
            by_weight += found
        return float(-np.log(shares.diagonal()).sum()), np.vstack(firsts), by_weight

    def _layers(self, rows: csr_array, tower: int) -> list[Floats]:
        layers = [np.tanh(rows @ self.trigrams)]
        for weights in self.towers[tower]:
            layers.append(np.tanh(layers[-1] @ weights))
        return layers


def train_dssm(batches: Iterable[Pairs], random: np.random.Generator) -> Dssm:
    """Fit by AdaGrad. The towers start alike and keep angles, so the model starts as a trigram cosine."""
    start = [np.linalg.qr(random.normal(size=shape))[0].astype(np.float32) for shape in pairwise(WIDTHS)]
    trigrams = _SPREAD * random.standard_normal((TRIGRAMS, WIDTHS[0]), np.float32)
    model = Dssm(trigrams, (start, [weights.copy() for weights in start]))
    towers = [weights for tower in model.towers for weights in tower]
    trigram_squares, tower_squares = np.full((TRIGRAMS, 1), 1e-3, np.float32), np.full(len(towers), 1e-3)
    for pairs in batches:
        rows = hashed(tokens_of([query for query, _ in pairs] + [name for _, name in pairs]))
        _, firsts, by_weight = model.gradients((rows[: len(pairs)], rows[len(pairs) :]))
        used, columns = np.unique(rows.indices, return_inverse=True)
        slopes = csr_array((rows.data, columns, rows.indptr), (rows.shape[0], len(used))).T @ firsts
        trigram_squares[used] += np.square(slopes).mean(axis=1, keepdims=True)
        trigrams[used] -= slopes * (_TRIGRAM_RATE / np.sqrt(trigram_squares[used]))
        for at, (weights, slope) in enumerate(zip(towers, by_weight, strict=True)):
            tower_squares[at] += np.square(slope).mean()
            weights -= slope * np.float32(_TOWER_RATE / np.sqrt(tower_squares[at]))
    return model


def hashed(tokens: Tokens) -> csr_array:
    starts, keys, _ = letter_trigrams(tokens)
    counts = np.diff(starts)
    amounts = np.repeat(counts.clip(1).astype(np.float32) ** -0.5, counts)
    return csr_array((amounts, keys & (TRIGRAMS - 1), starts), (len(counts), TRIGRAMS))


def _unit(vectors: Floats) -> tuple[Floats, Floats]:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-6)
    return vectors / lengths, lengths
