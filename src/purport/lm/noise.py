"""Draws words from a Kneser-Ney model, and scores them, for a predictor to tell the true word from."""

import numpy as np

from ..numeric.arrays import Doubles, Floats, Ints
from ..numeric.kernels import kernel
from .ngrams import Ngrams, expect, find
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
    """Draw next words from the n-gram model, one for each uniform number in `chances`."""
    drawn = np.empty(chances.shape, np.int32)
    for t in range(len(chances)):
        for j in range(chances.shape[1]):
            chance, low, size = chances[t, j], 0, ngrams.levels[1]
            for k in range(len(contexts) - 1, -1, -1):
                if contexts[k, t] >= 0:
                    start, end = ngrams.children[contexts[k, t]], ngrams.children[contexts[k, t] + 1]
                    own = sums[end - 1] if end > start else 0.0
                    if chance < own:
                        low, size = start, end - start
                        break
                    chance = (chance - own) / (1 - own)
            while size > 1:
                half = size >> 1
                low += half * (sums[low + half - 1] <= chance)
                size -= half
            drawn[t, j] = max(ngrams.entries[low, 0], END)  # rounding may land on an empty node
    return drawn


@kernel
def score_candidates(ngrams: Ngrams, contexts: Ints, candidates: Ints) -> Floats:
    """Return the log probability of candidates[t] after contexts[:, t]."""
    entries, children = ngrams.entries, ngrams.children
    logprobs = np.zeros(candidates.shape, np.float32)
    for t in range(len(candidates)):
        ahead = min(t + 2, len(candidates) - 1)
        for j in range(candidates.shape[1]):
            for k in range(len(contexts)):
                expect(entries, children, max(contexts[k, ahead], 0), candidates[ahead, j])
            node = candidates[t, j]
            for k in range(len(contexts) - 1, -1, -1):
                if contexts[k, t] >= 0:
                    found = find(entries, children, contexts[k, t], candidates[t, j])
                    if found >= 0:
                        node = found
                        break
                    logprobs[t, j] += ngrams.backoffs[contexts[k, t]]
            logprobs[t, j] += entries[node, 1]
    return logprobs
