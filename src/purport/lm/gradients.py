"""The backward passes and updates of a predictor's training."""

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.kernels import kernel
from .history import Fading, Piece
from .predictor import Network


def backward(network: Network, inputs: Floats, hidden: Floats, errors: Floats) -> tuple[list[Floats], Floats]:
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
def adam(weights: Floats, gradient: Floats, moments: Floats, rate: float) -> None:
    mean, square, step = moments[0], moments[1], np.float32(rate)
    for j in range(len(weights)):
        slope = gradient[j] + np.float32(1e-12)  # subnormal numbers are slow
        mean[j] += np.float32(0.1) * (slope - mean[j])
        square[j] += np.float32(0.002) * (slope * slope - square[j])
        weights[j] -= step * mean[j] / (np.sqrt(square[j]) + np.float32(1e-4))


@kernel
def compare(queries: Floats, words: Floats, candidates: Ints, fit: Floats) -> None:
    """Set each candidate's fit to its vector times the query of its place."""
    for t in range(len(candidates)):
        for k in range(candidates.shape[1]):
            total, word = np.float32(0), candidates[t, k]
            for j in range(queries.shape[1]):
                total += queries[t, j] * words[word, j]
            fit[t, k] = total


@kernel
def teach_words(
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
def teach_fading(
    fading: Fading, vectors: Floats, piece: Piece, errors: Floats, squares: Floats, rate: float
) -> None:
    """Carry the errors of the sums back through time, into the vectors of the words that made them."""
    ids, states, scales = piece.stream[piece.first :], piece.states, piece.scales
    carried = np.zeros(states.shape[1], np.float32)
    for t in range(len(ids) - 1, -1, -1):
        at = 0
        for band in range(len(fading.rates)):
            column, width, decay = fading.bands[band, 0], fading.bands[band, 1], fading.rates[band]
            state, error, carry = states[t, at:], errors[t, at:], carried[at:]
            vector = vectors[ids[t], column:]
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
