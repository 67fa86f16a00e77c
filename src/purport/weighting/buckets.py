"""K-means on weights, which in one dimension gives ordered buckets."""

import numpy as np

from ..numeric.arrays import Bytes, Doubles, Floats, frozen


def fit_edges(weights: Floats, count: int) -> Floats:
    """Return the weights at which each bucket but the first begins.

    The centres start evenly spread, and one with no entries stays put, so a few like entries share a bucket.
    """
    ordered = np.sort(weights).astype(np.float64)
    running = np.zeros(len(ordered) + 1)
    np.cumsum(ordered, out=running[1:])
    centres: Doubles = (np.arange(count) + 0.5) / count
    for _ in range(300):
        edges = (centres[1:] + centres[:-1]) / 2
        cuts = np.concatenate([[0], np.searchsorted(ordered, edges), [len(ordered)]])
        moved = np.where(np.diff(cuts) > 0, np.diff(running[cuts]) / np.maximum(np.diff(cuts), 1), centres)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return frozen(edges.astype(np.float32))


def bucket_of(weights: Floats, edges: Floats) -> Bytes:
    return np.searchsorted(edges, weights, side="right").astype(np.uint8)
