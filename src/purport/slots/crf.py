"""A linear-chain conditional random field over the tags that one intent allows.

Tag 0 is outside every slot, 2s + 1 begins slot s and 2s + 2 continues it. The lattice works in probabilities
scaled at each token, so a forbidden transition is simply 0.
"""

from typing import Any, NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs
from ..numeric.kernels import kernel, leaf
from ..numeric.lanes import (
    WIDTH,
    add_product,
    largest_of,
    load,
    maximum,
    multiply,
    prefetch,
    splat,
    store,
    total_of,
)
from ..numeric.linear import Weights, add_dense_rows, add_sparse_rows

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
    columns, last_lane = lattice.steps.shape[1], (len(tags) - 1) & -WIDTH
    store(lattice.steps, lattice.steps.size - columns + last_lane, splat(0))
    for source in range(len(tags)):
        store(lattice.steps, source * columns + last_lane, splat(0))
    for source in range(len(tags)):
        lattice.steps[-1, source] = transitions[-1, tags[source]]
        for target in range(len(tags)):
            step = transitions[np.uint32(tags[source]), np.uint32(tags[target])]
            lattice.steps[source, target] = lattice.steps_back[target, source] = step


@leaf
def fetch_rows(weights: Weights, features: Ints, tags: Ints) -> None:
    """Ask for all the weights that an utterance needs at once, as each would be a wait for memory."""
    for feature in features:
        prefetch(weights.starts, max(feature - weights.dense, 0))
    for place in range(len(tags)):
        if place == 0 or (tags[place] ^ tags[place - 1]) & -WIDTH:
            for feature in features:
                prefetch(weights.values, min(feature, weights.dense) * weights.width + tags[place])


@leaf
def set_emissions(lattice: Lattice, token: int, weights: Weights, features: Ints, tags: Ints) -> None:
    """Score the token's allowed tags, which are in order. Negative features are absent."""
    scores, unscaled = lattice.scratch, lattice.scratch[:0]
    for at in range(0, weights.width, WIDTH):
        store(scores, at, splat(0))
    dense = add_sparse_rows(weights, features, unscaled, scores, lattice.rows)
    store(lattice.emissions, token * lattice.emissions.shape[1] + ((len(tags) - 1) & -WIDTH), splat(-1e30))
    # Dense rows are read only where they hold an allowed tag.
    summed = -1
    for place in range(len(tags)):
        if tags[place] & -WIDTH != summed:
            summed = tags[place] & -WIDTH
            add_dense_rows(weights, dense, unscaled, scores, lattice.rows, summed)
        lattice.emissions[token, place] = scores[np.uint32(tags[place])]


@leaf
def _exp(lanes: Any) -> Any:
    """Return the exponentials of values from 0 down: a series for a 64th of each, squared six times."""
    part, power = multiply(maximum(lanes, splat(_FLOOR)), splat(1 / 64)), splat(1 / 720)
    for coefficient in (1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        power = add_product(splat(coefficient), power, part)
    for _ in range(6):
        power = multiply(power, power)
    return power


@leaf
def run_forward(lattice: Lattice, length: int, tags: int) -> None:
    """Fill `forward` and `best`."""
    emissions, forward, best, steps = lattice.emissions, lattice.forward, lattice.best, lattice.steps
    columns = emissions.shape[1]
    for token in range(length):
        row = token * columns
        tops = load(emissions, row)
        for at in range(WIDTH, tags, WIDTH):
            tops = maximum(tops, load(emissions, row + at))
        top, totals, peaks = splat(largest_of(tops)), splat(0), splat(0)
        for at in range(0, tags, WIDTH):
            total = peak = load(steps, steps.size - columns + at) if token == 0 else splat(0)
            for source in range(tags if token else 0):
                step = load(steps, source * columns + at)
                total = add_product(total, step, splat(forward[np.uint64(token - 1), source]))
                peak = maximum(peak, multiply(step, splat(best[np.uint64(token - 1), source])))
            emission = _exp(add_product(load(emissions, row + at), top, splat(-1)))
            store(emissions, row + at, emission)
            store(forward, row + at, multiply(total, emission))
            store(best, row + at, multiply(peak, emission))
            totals, peaks = add_product(totals, total, emission), maximum(peaks, multiply(peak, emission))
        lattice.scales[token] = total_of(totals)
        for at in range(row, row + tags, WIDTH):
            store(forward, at, multiply(load(forward, at), splat(1 / lattice.scales[token])))
            store(best, at, multiply(load(best, at), splat(1 / largest_of(peaks))))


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
    best, columns = lattice.best, lattice.best.shape[1]
    for token in range(length - 1, -1, -1):
        peaks = splat(0)
        for at in range(0, tags, WIDTH):
            onward = (
                load(lattice.steps_back, path[token + 1] * columns + at) if token + 1 < length else splat(1)
            )
            odds = multiply(load(best, token * columns + at), onward)
            store(lattice.scratch, at, odds)
            peaks = maximum(peaks, odds)
        place, peak = 0, largest_of(peaks)
        while place + 1 < tags and lattice.scratch[place] < peak:
            place += 1
        path[token] = place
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
