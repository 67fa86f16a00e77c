"""Scores a few candidate words at each place, where the whole vocabulary would cost too much."""

import numpy as np

from ..numeric.arrays import Floats, Ints, frozen
from ..numeric.kernels import kernel
from ..numeric.lanes import WIDTH, add_product, load, prefetch, splat, total_of
from .ngrams import Ngrams, expect, extend


def compare(queries: Floats, words: Floats, candidates: Ints) -> Floats:
    """Return each candidate's vector times the query of its place. Their width is a multiple of WIDTH."""
    return _compare(queries, frozen(words[:]), candidates)


@kernel
def _compare(queries: Floats, words: Floats, candidates: Ints) -> Floats:
    products, width = np.empty(candidates.shape, np.float32), queries.shape[1]
    for t in range(len(candidates)):
        for k in range(candidates.shape[1]):
            total, ahead = splat(np.float32(0)), candidates[min(t + 1, len(candidates) - 1), k]
            for j in range(0, width, WIDTH):
                prefetch(words, ahead * width + j)
                total = add_product(
                    total, load(queries, t * width + j), load(words, candidates[t, k] * width + j)
                )
            products[t, k] = total_of(total)
    return products


@kernel
def score_candidates(ngrams: Ngrams, contexts: Ints, candidates: Ints) -> Floats:
    """Return the log probability of candidates[t] after contexts[:, t]."""
    entries, children = ngrams.entries, ngrams.children
    logprobs = np.empty(candidates.shape, np.float32)
    for t in range(len(candidates)):
        ahead = min(t + 2, len(candidates) - 1)
        for j in range(candidates.shape[1]):
            logprob = entries[candidates[t, j], 1]
            for k in range(len(contexts)):
                expect(entries, children, max(contexts[k, ahead], 0), candidates[ahead, j])
                logprob = extend(ngrams, contexts[k, t], candidates[t, j], logprob)[1]
            logprobs[t, j] = logprob
    return logprobs
