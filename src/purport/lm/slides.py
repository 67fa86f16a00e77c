"""The four models of Bellegarda, "Data-Driven Semantic Language Modeling". None has a cache.

Each multiplies the n-gram's P(w | context) by P(d | w), where d is the document so far, and normalizes.
By Bayes' rule, P(d | w) is P(w | d) / P(w) times a constant. `plain` has one signal, the closeness K(w, d).
The others smooth it with a second, the log of that ratio under a mixture of clusters, which alone would
forget the very words that were said. The slides leave "suitably normalized" open: here log P(d | w) is a
quadratic in each signal, whose coefficients depend on the word's global weight.
"""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from ..numeric.arrays import Floats, Ints, frozen
from ..semantic import Space, Sparse, cluster_documents, cluster_words, unit_rows
from .history import Fading, Piece
from .ngrams import Ngrams

Smoothing = Literal["plain", "word", "document", "joint"]

RANK = 200
_RATE = 0.995
_WORD_LENGTH = 0.15  # of a usual word's vector, so that a history needs some tens of words to be sure
_HISTORY_SHARPNESS, _DOCUMENT_SHARPNESS = 20, 25  # P(cluster | text) is a softmax of these times K
_PRIOR_COUNT = 5  # pulls a rare word's P(w | cluster) towards P(w)


class Slides(Struct, frozen=True, tag="slides"):
    fading: Fading  # folds the history in, as v S^(1/2)
    global_weights: Floats
    words: Floats  # plain: u S^(1/2) at length one. Else (words, clusters) P(w | cluster) / P(w)
    centres: Floats | None  # (clusters, rank)
    stretch: Floats  # takes a history to the scale of the centres
    directions: Floats | None = None  # beside clusters, what `words` is without them

    def usual_weights(self) -> Floats:
        """Return four weights for the first signal, one for the global weight, and four for any second."""
        if self.centres is None:
            return np.array([4, 4, 0, 0, 0], np.float32)
        return np.array([0.4, -0.2, 0, 0, 0] + [2, 4, 0, 0] * (self.directions is not None), np.float32)

    def power(self, weights: Floats) -> float:
        """Return the power of the n-gram's probability. The slides take it as it is."""
        return 1.0

    def tilts(self, weights: Floats, ngrams: Ngrams, piece: Piece) -> Floats:
        """Return log P(d | w) for every word at each place, up to a constant for the place."""
        return self._tilts(weights, piece.states)

    def terms(self, ngrams: Ngrams, piece: Piece, candidates: Ints, logprobs: Floats) -> Floats:
        """Return the terms of each place's candidates. Times the weights, they are the tilt."""
        weight = self.global_weights[candidates]
        signals = self._signals(
            piece.states, lambda query, words: np.einsum("tj,tkj->tk", query, words[candidates])
        )
        terms = [signal**power * factor for signal in signals for power in (1, 2) for factor in (1, weight)]
        return np.stack([*terms[:4], weight, *terms[4:]], axis=-1)

    def tilt_along(
        self, weights: Floats, ngrams: Ngrams, piece: Piece, words: Ints, logprobs: Floats
    ) -> Floats:
        """Return the tilt of one word at each place, with the history held still at the first."""
        tilt = self._tilts(weights, piece.states[:1])[0]
        # Normalizing over unigrams keeps the tilt from favouring long or short sentences.
        level = np.log(np.exp(ngrams.unigrams + tilt).sum())
        along: Floats = tilt[words] - level
        return along

    def _tilts(self, weights: Floats, states: Floats) -> Floats:
        tilts = np.tile(weights[4] * self.global_weights, (len(states), 1))
        signals = self._signals(states, lambda query, words: query @ words.T)
        for signal, own in zip(signals, np.delete(weights, 4).reshape(-1, 2, 2), strict=True):
            linear, square = own[:, :1] + own[:, 1:] * self.global_weights
            for tilt, row in zip(tilts, signal, strict=True):  # one row stays in the processor's cache
                tilt += (square * row + linear) * row
        return tilts

    def _signals(self, states: Floats, times: Callable[[Floats, Floats], Floats]) -> Iterator[Floats]:
        """Yield the mixture's log ratio and the closeness, or the one there is, as `times` picks words."""
        if self.centres is not None:
            histories = unit_rows(states * self.stretch) * np.linalg.norm(states, axis=1, keepdims=True)
            yield np.log(times(_memberships(histories, self.centres, _HISTORY_SHARPNESS), self.words))
        if (directions := self.words if self.centres is None else self.directions) is not None:
            yield times(states, directions)


def build_slides(smoothing: Smoothing, space: Space, counts: Sparse, most_clusters: int = 768) -> Slides:
    """Build a model from the (documents, words) counts and their space."""
    root: Floats = np.sqrt(space.s)
    totals = counts.sum(axis=0)
    vectors = space.u / root * space.weights[:, None]
    vectors *= _WORD_LENGTH / np.average(np.linalg.norm(vectors, axis=1), weights=totals)
    fading = Fading.of(vectors, [(0, len(root), _RATE)])
    directions = unit_rows(space.u * root)
    if smoothing == "plain":
        return Slides(fading, space.weights, directions, None, np.ones_like(root))

    # A word cluster meets a document at the scale S^(1/2), as a word does; documents meet at the scale S.
    count = int(np.clip(len(space.v) // 8, 16, most_clusters))
    if smoothing != "document":
        centres, stretch = unit_rows(cluster_words(space, count).centres / root), np.ones_like(root)
        in_words = members = _memberships(unit_rows(space.v * root), centres, _DOCUMENT_SHARPNESS)
    if smoothing != "word":
        centres, stretch = cluster_documents(space, count).centres, root
        members = _memberships(unit_rows(space.document_vectors()), centres, _DOCUMENT_SHARPNESS)
    # P(w | cluster) counts each use of w by how much its document belongs to the cluster.
    shares = counts.T @ (in_words if smoothing == "joint" else members)
    ratios = (shares * (shares.sum() / shares.sum(axis=0)) + _PRIOR_COUNT) / (totals[:, None] + _PRIOR_COUNT)
    if smoothing == "joint":
        together = in_words.T @ members
        ratios = ratios @ (together / together.sum(axis=0))  # P(word cluster | document cluster)
    return Slides(fading, space.weights, frozen(ratios.astype(np.float32)), centres, stretch, directions)


def _memberships(vectors: Floats, centres: Floats, sharpness: float) -> Floats:
    closeness = vectors @ centres.T
    odds = np.exp(sharpness * (closeness - closeness.max(axis=1, keepdims=True))) + np.float32(1e-12)
    memberships: Floats = odds / odds.sum(axis=1, keepdims=True)
    return memberships
