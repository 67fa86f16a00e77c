"""Joins a semantic part to an n-gram model, exactly normalized, and tunes how much it counts."""

from itertools import islice

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..numeric.arrays import Doubles, Floats, Ints, frozen
from .history import Piece, cut_up
from .ngrams import Ngrams, distributions, match
from .predictor import RULED_OUT, Predictor
from .slides import Slides
from .text import Text
from .totals import add_ngrams
from .vocabulary import END

Part = Predictor | Slides

_PIECE, _TUNING_PIECE = 128, 32  # places scored at once, each over the whole vocabulary
_CELLS = 7_500_000  # places times words: larger arrays would be paged in afresh for each piece
_TUNING_WORDS = 1_500  # for each weight
_DRAWS = 96


class Semantics(Struct, frozen=True):
    part: Part
    weights: Floats

    def distributions(self, ngrams: Ngrams, piece: Piece) -> Floats:
        """Return the log probability of every word at each place."""
        scores, totals = self._scores(ngrams, piece)
        scores -= totals[:, None]
        return scores

    def score(self, ngrams: Ngrams, document: Ints) -> Floats:
        """Return the log probability of each word of a document."""
        pieces = cut_up(self.part.fading, ngrams, document, _piece_length(ngrams))
        return np.concatenate([self._score(ngrams, piece, targets) for piece, targets in pieces])

    def score_sentences(self, ngrams: Ngrams, ids: Ints, scores: Doubles) -> None:
        """Set the log probability of each sentence of a stream, each as a document of its own."""
        fading, ends, done = self.part.fading, np.flatnonzero(ids == END), 0
        while done < len(scores):
            # Short sentences share a piece, as reading every word's vector costs more than using it.
            last = max(int(ends.searchsorted(ends[done] + _piece_length(ngrams), "right")) - 1, done + 1)
            stream, starts = ids[ends[done] : ends[last] + 1], ends[done : last + 1] - ends[done]
            if last == done + 1:
                logprobs = self.score(ngrams, stream[1:])
            else:
                depths = np.arange(starts[-1]) - starts[:-1].repeat(np.diff(starts))
                nodes = match(ngrams, stream[:-1])[1]
                piece = Piece.branching(fading, fading.start(), stream[:-1], depths, nodes)
                logprobs = self._score(ngrams, piece, stream[1:])
            scores[done:last], done = np.add.reduceat(logprobs, starts[:-1], dtype=np.float64), last

    def _score(self, ngrams: Ngrams, piece: Piece, targets: Ints) -> Floats:
        scores, totals = self._scores(ngrams, piece)
        logprobs: Floats = scores[np.arange(len(targets)), targets] - totals
        return logprobs

    def _scores(self, ngrams: Ngrams, piece: Piece) -> tuple[Floats, Floats]:
        """Return every word's score at each place, and the logs of the totals that normalize them."""
        scores = self.part.tilts(self.weights, ngrams, piece)
        return scores, add_ngrams(scores, ngrams, piece.nodes, self.part.power(self.weights))


def _piece_length(ngrams: Ngrams) -> int:
    return min(_PIECE, _CELLS // len(ngrams.unigrams) + 1)


def tune(part: Part, ngrams: Ngrams, text: Text, words: int | None = None) -> tuple[Semantics, float]:
    """Return the part with the weights that best predict about `words` of the text, and its gain in nats."""
    from scipy.optimize import minimize

    rng = np.random.default_rng(0)
    documents = map(text.document, range(text.documents))
    pieces = (
        piece for document in documents for piece in cut_up(part.fading, ngrams, document, _TUNING_PIECE)
    )
    words = words or _TUNING_WORDS * len(part.usual_weights())
    sample = islice(pieces, 0, None, len(text.ids) // words + 1)
    drawn = [_draw_terms(part, ngrams, piece, targets, rng) for piece, targets in sample]
    terms, chances = (np.concatenate(column) for column in zip(*drawn, strict=True))
    spread = terms.std(axis=(0, 1)) + 1e-6
    terms /= spread
    truth, terms = terms[:, 0].mean(axis=0), terms[:, 1:].copy()
    # A weak pull towards zero turns down what a short text cannot vouch for.
    pull = 5 / len(terms)

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = chances * np.exp(np.minimum(terms @ weights, 200))
        totals = odds.sum(axis=1, keepdims=True) + 1e-300
        slope = np.tensordot(odds / totals, terms, 2) / len(terms) - truth + 2 * pull * weights
        return float(np.log(totals).mean() - weights @ truth + pull * weights @ weights), slope

    # Learned terms may be turned down or up, but not round, and the n-grams down a little.
    bounds = (
        np.array([(0, 1.5), (0, 1.5), (-0.2, 0)]) * spread[:, None] if isinstance(part, Predictor) else None
    )
    best = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6)
    if isinstance(part, Predictor):
        part = replace(part, level=float(np.log((chances * np.exp(terms @ best.x)).sum(axis=1)).mean()))
    return Semantics(part, frozen((best.x / spread).astype(np.float32))), -float(best.fun)


def _draw_terms(
    part: Part, ngrams: Ngrams, piece: Piece, targets: Ints, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Stand a few words in for the vocabulary, by importance sampling, so that tuning is cheap.

    Returns the tilt's terms for the true word and then the drawn ones, and the n-gram mass each stands for.
    """
    logprobs = distributions(ngrams, piece.nodes)
    tilts = part.tilts(part.usual_weights(), ngrams, piece)
    # Likely with the tilt or without, and flattened to reach the rare words.
    proposal = np.exp(0.7 * (logprobs + np.clip(tilts, 0, 30)))
    steps = (np.arange(_DRAWS) + rng.random((len(targets), 1))) / _DRAWS
    sums = np.cumsum(proposal, axis=1, dtype=np.float64)
    drawn = np.array([np.searchsorted(row, at * row[-1]) for row, at in zip(sums, steps, strict=True)])
    places, words = np.arange(len(targets))[:, None], np.column_stack([targets, drawn])
    chances = np.exp(logprobs[places, drawn]) / proposal[places, drawn]
    terms = part.terms(ngrams, piece, words.astype(np.int32), logprobs[places, words])
    possible = logprobs[places[:, 0], targets] > RULED_OUT  # no weights can mend the others
    return terms[possible].astype(np.float64), (chances / chances.sum(axis=1, keepdims=True))[possible]
