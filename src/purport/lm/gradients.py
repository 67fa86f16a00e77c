"""The backward passes of a predictor's training, and the updates of its word vectors."""

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.kernels import kernel
from ..numeric.lanes import WIDTH, add_product, load, multiply, prefetch, splat, store, total_of
from .history import Fading, Piece


@kernel
def gate(errors: Floats, hidden: Floats) -> Floats:
    """Zero the errors of units that were off, and return each unit's sum."""
    totals = np.zeros(errors.shape[1], np.float32)
    for row in range(len(errors)):
        for j in range(len(totals)):
            errors[row, j] = errors[row, j] if hidden[row, j] > 0 else np.float32(0)
            totals[j] += errors[row, j]
    return totals


@kernel
def blame(hidden: Floats, outer: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """Overwrite hidden units with their errors, given one output's. Return the bias and outer gradients."""
    of_bias, of_outer = np.zeros(len(outer), np.float32), np.zeros(len(outer), np.float32)
    for row in range(len(hidden)):
        error = errors[row]
        for j in range(len(outer)):
            unit = hidden[row, j]
            of_outer[j] += error * unit
            hidden[row, j] = unit = error * outer[j] * np.float32(unit > 0)
            of_bias[j] += unit
    return of_bias, of_outer


@kernel
def spread_to_topics(query_errors: Floats, states: Floats, gains: Floats, errors: Floats) -> Floats:
    """Set the errors of the last sums, and return the gradient of their gains."""
    gradient, (bands, width) = np.zeros(gains.shape, np.float32), gains.shape
    for t in range(len(states)):
        for band in range(bands):
            topic, own = (t + 1) * states.shape[1] - (bands - band) * width, band * width
            for j in range(0, width, WIDTH):
                error = load(query_errors, t * width + j)
                store(errors, topic + j, multiply(error, load(gains, own + j)))
                store(gradient, own + j, add_product(load(gradient, own + j), error, load(states, topic + j)))
    return gradient


@kernel
def teach_words(
    queries: Floats, words: Floats, candidates: Ints, errors: Floats, squares: Floats, rate: float
) -> Floats:
    """Move the candidates' vectors, and return the errors of the queries."""
    query_errors, width = np.zeros(queries.shape, np.float32), queries.shape[1]
    for t in range(len(candidates)):
        lanes = splat(np.float32(0))
        for at in range(t * width, (t + 1) * width, WIDTH):
            lanes = add_product(lanes, load(queries, at), load(queries, at))
        length = total_of(lanes)
        for k in range(candidates.shape[1]):
            word, error = candidates[t, k], errors[t, k]
            squares[word] += error * error * length
            step = splat(np.float32(-rate) * error / np.sqrt(squares[word]))
            for j in range(0, width, WIDTH):
                at, vector = t * width + j, load(words, word * width + j)
                store(query_errors, at, add_product(load(query_errors, at), splat(error), vector))
                store(words, word * width + j, add_product(vector, step, load(queries, at)))
    return query_errors


@kernel
def teach_fading(
    fading: Fading, vectors: Floats, piece: Piece, errors: Floats, squares: Floats, rate: float
) -> None:
    """Carry the errors of the sums back through time, into the vectors of the words that made them."""
    ids, states = piece.stream[piece.first :], piece.states
    carried = np.zeros(states.shape[1], np.float32)
    for t in range(len(ids) - 1, -1, -1):
        for j in range(0, vectors.shape[1], WIDTH):
            prefetch(vectors, ids[max(t - 2, 0)] * vectors.shape[1] + j)
        at, row = 0, t * states.shape[1]
        for band in range(len(fading.rates)):
            end, scale = at + fading.bands[band, 1], splat(piece.scales[t, band])
            along = length = splat(np.float32(0))
            for j in range(row + at, row + end, WIDTH):
                along = add_product(along, load(states, j), load(errors, j))
            along, decay = splat(-total_of(along)), splat(fading.rates[band])
            for j in range(at, end, WIDTH):
                error = add_product(load(errors, row + j), along, load(states, row + j))
                carry = add_product(multiply(load(carried, j), decay), error, scale)
                store(carried, j, carry)
                length = add_product(length, carry, carry)
            squares[ids[t], band] += total_of(length)
            step = splat(np.float32(-rate) / np.sqrt(squares[ids[t], band]))
            vector = ids[t] * vectors.shape[1] + fading.bands[band, 0] - at
            for j in range(at, end, WIDTH):
                store(vectors, vector + j, add_product(load(vectors, vector + j), step, load(carried, j)))
            at = end
