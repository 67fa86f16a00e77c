"""The weights of a linear model with many outputs: a row per feature, dense where it is well filled."""

from typing import NamedTuple

import numpy as np

from .arrays import Bools, Floats, Ints, Longs, frozen, offsets_of
from .kernels import kernel, leaf
from .lanes import WIDTH, add_product, load, prefetch, splat, store

_ROWS_PER_USE = 50_000
_SMALL_CLASS = 50  # rows
_CELLS_AT_ONCE = 1 << 20


class Weights(NamedTuple):
    """The first `dense` features hold every column, in rows that lie end to end at the head of `values`.

    A later feature f owns the cells starts[f - dense]:starts[f - dense + 1] of `columns` and of the rest.
    """

    starts: Longs
    columns: Ints
    values: Floats
    dense: int
    width: int  # a whole number of lanes


def aligned_zeros(size: int) -> Floats:
    """Return zeros in which each set of lanes is one cache line. NumPy's own would straddle two."""
    room = np.zeros(size + WIDTH, np.float32)
    return room[-room.ctypes.data // room.itemsize % WIDTH :][:size]


@kernel
def count_uses(features: Ints, count: int) -> Longs:
    """As np.bincount, which would first copy all the features at twice their size."""
    uses = np.zeros(count, np.int64)
    for feature in features:
        uses[feature] += 1
    return uses


def worth_weighing(features: Ints, count: int, lengths: Longs, labels: Ints | Longs) -> Bools:
    """Mark which of `count` features are used often enough, given each row's length and label.

    In a large project most features occur once or twice. They would take most of the time and memory, and
    tell nothing but of the smallest classes.
    """
    worth: Bools = count_uses(features, count) > len(lengths) // _ROWS_PER_USE
    worth[features[np.repeat(np.bincount(labels + 1)[labels + 1] < _SMALL_CLASS, lengths)]] = True
    return worth


def lay_out(
    features: Ints | Longs, columns: Ints | Longs, dense: Bools, width: int
) -> tuple[Weights, Longs, Longs]:
    """Make zero weights with a cell for each (feature, column), which come sorted by feature.

    Return them, each feature's new number, and each pair's place in `values`.
    """
    count, is_sparse = int(dense.sum()), ~dense[features]
    numbers = np.where(dense, np.cumsum(dense), count + np.cumsum(~dense)) - 1
    starts = offsets_of(np.bincount(features, minlength=len(dense))[~dense])
    cells = np.where(is_sparse, count * width + np.cumsum(is_sparse) - 1, numbers[features] * width + columns)
    values = aligned_zeros(count * width + starts[-1])
    return (
        Weights(*frozen((starts, columns[is_sparse].astype(np.int32))), values, count, width),
        numbers,
        cells,
    )


def compact(
    features: Ints | Longs, columns: Ints | Longs, values: Floats, count: int, width: int
) -> tuple[Weights, Longs]:
    """Return these cells in the layout that is quickest to add up, and the features in its order."""
    dense = (np.bincount(features, minlength=count) * 6 >= width) | (width == WIDTH)
    weights, numbers, cells = lay_out(features, columns, dense, width)
    weights.values[cells] = values
    return frozen(weights), np.argsort(numbers)


def cells_of(weights: Weights, totals: Floats, rounds: int, smallest: float) -> tuple[Ints, Ints, Floats]:
    """Return the features, columns and values of the cells whose mean over the rounds is not negligible."""
    head, parts = weights.dense * weights.width, []
    for start in range(0, max(len(totals), 1), _CELLS_AT_ONCE):
        means = totals[start : start + _CELLS_AT_ONCE] / rounds
        cells = np.flatnonzero(np.abs(means) >= smallest) + start
        full, rest = cells[cells < head], cells[cells >= head] - head
        owners = weights.dense + np.searchsorted(weights.starts, rest, "right") - 1
        features = np.concatenate([full // weights.width, owners], dtype=np.int32)
        columns = np.concatenate([full % weights.width, weights.columns[rest]], dtype=np.int32)
        parts.append((features, columns, means[cells - start]))
    features, columns, values = map(np.concatenate, zip(*parts, strict=True))
    return features, columns, values


@leaf
def add_sparse_rows(weights: Weights, features: Ints, scales: Floats, scores: Floats, room: Longs) -> int:
    """Add the sparse rows of `features` to `scores`, and leave the dense ones for `add_dense_rows`.

    Negative features are absent. `room` is (3, features + 1) or larger. Return the number of dense rows.
    """
    dense = sparse = 0
    for at in range(len(features)):  # sorted without a branch, which the processor could not foresee
        room[0, np.uint32(dense)] = features[at] * weights.width
        room[1, np.uint32(dense)] = room[2, np.uint32(sparse)] = at
        dense += (features[at] >= 0) & (features[at] < weights.dense)
        sparse += features[at] >= weights.dense
    values = weights.values[weights.dense * weights.width :]
    for at in room[2, :sparse]:
        start = weights.starts[np.uint32(features[at] - weights.dense)]
        prefetch(values, start)
        prefetch(weights.columns, start)
    for at in room[2, :sparse]:
        row, scale = features[at] - weights.dense, scales[at] if len(scales) else np.float32(1)
        for cell in range(np.uint64(weights.starts[row]), np.uint64(weights.starts[row + 1])):
            scores[np.uint32(weights.columns[cell])] += scale * values[cell]
    return dense


@leaf
def add_dense_rows(
    weights: Weights, count: int, scales: Floats, scores: Floats, room: Longs, column: int
) -> None:
    """Add the lanes from `column` on of the rows that `add_sparse_rows` left. No scales means 1 for each."""
    total = load(scores, column)
    for row in range(count):
        scale = scales[np.uint64(room[1, row])] if len(scales) else np.float32(1)
        total = add_product(total, load(weights.values, room[0, row] + column), splat(scale))
    store(scores, column, total)
