"""Trains a `Predictor` by noise-contrastive estimation (Gutmann and Hyvärinen).

At each place the true word is told from a few drawn from the n-gram model and from the document so far.
An n-gram model is far too sure of its own text, so each fold of the corpus is read with one built without it.
"""

import logging

import numpy as np

from ..arrays import Doubles, Floats, Ints, frozen
from ..kernels import kernel
from ..semantic import Space, Sparse, unit_rows
from .cache import FEATURES, FIT, draw_repeats
from .history import NO_FADING, Fading, Piece, cut_up, fade
from .kneser_ney import estimate
from .ngrams import Ngrams, expect, find
from .predictor import Network, Predictor, Reader
from .vocabulary import END, UNKNOWN, Text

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
    chosen = rng.random(text.documents) < (MOST_WORDS if space else MOST_WORDS / 4) / len(text.ids)
    # Neighbouring documents often share passages, so they go in the same fold.
    folds = np.arange(text.documents) * min(BLOCKS, text.documents) // text.documents % FOLDS
    passes = int(np.clip(FEWEST_STEPS * batch // len(text.ids), 1, MOST_PASSES))
    done, total = 0, lengths[chosen].sum() * passes
    for fold in np.unique(folds):
        ngrams, own = estimate(text.select(np.flatnonzero(folds != fold)).ids, counts.shape[1], order)
        sums = frozen(_running_sums(ngrams, own))
        for number in rng.permutation(np.flatnonzero(chosen & (folds == fold)).repeat(passes)):
            faded = learner.model.fading.start().faded
            length = -(-lengths[number] // -(-lengths[number] // batch))  # pieces of equal length
            for stream, first, targets in cut_up(text.document(number), length):
                states, scales, faded = fade(learner.model.fading, frozen(faded), stream[first:])
                pace = min(1, 2 * (1 - done / total)) * min(1, len(targets) / batch * 1.5)
                learner.step(ngrams, sums, Piece.of(ngrams, stream, first, states), scales, targets, pace)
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

    def step(
        self, ngrams: Ngrams, sums: Floats, piece: Piece, scales: Floats, targets: Ints, pace: float
    ) -> None:
        """Learn from one piece of a document."""
        model, reader, places = self.model, self.model.reader, len(targets)
        stream, first, states, contexts = *piece[:3], piece.nodes[:-1]
        repeats, followed = draw_repeats(
            stream, first, self.rng.random((places, FROM_DOCUMENT + FROM_PAIRS), np.float32), FROM_DOCUMENT
        )
        drawn = _draw(ngrams, sums, contexts, self.rng.random((places, FROM_NGRAMS)))
        candidates = np.column_stack([targets, drawn, repeats])
        logprobs = _score(ngrams, contexts, candidates)

        fit = np.zeros_like(logprobs)
        if reader:
            reading = reader.hidden(states)
            queries = reader.queries(states, reading)
            _compare(queries, reader.words, candidates, fit)
        features, rows, shares = model.describe(ngrams, piece, candidates, logprobs, fit)
        recalling = model.recall.hidden(features)

        chances = np.exp(logprobs)
        noise = FROM_NGRAMS * chances + (shares @ np.array([FROM_DOCUMENT, FROM_PAIRS], np.float32)).take(
            rows
        )
        mass = chances * np.exp(np.minimum(fit + (recalling @ model.recall.outer).take(rows), 30))
        errors = mass / (mass + noise)
        errors[:, 0] -= 1
        errors[:, -FROM_PAIRS:] *= followed[:, None]

        row_errors = np.bincount(rows.ravel(), errors.ravel(), len(features)).astype(np.float32)
        gradients, inner_errors = _backward(model.recall, features, recalling, row_errors[:, None])
        if reader:
            through_recall = inner_errors @ model.recall.inner[FIT]
            through_recall[:places] = 0
            errors += through_recall.take(rows)
            query_errors = _teach_words(
                queries, reader.words, candidates, errors, self.output_squares, OUTPUT_RATE * pace
            )
            inputs = len(reader.network.inner)
            more, inner_errors = _backward(reader.network, states[:, :inputs], reading, query_errors)
            gradients += [*more, np.einsum("tbj,tj->bj", reader.topics(states), query_errors)]
            state_errors = np.zeros_like(states)
            np.multiply(query_errors[:, None], reader.gains, out=reader.topics(state_errors))
            state_errors[:, :inputs] += inner_errors @ reader.network.inner.T
            _teach_fading(
                model.fading,
                self.vectors,
                stream[first:],
                states,
                scales,
                state_errors,
                self.input_squares,
                INPUT_RATE * pace,
            )
        self.steps += 1
        rate = RATE * pace * (1 - 0.998**self.steps) ** 0.5 * min(1, self.steps / 20)
        for weights, gradient, moments in zip(self.weights, gradients, self.moments, strict=True):
            _adam(weights.reshape(-1), gradient.reshape(-1), moments, rate)


def _backward(
    network: Network, inputs: Floats, hidden: Floats, errors: Floats
) -> tuple[list[Floats], Floats]:
    """Return the gradients of the network's weights, and the errors of its hidden units."""
    outer = network.outer.reshape(len(network.bias), -1)
    inner_errors = np.dot(errors, outer.T)
    bias_gradient = _gate(inner_errors, hidden)
    return [inputs.T @ inner_errors, bias_gradient, hidden.T @ errors], inner_errors


@kernel
def _gate(errors: Floats, hidden: Floats) -> Floats:
    """Zero the errors of units that were off, and return each unit's sum."""
    totals = np.zeros(errors.shape[1], np.float32)
    for row in range(len(errors)):
        for j in range(len(totals)):
            errors[row, j] = errors[row, j] if hidden[row, j] > 0 else np.float32(0)
            totals[j] += errors[row, j]
    return totals


@kernel
def _adam(weights: Floats, gradient: Floats, moments: Floats, rate: float) -> None:
    mean, square, step = moments[0], moments[1], np.float32(rate)
    for j in range(len(weights)):
        slope = gradient[j] + np.float32(1e-12)  # subnormal numbers are slow
        mean[j] += np.float32(0.1) * (slope - mean[j])
        square[j] += np.float32(0.002) * (slope * slope - square[j])
        weights[j] -= step * mean[j] / (np.sqrt(square[j]) + np.float32(1e-4))


@kernel
def _running_sums(ngrams: Ngrams, own: Floats) -> Floats:
    """Sum each context's own masses in turn. Unigrams sum their whole probabilities."""
    sums = np.empty(len(own), np.float32)
    total = 0.0
    for word in range(ngrams.levels[1]):
        total += np.exp(ngrams.entries[word, 1])
        sums[word] = total
    for parent in range(len(ngrams.children) - 1):
        total = 0.0
        for node in range(ngrams.children[parent], ngrams.children[parent + 1]):
            total += own[node]
            sums[node] = total
    return sums


@kernel
def _draw(ngrams: Ngrams, sums: Floats, contexts: Ints, chances: Doubles) -> Ints:
    """Draw next words from the n-gram model, one for each uniform number in `chances`."""
    drawn = np.empty(chances.shape, np.int32)
    for t in range(len(chances)):
        for j in range(chances.shape[1]):
            chance, low, size = chances[t, j], 0, ngrams.levels[1]
            for k in range(len(contexts) - 1, -1, -1):
                if contexts[k, t] >= 0:
                    start, end = ngrams.children[contexts[k, t]], ngrams.children[contexts[k, t] + 1]
                    own = sums[end - 1] if end > start else 0.0
                    if chance < own:
                        low, size = start, end - start
                        break
                    chance = (chance - own) / (1 - own)
            while size > 1:
                half = size >> 1
                low += half * (sums[low + half - 1] <= chance)
                size -= half
            drawn[t, j] = max(ngrams.entries[low, 0], END)  # rounding may land on an empty node
    return drawn


@kernel
def _score(ngrams: Ngrams, contexts: Ints, candidates: Ints) -> Floats:
    words, children = ngrams.entries[:, 0], ngrams.children
    logprobs = np.zeros(candidates.shape, np.float32)
    for t in range(len(candidates)):
        ahead = min(t + 2, len(candidates) - 1)
        for j in range(candidates.shape[1]):
            for k in range(len(contexts)):
                expect(words, children, max(contexts[k, ahead], 0), candidates[ahead, j])
            node = candidates[t, j]
            for k in range(len(contexts) - 1, -1, -1):
                if contexts[k, t] >= 0:
                    found = find(words, children, contexts[k, t], candidates[t, j])
                    if found >= 0:
                        node = found
                        break
                    logprobs[t, j] += ngrams.backoffs[contexts[k, t]]
            logprobs[t, j] += ngrams.entries[node, 1]
    return logprobs


@kernel
def _compare(queries: Floats, words: Floats, candidates: Ints, fit: Floats) -> None:
    for t in range(len(candidates)):
        for k in range(candidates.shape[1]):
            total, word = np.float32(0), candidates[t, k]
            for j in range(queries.shape[1]):
                total += queries[t, j] * words[word, j]
            fit[t, k] = total


@kernel
def _teach_words(
    queries: Floats, words: Floats, candidates: Ints, errors: Floats, squares: Floats, rate: float
) -> Floats:
    """Move the candidates' vectors, and return the errors of the queries."""
    query_errors = np.zeros(queries.shape, np.float32)
    for t in range(len(candidates)):
        query, query_error = queries[t], query_errors[t]
        length = np.float32(0)
        for j in range(len(query)):
            length += query[j] * query[j]
        for k in range(candidates.shape[1]):
            word, error = candidates[t, k], errors[t, k]
            squares[word] += error * error * length
            step = np.float32(rate) * error / np.sqrt(squares[word])
            vector = words[word]
            for j in range(len(query)):
                query_error[j] += error * vector[j]
                vector[j] -= step * query[j]
    return query_errors


@kernel
def _teach_fading(
    fading: Fading,
    vectors: Floats,
    ids: Ints,
    states: Floats,
    scales: Floats,
    errors: Floats,
    squares: Floats,
    rate: float,
) -> None:
    """Carry the errors of the sums back through time, into the vectors of the words that made them."""
    carried = np.zeros(states.shape[1], np.float32)
    for t in range(len(ids) - 1, -1, -1):
        at = 0
        for band in range(len(fading.rates)):
            column, width, decay = fading.bands[band, 0], fading.bands[band, 1], fading.rates[band]
            state, error, carry, vector = (
                states[t, at:],
                errors[t, at:],
                carried[at:],
                vectors[ids[t], column:],
            )
            along, length, scale = np.float32(0), np.float32(0), scales[t, band]
            for j in range(width):
                along += state[j] * error[j]
            for j in range(width):
                carry[j] = carry[j] * decay + (error[j] - along * state[j]) * scale
                length += carry[j] * carry[j]
            squares[ids[t], band] += length
            step = np.float32(rate) / np.sqrt(squares[ids[t], band])
            for j in range(width):
                vector[j] -= step * carry[j]
            at += width
