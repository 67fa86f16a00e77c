"""Sums a tilted n-gram distribution over the whole vocabulary, which is most of what exact scoring costs."""

from typing import Any

import numpy as np

from ..numeric.arrays import Floats, Ints
from ..numeric.kernels import kernel, leaf
from .ngrams import Ngrams, extend_all

_LOG2_E, _LN2 = np.float32(np.log2(np.e)), np.float32(np.log(2))
_SERIES = tuple(np.float32(1 / factorial) for factorial in (720, 120, 24, 6, 2, 1, 1))
_REACH = 80  # of the exponents that a float32 holds


@leaf
def _exp(x: Any) -> Any:
    """Return e to the x, to six digits, in steps that the compiler can vectorize."""
    x = min(max(x, np.float32(-_REACH)), np.float32(_REACH))
    twos = np.floor(x * _LOG2_E + np.float32(0.5))
    rest, total = x - twos * _LN2, np.float32(0)
    for term in _SERIES:
        total = total * rest + term
    return total * np.int32((np.int32(twos) + 127) << 23).view(np.float32)


@kernel
def add_ngrams(scores: Floats, ngrams: Ngrams, nodes: Ints, power: float) -> Floats:
    """Add `power` times the n-gram's log probabilities after `nodes` to (places, words) scores.

    Each place is left off by a constant. Returns the log of each place's total.
    """
    size = scores.shape[1]
    unigrams, totals = np.empty(size + 1, np.float32), np.empty(len(scores), np.float32)
    for word in range(size):
        unigrams[word] = ngrams.entries[word, 1]
    logprobs = unigrams.copy()
    for t in range(len(scores)):
        row = scores[t]
        extend_all(ngrams, nodes[:-1], t, logprobs)
        total = np.float32(0)
        for word in range(size):
            row[word] += np.float32(power) * logprobs[word]
            logprobs[word] = unigrams[word]
            total += _exp(row[word])
        totals[t] = np.log(total)
        if abs(totals[t]) > _REACH / 2:  # as an ARPA file's back-off weight of -99 brings about
            highest, total = row.max(), np.float32(0)
            for word in range(size):
                total += _exp(row[word] - highest)
            totals[t] = highest + np.log(total)
    return totals
