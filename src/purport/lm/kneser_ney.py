"""Estimates interpolated modified Kneser-Ney (Chen and Goodman, "An Empirical Study of Smoothing
Techniques for Language Modeling").

To spare memory, a node's entry holds its count until its probability takes that place.
"""

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs, frozen, offsets_of
from ..numeric.kernels import kernel
from ..numeric.lanes import prefetch
from .ngrams import EMPTY, Ngrams, check_size, claim, find, room_for
from .vocabulary import END


def estimate(ids: Ints, vocabulary_size: int, order: int) -> tuple[Ngrams, Floats]:
    """Return the model of a stream, and each node's own mass: its probability less what lower orders lend."""
    levels, entries, children = count_ngrams(ids, vocabulary_size, order)
    suffixes = np.zeros(len(entries), np.int32)
    _count_continuations(entries, children, suffixes)

    values = entries[:, 1]
    own = suffixes.view(np.float32)  # each suffix is read once, just before its place is written
    backoffs = np.ones(len(children) - 1, np.float32)
    seen = values[:vocabulary_size].astype(np.int64)
    own[:vocabulary_size] = (seen - _discounts(seen)[np.minimum(seen, 3)]) / seen.sum()
    values[:vocabulary_size] = own[:vocabulary_size] + (1 - own[:vocabulary_size].sum()) / vocabulary_size
    for low, high, end in zip(levels, levels[1:], levels[2:], strict=False):
        _interpolate(low, high, entries, children, _discounts(values[high:end]), suffixes, own, backoffs)
    np.log(values, out=values)
    return frozen((Ngrams(levels, entries, np.log(backoffs, out=backoffs), children), own))


def count_ngrams(ids: Ints, vocabulary_size: int, order: int) -> tuple[Longs, Floats, Ints]:
    """Build the trie by a radix sort of the stream's places, a word deeper for each order."""
    places, groups = _sort_by_word(ids, vocabulary_size)
    entries = [np.column_stack([np.arange(vocabulary_size), groups]).astype(np.float32)]
    children: list[Ints] = []
    total = vocabulary_size
    for level in range(1, order):
        if not len(groups):  # no sentence is this long
            break
        room = len(ids) * 3 // 2  # pages that stay untouched cost nothing
        nodes, next_groups = np.empty((room, 2), np.float32), np.empty(room * (level + 1 < order), np.int32)
        size = _deepen(ids, vocabulary_size, places, groups, nodes, next_groups)
        check_size(total + size)
        groups += total
        children.append(groups)
        entries.append(nodes[:size])
        groups, total = next_groups[:size], total + size
    del places
    children.append(np.array([total], np.int32))
    return offsets_of([*map(len, entries)]), np.concatenate(entries), np.concatenate(children)


@kernel
def _sort_by_word(ids: Ints, vocabulary_size: int) -> tuple[Ints, Ints]:
    """Return the place after each word, grouped by that word, and the sizes of the groups."""
    groups, free = np.zeros(vocabulary_size, np.int32), np.zeros(vocabulary_size, np.int32)
    for place in range(1, len(ids)):
        groups[ids[place - 1]] += 1
    for word in range(1, vocabulary_size):
        free[word] = free[word - 1] + groups[word - 1]
    places = np.empty(len(ids) - 1, np.int32)
    for place in range(1, len(ids)):
        word = ids[place - 1]
        prefetch(places, free[word] + 16)
        places[free[word]] = place
        free[word] += 1
    return places, groups


@kernel
def _deepen(
    ids: Ints, vocabulary_size: int, places: Ints, groups: Ints, entries: Floats, next_groups: Ints
) -> int:
    """Split each node's group of places by the word that stands there. Return the number of new nodes.

    Each size in `groups` gives way to the node's first child. If `next_groups` has room, `places` is
    regrouped for the next order.
    """
    more = len(next_groups) > 0
    members, following = np.empty(groups.max(), np.int32), np.empty(groups.max(), np.int32)
    tally, distinct = np.zeros(vocabulary_size, np.int32), np.empty(vocabulary_size, np.int32)
    size = start = filled = 0
    for parent in range(len(groups)):
        length, kinds = groups[parent], 0
        for member in range(length):
            prefetch(ids, places[min(start + member + 32, len(places) - 1)])
            members[member] = places[start + member]
            following[member] = ids[members[member]]
        start += length
        for member in range(length):
            if not tally[following[member]]:
                distinct[kinds] = following[member]
                kinds += 1
            tally[following[member]] += 1

        first = groups[parent] = size
        size += room_for(kinds)
        for node in range(first, size):
            entries[node, 0], entries[node, 1] = EMPTY, 0
        for kind in range(kinds):
            entries[claim(entries, first, size, distinct[kind]), 1] = tally[distinct[kind]]

        if more:  # the tally becomes where each word's next place goes
            for node in range(first, size):
                word, next_groups[node] = int(entries[node, 0]), 0
                if word != EMPTY and word != END:
                    next_groups[node], tally[word] = tally[word], filled
                    filled += next_groups[node]
            for member in range(length):
                word = following[member]
                if word != END:
                    places[tally[word]] = members[member] + 1
                    tally[word] += 1
        for kind in range(kinds):
            tally[distinct[kind]] = 0
    return size


@kernel
def _count_continuations(entries: Floats, children: Ints, suffixes: Ints) -> None:
    """Link each n-gram to itself less its first word, and count such links in place of occurrences.

    Nothing links to the highest order or to an n-gram that opens a sentence, so these keep their counts.
    """
    for parent in range(len(children) - 1):
        for node in range(children[parent], children[parent + 1]):
            word = int(entries[node, 0])
            if word != EMPTY:
                is_bigram = parent < children[0]
                suffixes[node] = word if is_bigram else find(entries, children, suffixes[parent], word)
    linked = np.zeros(len(children), np.int32)
    for node in range(children[0], len(entries)):
        linked[suffixes[node]] += entries[node, 0] != EMPTY
    for node in range(len(children) - 1):
        if linked[node]:
            entries[node, 1] = linked[node]


def _discounts(counts: Floats | Longs) -> Floats:
    """Return what to take from counts of 0, 1, 2 and more. A corpus too small to tell gets fixed values."""
    n = np.array([np.count_nonzero(counts == times) for times in (1, 2, 3, 4)])
    if n[:3].all():
        times = np.arange(1, 4)
        discounts = times - (times + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]
        if (discounts > 0).all():
            return np.array([0, *discounts], np.float32)
    return np.array([0, 0.5, 1, 1.5], np.float32)


@kernel
def _interpolate(
    low: int,
    high: int,
    entries: Floats,
    children: Ints,
    discounts: Floats,
    suffixes: Ints,
    own: Floats,
    backoffs: Floats,
) -> None:
    """Turn the counts of the children of the nodes from `low` up to `high` into probabilities."""
    for parent in range(low, high):
        total = taken = 0.0
        for node in range(children[parent], children[parent + 1]):
            total += entries[node, 1]
            taken += discounts[min(int(entries[node, 1]), 3)]
        if total:
            backoffs[parent] = taken / total
        for node in range(children[parent], children[parent + 1]):
            prefetch(entries, 2 * suffixes[min(node + 32, len(suffixes) - 1)])
            count, lower = int(entries[node, 1]), entries[suffixes[node], 1]
            own[node] = (count - discounts[min(count, 3)]) / total
            entries[node, 1] = own[node] + backoffs[parent] * lower
