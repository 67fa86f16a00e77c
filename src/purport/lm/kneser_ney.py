"""Estimates interpolated modified Kneser-Ney (Chen and Goodman, "An Empirical Study of Smoothing
Techniques for Language Modeling")."""

import numpy as np

from ..arrays import Floats, Ints, frozen, offsets_of
from ..errors import DataError
from ..kernels import kernel
from .ngrams import EMPTY, MAX_NODES, Ngrams, claim, find, room_for
from .prefetch import prefetch
from .vocabulary import END


def estimate(ids: Ints, vocabulary_size: int, order: int) -> tuple[Ngrams, Floats]:
    """Return the model of a stream, and each node's own mass: its probability less what lower orders lend."""
    sizes, words, counts, children = _count(ids, vocabulary_size, order)
    levels = offsets_of(sizes)
    suffixes = np.zeros(len(words), np.int32)
    _count_continuations(words, children, suffixes, counts)

    own = np.empty(len(words), np.float32)
    entries = np.empty((len(words), 2), np.float32)
    entries[:, 0], probabilities = words, entries[:, 1]
    del words
    backoffs = np.ones(len(children) - 1, np.float32)
    seen = counts[:vocabulary_size]
    own[:vocabulary_size] = (seen - _discounts(seen)[np.minimum(seen, 3)]) / seen.sum()
    probabilities[:vocabulary_size] = own[:vocabulary_size] + (1 - own[:vocabulary_size].sum()) / len(seen)
    for low, high, end in zip(levels, levels[1:], levels[2:], strict=False):
        discounts = _discounts(counts[high:end])
        _interpolate(low, high, children, counts, discounts, suffixes, own, probabilities, backoffs)
    np.log(probabilities, out=probabilities)
    return frozen((Ngrams(levels, entries, np.log(backoffs), children), own))


def _count(ids: Ints, vocabulary_size: int, order: int) -> tuple[list[int], Ints, Ints, Ints]:
    """Build the trie by a radix sort of the stream's places, a word deeper for each order."""
    places = np.arange(len(ids), dtype=np.int32)  # where the next word of each occurrence is
    sorted_places = np.empty_like(places)
    words: list[Ints] = []
    counts: list[Ints] = []
    children: list[Ints] = []
    groups = np.array([len(ids) - 1], np.int32)
    total = 0
    for level in range(order):
        room = len(ids) * 3 // 2 + vocabulary_size  # pages that stay untouched cost nothing
        found, times, open_times = (np.empty(room, np.int32) for _ in range(3))
        firsts = np.empty(len(groups), np.int32)
        tally = np.zeros(vocabulary_size, np.int32)
        size = _deepen(
            ids,
            places,
            groups,
            level,
            level + 1 < order,
            tally,
            found,
            times,
            open_times,
            firsts,
            sorted_places,
        )
        if total + size > MAX_NODES:
            raise DataError("The corpus has more n-grams than a model can hold. Lower the order.")
        if level:
            children.append(firsts + total)
        words.append(found[:size])
        counts.append(times[:size])
        groups, places, sorted_places, total = open_times[:size], sorted_places, places, total + size
    del places, sorted_places, groups, open_times
    children.append(np.array([total], np.int32))
    return [*map(len, words)], np.concatenate(words), np.concatenate(counts), np.concatenate(children)


@kernel
def _deepen(
    ids: Ints,
    places: Ints,
    groups: Ints,
    level: int,
    more: bool,
    tally: Ints,
    words: Ints,
    counts: Ints,
    next_groups: Ints,
    firsts: Ints,
    next_places: Ints,
) -> int:
    """Split each node's group of places by the word that stands there. Return the number of new nodes."""
    size = start = filled = 0
    following, distinct = np.empty(groups.max(), np.int32), np.empty(len(tally), np.int32)
    for parent in range(len(groups)):
        group = places[start : start + groups[parent]]
        for member in range(len(group)):
            prefetch(ids, places[min(start + member + 32, len(places) - 1)])
            following[member] = ids[group[member]]
        start += len(group)
        kinds = 0
        for word in following[: len(group)]:
            if not tally[word]:
                distinct[kinds] = word
                kinds += 1
            tally[word] += 1
        first = firsts[parent] = size
        size += room_for(kinds) if level else len(tally)
        for node in range(first, size):
            words[node] = EMPTY if level else node  # every word has a unigram, seen or not
        for kind in range(kinds if level else 0):
            claim(words, first, size, distinct[kind])
        for node in range(first, size):
            word = words[node]
            counts[node] = tally[word] if word != EMPTY else 0
            if more:
                next_groups[node] = 0 if level and word == END else counts[node]
                if word != EMPTY:
                    tally[word] = filled
                    filled += next_groups[node]
        for member in range(len(group) if more else 0):
            word = following[member]
            if word != END or not level:
                prefetch(next_places, tally[word] + 16)
                next_places[tally[word]] = group[member] + 1
                tally[word] += 1
        for kind in range(kinds):
            tally[distinct[kind]] = 0
    return size


@kernel
def _count_continuations(words: Ints, children: Ints, suffixes: Ints, counts: Ints) -> None:
    """Link each n-gram to itself less its first word, and count such links in place of occurrences.

    Nothing links to the highest order or to an n-gram that opens a sentence, so these keep their counts.
    """
    for parent in range(len(children) - 1):
        for node in range(children[parent], children[parent + 1]):
            word = words[node]
            if word != EMPTY:
                suffixes[node] = (
                    word if parent < children[0] else find(words, children, suffixes[parent], word)
                )
    linked = np.zeros(len(children), np.int32)
    for node in range(children[0], len(words)):
        linked[suffixes[node]] += words[node] != EMPTY
    for node in range(len(children) - 1):
        if linked[node]:
            counts[node] = linked[node]


def _discounts(counts: Ints) -> Floats:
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
    children: Ints,
    counts: Ints,
    discounts: Floats,
    suffixes: Ints,
    own: Floats,
    probabilities: Floats,
    backoffs: Floats,
) -> None:
    for parent in range(low, high):
        total = taken = 0.0
        for node in range(children[parent], children[parent + 1]):
            total += counts[node]
            taken += discounts[min(counts[node], 3)]
        if total:
            backoffs[parent] = taken / total
        for node in range(children[parent], children[parent + 1]):
            prefetch(probabilities, suffixes[min(node + 32, len(suffixes) - 1)])
            own[node] = (counts[node] - discounts[min(counts[node], 3)]) / total
            probabilities[node] = own[node] + backoffs[parent] * probabilities[suffixes[node]]
