"""A linear-chain conditional random field over the tags that one intent allows.

Tag 0 is outside every slot, 2s + 1 begins slot s and 2s + 2 continues it. The lattice works in probabilities
scaled at each token, so a forbidden transition is simply 0.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Longs
from ..kernels import kernel, leaf
from ..lanes import WIDTH, add_product, load, max_product, splat, store
from ..linear import Weights, add_dense_rows, add_sparse_rows

_FLOOR = -30.0  # no tag is less likely than this, in nats, so that some path always survives


class Lattice(NamedTuple):
    """Room for one utterance at a time. Columns are places in the list of allowed tags, padded with zeros."""

    emissions: Floats  # (tokens, columns): scores, and after `forward` their scaled exponentials
    forward: Floats
    backward: Floats
    best: Floats
    scales: Floats  # what each row of `forward` was divided by
    steps: Floats  # (from, to): exponentials of the transition weights; the last row starts the chain
    steps_back: Floats  # (to, from)
    scratch: Floats
    rows: Longs  # room for add_sparse_rows


@kernel
def make_lattice(tokens: int, tags: int, width: int, features: int) -> Lattice:
    columns = (tags + WIDTH - 1) // WIDTH * WIDTH
    rows = np.zeros((4 * tokens + 2 * tags + 1, columns), np.float32)
    steps, scratch = rows[4 * tokens :], np.empty(tokens + max(width, columns), np.float32)
    return Lattice(
        rows[:tokens],
        rows[tokens : 2 * tokens],
        rows[2 * tokens : 3 * tokens],
        rows[3 * tokens : 4 * tokens],
        scratch[:tokens],
        steps[tags:],
        steps[:tags],
        scratch[tokens:],
        np.empty((3, features + 1), np.int64),
    )


@leaf
def set_transitions(lattice: Lattice, transitions: Floats, tags: Ints) -> None:
    """Gather the allowed part of `transitions`, which is (all tags + 1, all tags) and exponentiated."""
    for source in range(len(tags)):
        lattice.steps[-1, source] = transitions[-1, tags[source]]
        for target in range(len(tags)):
            step = transitions[np.uint32(tags[source]), np.uint32(tags[target])]
            lattice.steps[source, target] = lattice.steps_back[target, source] = step


@leaf
def set_emissions(lattice: Lattice, token: int, weights: Weights, features: Ints, tags: Ints) -> None:
    """Score the token's allowed tags, which are in order. Negative features are absent."""
    scores, unscaled = lattice.scratch, lattice.scratch[:0]
    for at in range(0, weights.width, WIDTH):
        store(scores, at, splat(0))
    dense = add_sparse_rows(weights, features, unscaled, scores, lattice.rows)
    # Dense rows are read only where they hold an allowed tag.
    summed = -1
    for place in range(len(tags)):
        if tags[place] & -WIDTH != summed:
            summed = tags[place] & -WIDTH
            add_dense_rows(weights, dense, unscaled, scores, lattice.rows, summed)
        lattice.emissions[token, place] = scores[np.uint32(tags[place])]


@leaf
def run_forward(lattice: Lattice, length: int, tags: int) -> None:
    """Fill `forward` and `best`."""
    emissions, forward, best, steps = lattice.emissions, lattice.forward, lattice.best, lattice.steps
    columns = emissions.shape[1]
    for token in range(length):
        top = emissions[token, 0]
        for place in range(1, tags):
            top = max(top, emissions[token, place])
        for at in range(0, tags, WIDTH):
            total = peak = load(steps, steps.size - columns + at) if token == 0 else splat(0)
            for source in range(tags if token else 0):
                step = load(steps, source * columns + at)
                total = add_product(total, step, splat(forward[token - 1, source]))
                peak = max_product(peak, step, splat(best[token - 1, source]))
            store(forward, token * columns + at, total)
            store(best, token * columns + at, peak)
        scale = highest = np.float32(0)
        for place in range(tags):
            emission = np.exp(max(emissions[token, place] - top, np.float32(_FLOOR)))
            emissions[token, place] = emission
            forward[token, place] *= emission
            best[token, place] *= emission
            scale += forward[token, place]
            highest = max(highest, best[token, place])
        for place in range(tags):
            forward[token, place] /= scale
            best[token, place] /= highest
        lattice.scales[token] = scale


@leaf
def run_backward(lattice: Lattice, length: int, tags: int) -> None:
    """Fill `backward`, scaled so that forward times backward is each tag's probability."""
    backward, columns = lattice.backward, lattice.backward.shape[1]
    for place in range(tags):
        backward[length - 1, place] = 1
    for token in range(length - 1, 0, -1):
        share = np.float32(1) / lattice.scales[token]
        for at in range(0, tags, WIDTH):
            total = splat(0)
            for target in range(tags):
                ahead = lattice.emissions[token, target] * backward[token, target] * share
                total = add_product(total, load(lattice.steps_back, target * columns + at), splat(ahead))
            store(backward, (token - 1) * columns + at, total)


@leaf
def best_path(lattice: Lattice, length: int, tags: int, path: Longs) -> float:
    """Write the places of the likeliest tags into `path`, and return its log probability."""
    for token in range(length - 1, -1, -1):
        highest = -1.0
        for place in range(tags):
            onward = lattice.steps_back[path[token + 1], place] if token + 1 < length else np.float32(1)
            if lattice.best[token, place] * onward > highest:
                highest, path[token] = lattice.best[token, place] * onward, place
    probability = 1.0
    for token in range(length):
        step = lattice.steps[path[token - 1] if token else -1, path[token]]
        probability *= step * lattice.emissions[token, path[token]] / lattice.scales[token]
    return np.log(max(probability, 1e-300))  # type: ignore[no-any-return]


@leaf
def span_probability(lattice: Lattice, length: int, start: int, end: int, begin: int) -> float:
    """Return the probability that tokens start:end are exactly one slot, whose first tag is at `begin`."""
    probability, last = np.float64(lattice.forward[start, begin]), begin
    for token in range(start + 1, end):
        probability *= (
            lattice.steps[last, begin + 1] * lattice.emissions[token, begin + 1] / lattice.scales[token]
        )
        last = begin + 1
    rest = np.float64(lattice.backward[end - 1, last])
    if end < length:
        running_on = (
            lattice.emissions[end, begin + 1] * lattice.backward[end, begin + 1] / lattice.scales[end]
        )
        rest -= lattice.steps[last, begin + 1] * running_on
    return min(max(probability * rest, 0.0), 1.0)
