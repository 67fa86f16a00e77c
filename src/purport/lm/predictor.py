"""The semantic part of `auto` and `cache`: two learned terms that are added to the n-gram's log probability.

The fit is a word's vector times a reading of the fading histories. The recall is what a small network makes
of the word's earlier occurrences in the document. They are trained so that the sum is nearly normalized.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..numeric.arrays import Floats, Ints, frozen
from ..numeric.kernels import kernel
from .cache import describe
from .history import Fading, Piece
from .ngrams import Ngrams


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    inner: Floats
    bias: Floats
    outer: Floats

    def hidden(self, inputs: Floats) -> Floats:
        hidden: Floats = inputs @ self.inner
        _rectify(hidden, frozen(self.bias[:]))
        return hidden


class Reader(NamedTuple):
    """Turns fading sums into a vector to compare words with."""

    network: Network  # reads the first sums
    gains: Floats  # (bands, width) for the last sums, which pass straight through
    words: Floats  # (words, width)

    def read(self, states: Floats) -> Floats:
        return self.queries(states, self.hidden(states))

    def hidden(self, states: Floats) -> Floats:
        return self.network.hidden(states[:, : len(self.network.inner)])

    def topics(self, states: Floats) -> Floats:
        return states[:, -self.gains.size :].reshape(-1, *self.gains.shape)

    def queries(self, states: Floats, hidden: Floats) -> Floats:
        queries: Floats = hidden @ self.network.outer
        queries += np.einsum("tbj,bj->tj", self.topics(states), self.gains)
        return queries


class Predictor(Struct, frozen=True, tag="predictor"):
    fading: Fading
    reader: Reader | None  # None for a cache alone
    recall: Network
    traits: Floats  # (words, 3) frequency, burstiness, and a mark on </s> and <unk>
    level: float = 0.0  # the usual log normalizer under the tuned weights, which `tilt_along` takes off

    def usual_weights(self) -> Floats:
        return np.ones(2, np.float32)

    def signals(self, ngrams: Ngrams, piece: Piece, logprobs: Floats) -> Floats:
        """Return the fit and the recall of every word at each place."""
        fit, recall = signals = np.empty((2, *logprobs.shape), np.float32)
        if self.reader:
            np.matmul(self.reader.read(piece.states), self.reader.words.T, out=fit)
        else:
            fit[:] = 0
        seen = np.flatnonzero(np.bincount(piece.stream)).astype(np.int32)
        candidates = np.tile(seen, (len(logprobs), 1))
        features, rows, _ = self.describe(
            ngrams, piece, candidates, logprobs.take(seen, 1), fit.take(seen, 1)
        )
        scores = self.recall.hidden(features) @ self.recall.outer
        recall[:] = scores[: len(logprobs), None]
        recall[:, seen] = scores.take(rows)
        return signals

    def tilt(self, weights: Floats, signals: Floats, words: Ints | slice) -> Floats:
        """Return what the signals add to the words' log probabilities. This is linear in the weights."""
        tilt: Floats = weights[0] * signals[0]
        tilt += weights[1] * signals[1]
        return tilt

    def tilt_along(
        self, weights: Floats, ngrams: Ngrams, piece: Piece, words: Ints, logprobs: Floats
    ) -> Floats:
        """Return the tilt of one word at each place, nearly normalized."""
        fit = np.zeros(len(words), np.float32)
        if self.reader:
            fit = np.einsum("tj,tj->t", self.reader.read(piece.states), self.reader.words.take(words, axis=0))
        features, rows, _ = self.describe(ngrams, piece, words[:, None], logprobs[:, None], fit[:, None])
        features = features.take(rows[:, 0], axis=0)
        recall = self.recall.hidden(features) @ self.recall.outer
        return self.tilt(weights, np.stack([fit, recall]), words) - np.float32(self.level)

    def describe(
        self, ngrams: Ngrams, piece: Piece, candidates: Ints, logprobs: Floats, fit: Floats
    ) -> tuple[Floats, Ints, Floats]:
        doubts = _doubts(ngrams.backoffs, piece.nodes[:-1])
        return describe(piece.stream, piece.depths, candidates, logprobs, fit, doubts, self.traits)


@kernel
def _doubts(backoffs: Floats, contexts: Ints) -> Floats:
    """Say how far the n-gram model backs off at each place: from its longest context, and in all."""
    doubts = np.zeros((contexts.shape[1], 2), np.float32)
    for t in range(contexts.shape[1]):
        for k in range(len(contexts)):
            doubts[t, 0] = min(max(backoffs[contexts[k, t]], -5), 0) * 0.5 if contexts[k, t] >= 0 else 0
            doubts[t, 1] += doubts[t, 0] * 0.5
    return doubts


@kernel
def _rectify(hidden: Floats, bias: Floats) -> None:
    for row in range(len(hidden)):
        for j in range(len(bias)):
            hidden[row, j] = max(hidden[row, j] + bias[j], np.float32(0))
