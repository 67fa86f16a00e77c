"""Weighted spellings in sorted order, which serve as a trie: those with one beginning lie together.

Each ends in a zero byte. A million are sorted in a fraction of a second and take little more than their
letters, so a model need not store them.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bytes, Doubles, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel, leaf


class Spellings(NamedTuple):
    letters: Bytes
    starts: Ints
    items: Ints  # the place that each had before sorting
    masses: Doubles  # the total weight of all before each, and then of all


def terminated(texts: Iterable[str]) -> Bytes:
    return np.frombuffer("\0".join([*texts, ""]).encode(), np.uint8)


def sort_spellings(letters: Bytes, weights: Doubles, sizes: Sequence[int]) -> Spellings:
    """Sort `terminated` texts, within runs of these sizes."""
    ends = np.flatnonzero(letters == 0) + 1
    lengths = np.diff(ends, prepend=0)
    items = np.arange(len(ends), dtype=np.int32)
    ordered = _sort(frozen(letters[:]), ends - lengths, items, offsets_of(sizes))
    masses = np.concatenate([[0], np.cumsum(weights[items], dtype=np.float64)])
    return frozen(Spellings(ordered, offsets_of(lengths[items]).astype(np.int32), items, masses))


@kernel
def _sort(letters: Bytes, starts: Longs, items: Ints, runs: Longs) -> Bytes:
    """Put the items in order by Bentley and Sedgewick's three-way radix quicksort. Return their letters."""
    stack, size = np.empty((len(items) + len(runs) + 2, 3), np.int64), len(runs) - 1
    for run in range(size):
        stack[run, 0], stack[run, 1], stack[run, 2] = runs[run], runs[run + 1], 0
    while size:
        size -= 1
        low, high, depth = stack[size, 0], stack[size, 1], stack[size, 2]
        if high - low < 2:
            continue
        pivot, less, at, more = letters[starts[items[(low + high) // 2]] + depth], low, low, high
        while at < more:
            item = items[at]
            if letters[starts[item] + depth] > pivot:
                more -= 1
                items[at], items[more] = items[more], item
                continue
            if letters[starts[item] + depth] < pivot:
                items[at], items[less] = items[less], item
                less += 1
            at += 1
        for first, end, place in (
            (low, less, depth),
            (more, high, depth),
            (less, more * (pivot > 0), depth + 1),
        ):
            stack[size, 0], stack[size, 1], stack[size, 2] = first, end, place
            size += end - first > 1
    ordered, size = np.empty(len(letters), np.uint8), 0
    for item in items:
        for at in range(starts[item], len(letters)):
            ordered[size] = letters[at]
            size += 1
            if letters[at] == 0:
                break
    return ordered


@leaf
def first_from(spellings: Spellings, low: int, high: int, depth: int, letter: int) -> int:
    """Among spellings that agree before `depth`, return the first that has this letter there, or a later."""
    while low < high:
        middle = (low + high) >> 1
        if spellings.letters[np.uint64(spellings.starts[np.uint64(middle)] + depth)] < letter:
            low = middle + 1
        else:
            high = middle
    return low
