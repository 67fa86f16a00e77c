"""The weights of a linear model with many outputs: a row per feature, dense where it is well filled."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, Longs, frozen, offsets_of
from .kernels import leaf
from .lanes import WIDTH, add_product, load, splat, store


class Weights(NamedTuple):
    """Feature f owns cells starts[f]:starts[f + 1]. A row with `width` cells holds every column in order."""

    starts: Longs
    columns: Ints
    values: Floats
    width: int  # a whole number of lanes


def lay_out(
    features: Ints | Longs, columns: Ints | Longs, dense: np.ndarray, width: int
) -> tuple[Weights, Longs]:
    """Return zero weights with a cell for each (feature, column), sorted by feature, and those cells."""
    counts = np.bincount(features, minlength=len(dense))
    dense = dense | (counts == width)
    sizes = np.where(dense, width, counts)
    starts = offsets_of(sizes)
    place = np.where(dense[features], columns, np.arange(len(features)) - offsets_of(counts)[features])
    cells = starts[features] + place
    all_columns = (np.arange(starts[-1]) - np.repeat(starts[:-1], sizes)).astype(np.int32)
    all_columns[cells] = columns
    return Weights(frozen(starts), frozen(all_columns), np.zeros(starts[-1], np.float32), width), cells


def compact(features: Ints | Longs, columns: Ints | Longs, values: Floats, count: int, width: int) -> Weights:
    """Return the weights with these cells, sorted by feature, in the layout that is quickest to add up."""
    dense = np.bincount(features, minlength=count) * 6 >= width
    weights, cells = lay_out(features, columns, dense, width)
    weights.values[cells] = values
    return frozen(weights)


@leaf
def add_row(weights: Weights, feature: int, scale: float, scores: Floats) -> None:
    start, end = weights.starts[feature], weights.starts[feature + 1]
    if end - start == weights.width:
        for at in range(0, weights.width, WIDTH):
            store(scores, at, add_product(load(scores, at), load(weights.values, start + at), splat(scale)))
    else:
        for cell in range(start, end):
            scores[np.uint32(weights.columns[cell])] += np.float32(scale) * weights.values[cell]
