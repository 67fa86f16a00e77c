"""One-against-rest linear SVMs with squared hinge loss, by dual coordinate descent.

It is LIBLINEAR's method, run on sixteen classes at a time so that one pass over an example serves them all.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..arrays import Floats, Ints, Longs
from ..kernels import cores, kernel, leaf
from ..lanes import WIDTH, add_product, load, splat, store
from .features import Vectors

_MAX_PASSES = 200
_RECHECK_EVERY = 4  # passes between looks at the examples that lie well outside every margin


def fit_svm(
    vectors: Vectors, feature_count: int, labels: Ints, classes: int, costs: Floats, tolerance: float = 0.1
) -> Iterator[Floats]:
    """Yield the weights of each sixteen classes, with the biases as the last row.

    A label of -1 is in no class; a cost of 0 is left out.
    """

    def fit(first_class: int) -> Floats:
        weights = np.zeros((feature_count + 1, WIDTH), np.float32)
        order = np.random.default_rng(first_class).permutation(np.flatnonzero(costs))
        _descend(
            vectors, labels - first_class, min(classes - first_class, WIDTH), costs, order, tolerance, weights
        )
        return weights

    with ThreadPoolExecutor(cores()) as pool:
        for first in range(0, classes, WIDTH * cores()):
            yield from pool.map(fit, range(first, classes, WIDTH)[: cores()])


@kernel
def _descend(
    vectors: Vectors,
    labels: Ints,
    classes: int,
    costs: Floats,
    order: Longs,
    tolerance: float,
    weights: Floats,
) -> None:
    duals = np.zeros((len(labels), WIDTH), np.float32)
    squares = np.ones(len(labels), np.float32)  # the bias is a feature that is always 1
    resting = np.zeros(len(labels), np.bool_)
    scores = np.zeros(WIDTH, np.float32)
    totals = np.zeros(len(weights), np.float32)
    for row in order:
        for at in range(vectors.starts[row], vectors.starts[row + 1]):
            totals[vectors.features[at]] += vectors.values[at]
        for at in range(vectors.starts[row], vectors.starts[row + 1]):
            squares[row] += totals[vectors.features[at]] ** 2
            totals[vectors.features[at]] = 0

    state = 1
    for done in range(_MAX_PASSES):
        everything = done % _RECHECK_EVERY == 0
        worst = 0.0
        for position in range(len(order)):
            state = (state * 48271) % 2147483647
            other = position + state % (len(order) - position)
            row, order[other] = order[other], order[position]
            order[position] = row
            if resting[row] and not everything:
                continue
            _score(vectors, row, weights, scores)
            moved, resting[row] = False, True
            ridge = 0.5 / costs[row]
            for lane in range(classes):
                sign = 1.0 if labels[row] == lane else -1.0
                slope = sign * scores[lane] - 1 + ridge * duals[row, lane]
                step = max(-slope / (squares[row] + ridge), -duals[row, lane])
                duals[row, lane] += step
                scores[lane] = sign * step
                if step != 0:
                    moved, worst = True, max(worst, abs(slope))
                if duals[row, lane] > 0 or slope < 0.05:
                    resting[row] = False
            if moved:
                _move(vectors, row, weights, scores)
        if everything and worst < tolerance:
            break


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
