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
from ..numeric.linear import aligned_zeros
from .features import Vectors

_MOST_PASSES = 50
_NEAR = 0.03  # an example this far outside a margin may yet come inside


class Rows(NamedTuple):
    sparse: Vectors
    feature_count: int
    dense: Floats  # further features, which every row has


class _Problem(NamedTuple):
    labels: Ints  # lanes
    classes: int
    costs: Floats
    squares: Floats
    duals: Floats
    active: Bools  # inside or near some class's margin


def fit_svm(
    rows: Rows, labels: Ints, classes: int, costs: Floats, tolerance: float, near: dict[int, Bools]
) -> Iterator[Floats]:
    """Yield the weights of each sixteen classes: a row per sparse feature, per dense one, and for the bias.

    A label of -1 is in no class; a cost of 0 is left out. Each fit notes in `near` the rows that may lie
    near a margin, which spares a later fit on the same rows a full pass.
    """
    squares = _squared_lengths(rows)

    def fit(first: int) -> Floats:
        weights = aligned_zeros((rows.feature_count + rows.dense.shape[1] + 1) * WIDTH).reshape(-1, WIDTH)
        duals, active = aligned_zeros(len(labels) * WIDTH).reshape(-1, WIDTH), np.zeros(len(labels), np.bool_)
        problem = _Problem(labels - first, min(classes - first, WIDTH), costs, squares, duals, active)
        random, used = np.random.default_rng(first), np.flatnonzero(costs)

        def settle(steepest: float) -> None:
            for _ in range(_MOST_PASSES):
                if _descend(rows, problem, random.permutation(used[active[used]]), weights) < steepest:
                    break

        # Most examples lie far outside all sixteen margins, so most passes take only those that do not.
        own = (labels >= first) & (labels < first + WIDTH)
        active[:] = own | near.get(first, random.random(len(labels)) < 0.1)
        full_passes = round(-np.log10(tolerance) * 2) - (first in near)  # two a digit
        for _ in range(max(full_passes, 1)):
            settle(2 * tolerance)
            _descend(rows, problem, random.permutation(used), weights)
        settle(tolerance)
        near[first] = active | (costs == 0)
        return weights

    with ThreadPoolExecutor(cores()) as pool:
        for first in range(0, classes, WIDTH * cores()):
            yield from pool.map(fit, range(first, classes, WIDTH)[: cores()])


@kernel
def _squared_lengths(rows: Rows) -> Floats:
    vectors = rows.sparse
    squares, totals = np.empty(len(rows.dense), np.float32), np.zeros(rows.feature_count, np.float32)
    for row in range(len(squares)):
        squares[row] = 1  # the bias is a feature that is always 1
        for at in range(vectors.starts[row], vectors.starts[row + 1]):
            totals[vectors.features[at]] += vectors.values[at]
        for at in range(vectors.starts[row], vectors.starts[row + 1]):
            squares[row] += totals[vectors.features[at]] * totals[vectors.features[at]]
            totals[vectors.features[at]] = 0
        for at in range(rows.dense.shape[1]):
            squares[row] += rows.dense[row, at] * rows.dense[row, at]
    return squares


@kernel
def _descend(rows: Rows, problem: _Problem, order: Longs, weights: Floats) -> float:
    """Take a step for each row in this order, and return the steepest slope met."""
    scores, duals, steepest = np.empty(WIDTH, np.float32), problem.duals, 0.0
    for at, row in enumerate(order):
        _fetch(rows, problem, order[min(at + 2, len(order) - 1)])
        _score(rows, row, order[min(at + 1, len(order) - 1)], weights, scores)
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
            _move(rows, row, weights, scores)
    return steepest


@leaf
def _fetch(rows: Rows, problem: _Problem, row: int) -> None:
    """Ask for what a row consists of, well before it is needed."""
    for at in range(rows.sparse.starts[row], rows.sparse.starts[row + 1], WIDTH):
        prefetch(rows.sparse.features, at)
        prefetch(rows.sparse.values, at)
    for at in range(0, rows.dense.shape[1], WIDTH):
        prefetch(rows.dense, row * rows.dense.shape[1] + at)
    prefetch(problem.duals, row * WIDTH)


@leaf
def _score(rows: Rows, row: int, following: int, weights: Floats, scores: Floats) -> None:
    """Score a row, and meanwhile ask for the weights of the following one."""
    starts, features, values = rows.sparse
    own, ahead = slice(starts[row], starts[row + 1]), features[starts[following] : starts[following + 1]]
    features, values, total = features[own], values[own], load(weights, weights.size - WIDTH)
    for at in range(max(len(features), len(ahead))):
        if at < len(ahead):
            prefetch(weights, ahead[at] * WIDTH)
        if at < len(features):
            total = add_product(total, load(weights, features[at] * WIDTH), splat(values[at]))
    for at in range(rows.dense.shape[1]):
        total = add_product(
            total, load(weights, (rows.feature_count + at) * WIDTH), splat(rows.dense[row, at])
        )
    store(scores, 0, total)


@leaf
def _move(rows: Rows, row: int, weights: Floats, steps: Floats) -> None:
    (starts, features, values), step = rows.sparse, load(steps, 0)
    for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
        cell = features[at] * WIDTH
        store(weights, cell, add_product(load(weights, cell), step, splat(values[at])))
    for at in range(rows.dense.shape[1]):
        cell = (rows.feature_count + at) * WIDTH
        store(weights, cell, add_product(load(weights, cell), step, splat(rows.dense[row, at])))
    store(weights, weights.size - WIDTH, add_product(load(weights, weights.size - WIDTH), step, splat(1)))
