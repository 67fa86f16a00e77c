"""Draws words from a Kneser-Ney model, for a predictor to tell the true word from."""

import numpy as np

from ..numeric.arrays import Doubles, Floats, Ints
from ..numeric.kernels import kernel
from ..numeric.lanes import prefetch
from .ngrams import Ngrams
from .vocabulary import END


@kernel
def running_sums(ngrams: Ngrams, own: Floats) -> Floats:
    """Sum each context's own masses in turn. Unigrams sum their whole probabilities."""
    sums = np.empty(len(own), np.float32)
    total = 0.0
    for word in range(ngrams.levels[1]):
        total += np.exp(ngrams.entries[word, 1])
        sums[word] = total
    for parent in range(len(ngrams.children) - 1):
        total = 0.0
        for node in range(ngrams.children[parent], ngrams.children[parent + 1]):
            total += own[node]
            sums[node] = total
    return sums


@kernel
def draw_words(ngrams: Ngrams, sums: Floats, contexts: Ints, chances: Doubles) -> Ints:
    """Draw next words from the n-gram model, one for each uniform number in `chances`.

    The binary searches take their steps in turns, so that many wait for memory at once.
    """
    places, draws = chances.shape
    children, ranges = ngrams.children, np.zeros((len(contexts), places, 2), np.int32)
    for k in range(len(contexts)):
        for t in range(places):
            if contexts[k, t] >= 0:
                ranges[k, t, 0], ranges[k, t, 1] = children[contexts[k, t]], children[contexts[k, t] + 1]
                prefetch(sums, ranges[k, t, 1] - 1)
    lows, sizes = np.zeros(chances.size, np.int32), np.empty(chances.size, np.int32)
    sought, unfinished = np.empty(chances.size, np.float32), np.empty(chances.size, np.int32)
    for t in range(places):
        for j in range(draws):
            at, chance = t * draws + j, chances[t, j]
            sizes[at] = ngrams.levels[1]
            for k in range(len(contexts) - 1, -1, -1):
                start, end = ranges[k, t, 0], ranges[k, t, 1]
                own = sums[end - 1] if end > start else 0.0
                if chance < own:
                    lows[at], sizes[at] = start, end - start
                    break
                chance = (chance - own) / (1 - own)
            sought[at], unfinished[at] = chance, at
    waiting = chances.size
    while waiting:
        turns, waiting = waiting, 0
        for turn in range(turns):
            at = unfinished[waiting] = unfinished[turn]
            half = sizes[at] >> 1
            lows[at] += half * (sums[max(lows[at] + half - 1, 0)] <= sought[at])
            sizes[at] -= half
            prefetch(sums, lows[at] + (sizes[at] >> 1) - 1)
            waiting += sizes[at] > 1
    for at in range(len(lows)):
        lows[at] = max(ngrams.entries[lows[at], 0], END)  # rounding may land on an empty node
    return lows.reshape(places, draws)
