"""Trains a `Predictor` by noise-contrastive estimation (Gutmann and Hyvärinen).

At each place the true word is told from a few drawn from the n-gram model and from the document so far.
An n-gram model is far too sure of its own text, so each fold of the corpus is read with one built without it.
"""

import logging
from math import ceil

import numpy as np

from ..numeric.arrays import Floats, Ints, frozen
from ..semantic import Space, Sparse, unit_rows
from .cache import FEATURES, FIT, draw_repeats
from .gradients import adam, backward, compare, teach_fading, teach_words
from .history import NO_FADING, Fading, Piece, cut_up
from .kneser_ney import estimate
from .ngrams import Ngrams
from .noise import draw_words, running_sums, score_candidates
from .predictor import Network, Predictor, Reader
from .text import Text
from .vocabulary import END, UNKNOWN

log = logging.getLogger(__name__)

TOPIC_WIDTH = 128
LOCAL_WIDTH, LOCAL_RATES, TOPIC_RATES = 64, (0.0, 0.45, 0.8), (0.95, 0.995)
READER_UNITS, RECALL_UNITS = 192, 32
FOLDS, BLOCKS = 5, 60
MOST_WORDS = 10_000_000  # read in training, however large the corpus
FEWEST_STEPS, MOST_PASSES = 1500, 3
BATCH = 384
FROM_NGRAMS, FROM_DOCUMENT, FROM_PAIRS = 8, 3, 1  # noise words at each place
RATE, INPUT_RATE, OUTPUT_RATE = 4e-3, 0.2, 0.2


def learn(text: Text, counts: Sparse, space: Space | None, order: int) -> Predictor:
    """Train on text with these (documents, words) counts. Without a space, learn the caches alone."""
    rng = np.random.default_rng(0)
    learner = _Learner(_untrained(counts, space, rng), rng)
    lengths = np.diff(text.starts)
    batch = int(np.clip(len(text.ids) // FEWEST_STEPS, 48, BATCH))
    # The caches alone have few weights, and need less text.
    chosen = rng.random(text.documents) < (MOST_WORDS if space else MOST_WORDS / 4) / len(text.ids)
    # Neighbouring documents often share passages, so they go in the same fold.
    folds = np.arange(text.documents) * min(BLOCKS, text.documents) // text.documents % FOLDS
    passes = int(np.clip(FEWEST_STEPS * batch // len(text.ids), 1, MOST_PASSES))
    done, total = 0, lengths[chosen].sum() * passes
    for fold in np.unique(folds):
        ngrams, own = estimate(text.select(np.flatnonzero(folds != fold)).ids, counts.shape[1], order)
        sums = frozen(running_sums(ngrams, own))
        for number in rng.permutation(np.flatnonzero(chosen & (folds == fold)).repeat(passes)):
            length = ceil(lengths[number] / ceil(lengths[number] / batch))  # pieces of equal length
            for piece, targets in cut_up(learner.model.fading, ngrams, text.document(number), length):
                # Steps shrink to nothing over the second half, and a short piece gets a short step.
                pace = min(1, 2 * (1 - done / total)) * min(1, len(targets) / batch * 1.5)
                learner.step(ngrams, sums, piece, targets, pace)
                done += len(targets)
        log.info(f"Learned from {done:,} of {total:,} words.")
    model = learner.model
    frozen((model.reader, model.recall))
    return model


def _untrained(counts: Sparse, space: Space | None, rng: np.random.Generator) -> Predictor:
    def noise(scale: float, *shape: int) -> Floats:
        return rng.standard_normal(shape, np.float32) * np.float32(scale)

    words = counts.shape[1]
    totals = np.bincount(counts.indices, counts.data, words) + 1
    traits = np.zeros((words, 3), np.float32)
    traits[:, 0] = np.log(totals / totals.sum()) / 3 + 2.5
    traits[:, 1] = np.log(totals / (np.bincount(counts.indices, minlength=words) + 1))
    traits[[END, UNKNOWN], 2] = 1, -1
    recall = Network(noise(0.2, FEATURES, RECALL_UNITS), noise(0, RECALL_UNITS), noise(0.02, RECALL_UNITS))
    if space is None:
        return Predictor(NO_FADING, None, recall, frozen(traits))

    topics = noise(0.01, words, TOPIC_WIDTH)
    topics[:, : len(space.s)] += (
        unit_rows(space.u * np.sqrt(space.s))[:, :TOPIC_WIDTH] * space.weights[:, None]
    )
    bands = [(0, LOCAL_WIDTH, rate) for rate in LOCAL_RATES]
    bands += [(LOCAL_WIDTH, TOPIC_WIDTH, rate) for rate in TOPIC_RATES]
    fading = Fading.of(np.hstack([noise(0.05, words, LOCAL_WIDTH), topics]), bands)
    inputs = LOCAL_WIDTH * len(LOCAL_RATES)
    network = Network(
        noise(0.3, inputs, READER_UNITS), noise(0, READER_UNITS), noise(0.02, READER_UNITS, TOPIC_WIDTH)
    )
    gains = np.full((len(TOPIC_RATES), TOPIC_WIDTH), 1.5, np.float32)
    return Predictor(fading, Reader(network, gains, topics), recall, frozen(traits))


class _Learner:
    """Adam for the networks, and AdaGrad with one step size per word for the word vectors."""

    def __init__(self, model: Predictor, rng: np.random.Generator) -> None:
        self.model, self.rng = model, rng
        self.weights = [*model.recall, *((*model.reader.network, model.reader.gains) if model.reader else ())]
        self.moments = [np.zeros((2, weights.size), np.float32) for weights in self.weights]
        self.steps = 0
        self.vectors = model.fading.vectors.view()  # the model's own are read-only
        self.vectors.flags.writeable = True
        self.input_squares = np.ones((len(model.traits), len(model.fading.rates)), np.float32)
        self.output_squares = np.ones(len(model.traits), np.float32)

    def step(self, ngrams: Ngrams, sums: Floats, piece: Piece, targets: Ints, pace: float) -> None:
        """Learn from one piece of a document."""
        model, reader = self.model, self.model.reader
        candidates, followed = self._draw(ngrams, sums, piece, targets)
        logprobs = score_candidates(ngrams, piece.nodes[:-1], candidates)

        fit = np.zeros_like(logprobs)
        if reader:
            reading = reader.hidden(piece.states)
            queries = reader.queries(piece.states, reading)
            compare(queries, reader.words, candidates, fit)
        features, rows, shares = model.describe(ngrams, piece, candidates, logprobs, fit)
        recalling = model.recall.hidden(features)

        chances = np.exp(logprobs)
        repeated = shares @ np.array([FROM_DOCUMENT, FROM_PAIRS], np.float32)
        noise = FROM_NGRAMS * chances + repeated.take(rows)  # how often each candidate is drawn, on average
        mass = chances * np.exp(np.minimum(fit + (recalling @ model.recall.outer).take(rows), 30))
        errors = mass / (mass + noise)
        errors[:, 0] -= 1  # the true word
        errors[:, -FROM_PAIRS:] *= followed[:, None]

        row_errors = np.bincount(rows.ravel(), errors.ravel(), len(features)).astype(np.float32)
        gradients, inner_errors = backward(model.recall, features, recalling, row_errors[:, None])
        if reader:
            through_recall = inner_errors @ model.recall.inner[FIT]
            through_recall[: len(targets)] = 0  # the rows of words that have not occurred hold no fit
            errors += through_recall.take(rows)
            rate = OUTPUT_RATE * pace
            query_errors = teach_words(queries, reader.words, candidates, errors, self.output_squares, rate)
            gradients += self._teach_reader(reader, piece, reading, query_errors, pace)
        self.steps += 1
        rate = RATE * pace * (1 - 0.998**self.steps) ** 0.5 * min(1, self.steps / 20)
        for weights, gradient, moments in zip(self.weights, gradients, self.moments, strict=True):
            adam(weights.reshape(-1), gradient.reshape(-1), moments, rate)

    def _draw(self, ngrams: Ngrams, sums: Floats, piece: Piece, targets: Ints) -> tuple[Ints, Floats]:
        """Return each place's true word and its noise words, and whether its last word has come before."""
        chances = self.rng.random((len(targets), FROM_DOCUMENT + FROM_PAIRS), np.float32)
        repeats, followed = draw_repeats(piece.stream, piece.first, chances, FROM_DOCUMENT)
        drawn = draw_words(ngrams, sums, piece.nodes[:-1], self.rng.random((len(targets), FROM_NGRAMS)))
        return np.column_stack([targets, drawn, repeats]), followed

    def _teach_reader(
        self, reader: Reader, piece: Piece, reading: Floats, query_errors: Floats, pace: float
    ) -> list[Floats]:
        """Move the vectors of the piece's words, and return the gradients of the reader's own weights."""
        inputs = len(reader.network.inner)
        gradients, inner_errors = backward(reader.network, piece.states[:, :inputs], reading, query_errors)
        errors = np.zeros_like(piece.states)
        np.multiply(query_errors[:, None], reader.gains, out=reader.topics(errors))
        errors[:, :inputs] += inner_errors @ reader.network.inner.T
        teach_fading(self.model.fading, self.vectors, piece, errors, self.input_squares, INPUT_RATE * pace)
        return [*gradients, np.einsum("tbj,tj->bj", reader.topics(piece.states), query_errors)]
