"""The semantic part of `auto` and `cache`: two learned terms that are added to the n-gram's log probability.

The fit is a word's vector times a reading of the fading histories. The recall is what a small network makes
of the word's earlier occurrences in the document. They are trained so that the sum is nearly normalized.
"""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..numeric.arrays import Floats, Ints, frozen
from ..numeric.kernels import kernel
from ..numeric.lanes import WIDTH, add_product, load, maximum, splat, store, total_of
from .cache import describe
from .candidates import compare, score_candidates
from .history import Fading, Piece
from .ngrams import Ngrams

RULED_OUT, _USUAL = -100, -5  # log probabilities. An ARPA file without <unk> rules it out
_ROWS, _WORDS = 1024, 2048  # multiplied at a time, so that the products stay in the processor's cache


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    inner: Floats
    bias: Floats
    outer: Floats

    def hidden(self, inputs: Floats) -> Floats:
        hidden: Floats = inputs @ self.inner
        _rectify(hidden, frozen(self.bias[:]))
        return hidden

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """Return the hidden units and the outputs of a network with one output."""
        hidden = inputs @ self.inner
        return hidden, _rectify_and_sum(hidden, frozen(self.bias[:]), frozen(self.outer[:]))

    def outputs(self, inputs: Floats) -> Floats:
        starts = range(0, len(inputs), _ROWS)
        return np.concatenate([self.forward(inputs[start : start + _ROWS])[1] for start in starts])


class Reader(NamedTuple):
    """Turns fading sums into a vector to compare words with."""

    network: Network  # reads the first sums
    gains: Floats  # (bands, width) for the last sums, which pass straight through
    words: Floats  # (words, width)

    def read(self, states: Floats) -> Floats:
        return self.queries(states, self.hidden(states))

    def hidden(self, states: Floats) -> Floats:
        return self.network.hidden(states[:, : len(self.network.inner)])

    def queries(self, states: Floats, hidden: Floats) -> Floats:
        queries: Floats = hidden @ self.network.outer
        _add_topics(queries, states, frozen(self.gains[:]))
        return queries


class Predictor(Struct, frozen=True, tag="predictor"):
    fading: Fading
    reader: Reader | None  # None for a cache alone
    recall: Network
    traits: Floats  # (words, TRAITS) frequency, burstiness, a mark on </s> and <unk>, and the syntactic role
    level: float = 0.0  # the usual log normalizer under the tuned weights, which `tilt_along` takes off

    def usual_weights(self) -> Floats:
        return np.array([1, 1, 0], np.float32)

    def power(self, weights: Floats) -> float:
        """Return the power of the n-gram's probability: a little under one, as the fit knows some of it."""
        return float(1 + weights[2])

    def tilts(self, weights: Floats, ngrams: Ngrams, piece: Piece) -> Floats:
        """Return every word's weighted fit and recall at each place, up to a constant for the place."""
        places, seen = len(piece.depths), np.unique(piece.stream)
        candidates = np.tile(seen, (places, 1))
        if self.reader:
            queries, words = self.reader.read(piece.states), self.reader.words
            tilts, fit = np.empty((places, len(words)), np.float32), queries @ words[seen].T
            queries *= weights[0]
            for start in range(0, len(words), _WORDS):
                np.matmul(queries, words[start : start + _WORDS].T, out=tilts[:, start : start + _WORDS])
        else:
            tilts, fit = (np.zeros((places, size), np.float32) for size in (len(self.traits), len(seen)))
        logprobs = score_candidates(ngrams, piece.nodes[:-1], candidates)
        features, rows, _ = self.describe(ngrams, piece, candidates, logprobs, fit)
        recall = self.recall.outputs(features)
        tilts[:, seen] = weights[0] * fit + weights[1] * (recall.take(rows) - recall[:places, None])
        return tilts

    def terms(self, ngrams: Ngrams, piece: Piece, candidates: Ints, logprobs: Floats) -> Floats:
        """Return the fit, recall and n-gram score of each place's candidates, for the weights to multiply."""
        fit = np.zeros_like(logprobs)
        if self.reader:
            fit = compare(self.reader.read(piece.states), self.reader.words, candidates)
        features, rows, _ = self.describe(ngrams, piece, candidates, logprobs, fit)
        # A word that is ruled out would gain a great deal from a power under one.
        possible = np.where(logprobs > RULED_OUT, logprobs, np.float32(_USUAL))
        return np.stack([fit, self.recall.outputs(features).take(rows), possible], axis=-1)

    def tilt_along(
        self, weights: Floats, ngrams: Ngrams, piece: Piece, words: Ints, logprobs: Floats
    ) -> Floats:
        """Return the tilt of one word at each place, nearly normalized."""
        tilts: Floats = self.terms(ngrams, piece, words[:, None], logprobs[:, None])[:, 0] @ weights
        return tilts - np.float32(self.level)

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


@kernel
def _rectify_and_sum(hidden: Floats, bias: Floats, outer: Floats) -> Floats:
    outputs, zeros = np.empty(len(hidden), np.float32), splat(np.float32(0))
    for row in range(len(hidden)):
        total = zeros
        for j in range(0, len(bias), WIDTH):
            at = row * len(bias) + j
            units = maximum(add_product(load(bias, j), load(hidden, at), splat(np.float32(1))), zeros)
            store(hidden, at, units)
            total = add_product(total, units, load(outer, j))
        outputs[row] = total_of(total)
    return outputs


@kernel
def _add_topics(queries: Floats, states: Floats, gains: Floats) -> None:
    bands, width = gains.shape
    for t in range(len(queries)):
        for band in range(bands):
            topic = (t + 1) * states.shape[1] - (bands - band) * width
            for j in range(0, width, WIDTH):
                total = load(queries, t * width + j)
                total = add_product(total, load(states, topic + j), load(gains, band * width + j))
                store(queries, t * width + j, total)
