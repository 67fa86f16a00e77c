"""Measures sentences that each follow one history. A beginning that neighbours share is scored once."""

import numpy as np

from ..numeric.arrays import Doubles, Floats, Ints, Longs, frozen
from ..numeric.kernels import kernel
from .history import History, Piece
from .ngrams import Ngrams, match
from .semantics import Semantics
from .vocabulary import END, UNKNOWN

MEASURES = ("ngram", "semantic", "unigram", "words", "unknown")


def measure(ngrams: Ngrams, semantics: Semantics | None, history: History, ids: Ints, count: int) -> Doubles:
    """Return a row of MEASURES for each of the `count` sentences of a stream."""
    stream, places, depths, branches = _branch(ids, count, history.recent[-ngrams.order :], ngrams.order)
    logprobs, nodes = match(ngrams, frozen(stream))
    logprobs = logprobs[places]
    if semantics:
        part, before = semantics.part, places - 1
        piece = Piece.branching(part.fading, history, stream[before], depths, nodes.take(before, axis=1))
        tilts = part.tilt_along(semantics.weights, ngrams, piece, stream[places], logprobs)
    else:
        tilts = np.zeros(len(places), np.float32)
    rows = np.zeros((count, len(MEASURES)))
    _add_up(ids, branches, logprobs, tilts, ngrams.entries, rows)
    return rows


@kernel
def _branch(ids: Ints, sentences: int, context: Ints, order: int) -> tuple[Ints, Longs, Longs, Longs]:
    """Find the branches: the words at which a sentence has left the one before it.

    Returns a stream of them, with `order` words before each run; each branch's place there, and depth in its
    sentence; and the branch that scores each word of `ids`.
    """
    stream = np.empty(len(ids) + sentences * order, np.int32)
    places, depths = np.empty(len(ids), np.int64), np.empty(len(ids), np.int64)
    branches = np.empty(len(ids), np.int64)
    size = count = start = length = 0  # `length` is that of the sentence before
    shared = False
    for t in range(1, len(ids)):
        if ids[t - 1] == END:
            start, length, shared = t, t - start, t > 1
        if shared and ids[t] == ids[t - length]:
            branches[t] = branches[t - length]
            continue
        if shared or t == start:
            for before in range(max(t - order, start - len(context)), t):
                stream[size] = ids[before] if before >= start else context[before - start]
                size += 1
        branches[t], places[count], depths[count], stream[size] = count, size, t - start, ids[t]
        shared, count, size = False, count + 1, size + 1
    return stream[:size], places[:count], depths[:count], branches


@kernel
def _add_up(
    ids: Ints, branches: Longs, logprobs: Floats, tilts: Floats, entries: Floats, rows: Doubles
) -> None:
    row = 0
    for t in range(1, len(ids)):
        rows[row, 0] += logprobs[branches[t]]
        rows[row, 1] += tilts[branches[t]]
        rows[row, 2] += entries[ids[t], 1]
        rows[row, 3] += ids[t] != END
        rows[row, 4] += ids[t] == UNKNOWN
        row += ids[t] == END
