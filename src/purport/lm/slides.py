"""The four models of Bellegarda, "Data-Driven Semantic Language Modeling". None has a cache.

Each multiplies the n-gram's P(w | context) by P(d | w), where d is the document so far, and normalizes.
By Bayes' rule, P(d | w) is P(w | d) / P(w) times a constant. `plain` starts from the closeness K(w, d) and
the others from the log of that ratio under a mixture of clusters. The slides leave "suitably normalized"
open: here log P(d | w) is a quadratic in that signal, whose coefficients depend on the word's global weight.
"""

from typing import Literal

import numpy as np
from msgspec import Struct

from ..numeric.arrays import Floats, Ints, frozen
from ..semantic import Space, Sparse, cluster_documents, cluster_words, unit_rows
from .history import Fading, Piece
from .ngrams import Ngrams

Smoothing = Literal["plain", "word", "document", "joint"]

RANK = 200
MOST_CLUSTERS = 768
_RATE = 0.993
_WORD_LENGTH = 0.15  # of a usual word's vector, so that a history needs some tens of words to be sure
_HISTORY_SHARPNESS, _DOCUMENT_SHARPNESS = 20, 25  # P(cluster | text) is a softmax of these times K
_PRIOR_COUNT = 5  # pulls a rare word's P(w | cluster) towards P(w)


class Slides(Struct, frozen=True, tag="slides"):
    fading: Fading  # folds the history in, as v S^(1/2)
    global_weights: Floats
    words: Floats  # plain: u S^(1/2) at length one. Else (words, clusters) P(w | cluster) / P(w)
    centres: Floats | None  # (clusters, rank)
    stretch: Floats  # takes a history to the scale of the centres

    def usual_weights(self) -> Floats:
        return np.array([4, 4, 0, 0, 0] if self.centres is None else [0.7, -0.3, 0, 0, 0], np.float32)

    def signals(self, ngrams: Ngrams, piece: Piece, logprobs: Floats) -> Floats:
        return self._signal(piece.states)[None]

    def tilt(self, weights: Floats, signals: Floats, words: Ints | slice) -> Floats:
        """Return log P(d | w), up to a constant. This is linear in the weights."""
        weight = self.global_weights[words]
        tilt: Floats = (weights[2] + weights[3] * weight) * signals[0]
        tilt += weights[0] + weights[1] * weight
        tilt *= signals[0]
        tilt += weights[4] * weight
        return tilt

    def tilt_along(
        self, weights: Floats, ngrams: Ngrams, piece: Piece, words: Ints, logprobs: Floats
    ) -> Floats:
        """Return the tilt of one word at each place, with the history held still at the first."""
        tilt = self.tilt(weights, self._signal(piece.states[:1]), slice(None))
        # Normalizing over unigrams keeps the tilt from favouring long or short sentences.
        level = np.log(np.exp(ngrams.unigrams + tilt).sum())
        along: Floats = tilt[words] - level
        return along

    def _signal(self, states: Floats) -> Floats:
        if self.centres is None:
            return states @ self.words.T
        histories = unit_rows(states * self.stretch) * np.linalg.norm(states, axis=1, keepdims=True)
        ratios = _memberships(histories, self.centres, _HISTORY_SHARPNESS) @ self.words.T
        np.log(ratios, out=ratios)
        return ratios


def build_slides(smoothing: Smoothing, space: Space, counts: Sparse) -> Slides:
    """Build a model from the (documents, words) counts and their space."""
    root: Floats = np.sqrt(space.s)
    totals = counts.sum(axis=0)
    vectors = space.u / root * space.weights[:, None]
    vectors *= _WORD_LENGTH / np.average(np.linalg.norm(vectors, axis=1), weights=totals)
    fading = Fading.of(vectors, [(0, len(root), _RATE)])
    if smoothing == "plain":
        return Slides(fading, space.weights, unit_rows(space.u * root), None, np.ones_like(root))

    # A word cluster meets a document at the scale S^(1/2), as a word does; documents meet at the scale S.
    count = int(np.clip(len(space.v) // 8, 16, MOST_CLUSTERS))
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
    return Slides(fading, space.weights, frozen(ratios.astype(np.float32)), centres, stretch)


def _memberships(vectors: Floats, centres: Floats, sharpness: float) -> Floats:
    closeness = vectors @ centres.T
    odds = np.exp(sharpness * (closeness - closeness.max(axis=1, keepdims=True))) + np.float32(1e-12)
    memberships: Floats = odds / odds.sum(axis=1, keepdims=True)
    return memberships
