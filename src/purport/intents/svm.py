"""One-against-rest linear SVMs with squared hinge loss, by dual coordinate descent.

It is LIBLINEAR's method, run on sixteen classes at a time so that one pass over an example serves them all.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bools, Floats, Ints, Longs
from ..numeric.kernels import cores, kernel, leaf
from ..numeric.lanes import WIDTH, add_product, load, prefetch, splat, store
from .features import Vectors

_MOST_PASSES = 50
_NEAR = 0.03  # an example this far outside a margin may yet come inside


class _Problem(NamedTuple):
    labels: Ints  # lanes
    classes: int
    costs: Floats
    squares: Floats
    duals: Floats
    active: Bools  # inside or near some class's margin


def fit_svm(
    vectors: Vectors, feature_count: int, labels: Ints, classes: int, costs: Floats, tolerance: float = 0.1
) -> Iterator[Floats]:
    """Yield the weights of each sixteen classes, with the biases as the last row.

    A label of -1 is in no class; a cost of 0 is left out.
    """

    squares = _squared_lengths(vectors, feature_count)

    def fit(first: int) -> Floats:
        weights = np.zeros((feature_count + 1, WIDTH), np.float32)
        duals, active = np.zeros((len(labels), WIDTH), np.float32), np.zeros(len(labels), np.bool_)
        problem = _Problem(labels - first, min(classes - first, WIDTH), costs, squares, duals, active)
        random, rows = np.random.default_rng(first), np.flatnonzero(costs)
        # Most examples lie far outside all sixteen margins, so most passes take only those that do not.
        active[:] = ((labels >= first) & (labels < first + WIDTH)) | (random.random(len(labels)) < 0.1)
        for _ in range(max(round(-np.log10(tolerance) * 2), 1)):  # two full passes a digit
            for _ in range(_MOST_PASSES):
                if (
                    _descend(vectors, problem, random.permutation(rows[active[rows]]), weights)
                    < 2 * tolerance
                ):
                    break
            _descend(vectors, problem, random.permutation(rows), weights)
        for _ in range(_MOST_PASSES):
            if _descend(vectors, problem, random.permutation(rows[active[rows]]), weights) < tolerance:
                break
        return weights

    with ThreadPoolExecutor(cores()) as pool:
        for first in range(0, classes, WIDTH * cores()):
            yield from pool.map(fit, range(first, classes, WIDTH)[: cores()])


@kernel
def _squared_lengths(vectors: Vectors, feature_count: int) -> Floats:
    squares, totals = np.empty(len(vectors.starts) - 1, np.float32), np.zeros(feature_count, np.float32)
    for row in range(len(squares)):
        squares[row] = 1  # the bias is a feature that is always 1
        for at in range(vectors.starts[row], vectors.starts[row + 1]):
            totals[vectors.features[at]] += vectors.values[at]
        for at in range(vectors.starts[row], vectors.starts[row + 1]):
            squares[row] += totals[vectors.features[at]] * totals[vectors.features[at]]
            totals[vectors.features[at]] = 0
    return squares


@kernel
def _descend(vectors: Vectors, problem: _Problem, rows: Longs, weights: Floats) -> float:
    """Take a step for each of the rows, and return the steepest slope met."""
    scores, duals, steepest = np.empty(WIDTH, np.float32), problem.duals, 0.0
    for at, row in enumerate(rows):
        _fetch(vectors, rows[min(at + 1, len(rows) - 1)], rows[min(at + 2, len(rows) - 1)], weights)
        _score(vectors, row, weights, scores)
        moved, active, ridge = False, False, 0.5 / problem.costs[row]
        for lane in range(WIDTH):
            sign = 1.0 if problem.labels[row] == lane else -1.0
            slope = sign * scores[lane] - 1 + ridge * duals[row, lane] if lane < problem.classes else 1.0
            step = max(-slope / (problem.squares[row] + ridge), -duals[row, lane])
            duals[row, lane] += step
            scores[lane] = sign * step
            if step != 0:
                moved, steepest = True, max(steepest, abs(slope))
            active |= duals[row, lane] > 0 or slope < _NEAR
        problem.active[row] = active
        if moved:
            _move(vectors, row, weights, scores)
    return steepest


@leaf
def _fetch(vectors: Vectors, row: int, later: int, weights: Floats) -> None:
    """Ask for the weights of the next row and the features of the one after, while this one is worked on."""
    for at in range(vectors.starts[later], vectors.starts[later + 1], WIDTH):
        prefetch(vectors.features, at)
        prefetch(vectors.values, at)
    for feature in vectors.features[vectors.starts[row] : vectors.starts[row + 1]]:
        prefetch(weights, feature * WIDTH)


@leaf
def _score(vectors: Vectors, row: int, weights: Floats, scores: Floats) -> None:
    total = load(weights, weights.size - WIDTH)
    for at in range(vectors.starts[row], vectors.starts[row + 1]):
        total = add_product(total, load(weights, vectors.features[at] * WIDTH), splat(vectors.values[at]))
    store(scores, 0, total)


@leaf
def _move(vectors: Vectors, row: int, weights: Floats, steps: Floats) -> None:
    step = load(steps, 0)
    for at in range(vectors.starts[row], vectors.starts[row + 1]):
        cell = vectors.features[at] * WIDTH
        store(weights, cell, add_product(load(weights, cell), step, splat(vectors.values[at])))
    store(weights, weights.size - WIDTH, add_product(load(weights, weights.size - WIDTH), step, splat(1)))
