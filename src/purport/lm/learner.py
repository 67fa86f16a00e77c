"""One step of a predictor's training: draw noise words, score them, and pass the errors back."""

import numpy as np

from ..numeric.arrays import Floats, Ints
from .cache import FIT, draw_repeats
from .candidates import compare, score_candidates
from .gradients import blame, gate, spread_to_topics, teach_fading, teach_words
from .history import Piece
from .ngrams import Ngrams
from .noise import draw_words
from .optimizer import Learned
from .predictor import Predictor, Reader

FROM_NGRAMS, FROM_DOCUMENT, FROM_PAIRS = 5, 3, 1  # noise words at each place
RATE, INPUT_RATE, OUTPUT_RATE = 5e-3, 0.13, 0.12
RANKING = 0.5  # the share of the loss that only ranks the candidates. The rest also keeps scores normalized


class Learner:
    """Adam for the networks, and AdaGrad with one step size per word for the word vectors."""

    def __init__(self, model: Predictor, rng: np.random.Generator) -> None:
        self._model, self._rng = model, rng
        self._recall = [*map(Learned, model.recall)]
        self._reader = [*map(Learned, (*model.reader.network, model.reader.gains))] if model.reader else []
        self._vectors = model.fading.vectors.view()  # the model's own are read-only
        self._vectors.flags.writeable = True
        self._input_squares = np.ones((len(model.traits), len(model.fading.rates)), np.float32)
        self._output_squares = np.ones(len(model.traits), np.float32)

    def step(self, ngrams: Ngrams, sums: Floats, piece: Piece, targets: Ints, pace: float) -> None:
        """Learn from one piece of a document."""
        reader, recall = self._model.reader, self._model.recall
        candidates, followed = self._draw(ngrams, sums, piece, targets)
        logprobs = score_candidates(ngrams, piece.nodes[:-1], candidates)

        fit = np.zeros_like(logprobs)
        if reader:
            reading = reader.hidden(piece.states)
            queries = reader.queries(piece.states, reading)
            fit = compare(queries, reader.words, candidates)
        features, rows, shares = self._model.describe(ngrams, piece, candidates, logprobs, fit)
        recalling, recalled = recall.forward(features)

        chances = np.exp(logprobs)
        repeated = shares @ np.array([FROM_DOCUMENT, FROM_PAIRS], np.float32)
        noise = FROM_NGRAMS * chances + repeated.take(rows)  # how often each candidate is drawn, on average
        odds = chances / noise * np.exp(np.clip(fit + recalled.take(rows), -30, 30))
        odds[:, -FROM_PAIRS:] *= followed[:, None]
        errors = odds * ((1 - RANKING) / (1 + odds) + RANKING / odds.sum(axis=1, keepdims=True))
        errors[:, 0] -= 1  # the true word

        row_errors = np.bincount(rows.ravel(), errors.ravel(), len(features)).astype(np.float32)
        of_bias, of_outer = blame(recalling, recall.outer, row_errors)
        if reader:
            # A word's fit also reaches its score through the recall. Twin candidates share one row.
            through_recall = (
                recalling @ recall.inner[FIT] / np.bincount(rows.ravel(), minlength=len(features)).clip(1)
            )
            through_recall[: len(targets)] = 0  # the rows of words that have not occurred hold no fit
            errors += through_recall.take(rows)
            rate = OUTPUT_RATE * pace
            query_errors = teach_words(queries, reader.words, candidates, errors, self._output_squares, rate)
            self._teach_reader(reader, piece, reading, query_errors, pace)
        inner, bias, outer = self._recall
        inner.update(features.T @ recalling, RATE * pace, features)
        bias.update(of_bias, RATE * pace)
        outer.update(of_outer, RATE * pace)

    def _draw(self, ngrams: Ngrams, sums: Floats, piece: Piece, targets: Ints) -> tuple[Ints, Floats]:
        """Return each place's true word and its noise words, and whether its last word has come before."""
        chances = self._rng.random((len(targets), FROM_DOCUMENT + FROM_PAIRS), np.float32)
        repeats, followed = draw_repeats(piece.stream, piece.first, chances, FROM_DOCUMENT)
        evenly = (np.arange(FROM_NGRAMS) + self._rng.random((len(targets), 1))) / FROM_NGRAMS
        drawn = draw_words(ngrams, sums, piece.nodes[:-1], evenly)
        return np.concatenate([targets[:, None], drawn, repeats], axis=1), followed

    def _teach_reader(
        self, reader: Reader, piece: Piece, reading: Floats, query_errors: Floats, pace: float
    ) -> None:
        """Move the reader's weights, and the vectors of the piece's words."""
        inputs, errors = piece.states[:, : len(reader.network.inner)], np.empty_like(piece.states)
        unit_errors = query_errors @ reader.network.outer.T
        of_bias = gate(unit_errors, reading)
        np.matmul(unit_errors, reader.network.inner.T, out=errors[:, : inputs.shape[1]])
        of_gains = spread_to_topics(query_errors, piece.states, reader.gains, errors)
        teach_fading(self._model.fading, self._vectors, piece, errors, self._input_squares, INPUT_RATE * pace)
        inner, bias, outer, gains = self._reader
        inner.update(inputs.T @ unit_errors, RATE * pace, inputs)
        bias.update(of_bias, RATE * pace)
        outer.update(reading.T @ query_errors, RATE * pace, reading)
        gains.update(of_gains, RATE * pace)
