"""What a model remembers of a document: its latest words, and sums of word vectors that fade with time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, frozen
from ..kernels import kernel
from .ngrams import Ngrams, match
from .vocabulary import END

WINDOW = 2048  # once a history holds this many words, it keeps the later half


class History(NamedTuple):
    """A place in a document. It never changes, so threads and hypotheses can share one."""

    recent: Ints
    faded: Floats  # the sums of `Fading`, over all but the last word


class Fading(NamedTuple):
    """Each band sums some columns of the words' vectors, and shrinks the sum by its rate at every word."""

    vectors: Floats  # (words, columns)
    bands: Ints  # (bands, 2) first column, width
    rates: Floats

    @staticmethod
    def of(vectors: Floats, bands: list[tuple[int, int, float]]) -> "Fading":
        columns = np.array([band[:2] for band in bands], np.int32).reshape(-1, 2)
        rates = np.array([band[2] for band in bands], np.float32)
        return frozen(Fading(np.ascontiguousarray(vectors, np.float32)[:], columns, rates))

    def start(self) -> History:
        return frozen(History(np.array([END], np.int32), np.zeros(self.bands[:, 1].sum(), np.float32)))

    def advance(self, history: History, ids: Ints) -> History:
        stream = frozen(np.concatenate([history.recent, ids]))
        faded = history.faded
        for start in range(len(history.recent) - 1, len(stream) - 1, WINDOW) if len(faded) else ():
            faded = frozen(fade(self, faded, stream[start : min(start + WINDOW, len(stream) - 1)])[2])
        return History(_remembered(stream), faded)


NO_FADING = Fading.of(np.zeros((0, 0), np.float32), [])


class Piece(NamedTuple):
    """A run of places in a document: one after each word of stream[first:]."""

    stream: Ints
    first: int
    states: Floats  # the fading sums at each place
    nodes: Ints  # (order, places) the n-grams that end there

    @staticmethod
    def of(ngrams: Ngrams, stream: Ints, first: int, states: Floats) -> "Piece":
        nodes = match(ngrams, stream[max(first + 1 - ngrams.order, 0) :], ngrams.order)[1]
        return Piece(stream, first, states, nodes[:, first - len(stream) :].copy())


def cut_up(document: Ints, length: int) -> Iterator[tuple[Ints, int, Ints]]:
    """Yield (stream, first, targets), where targets[i] follows the history stream[: first + i + 1]."""
    recent = np.array([END], np.int32)
    done = 0
    while done < len(document):
        targets = document[done : done + min(length, WINDOW - len(recent))]
        stream = frozen(np.concatenate([recent, targets]))
        yield stream[:-1], len(recent) - 1, targets
        recent, done = _remembered(stream), done + len(targets)


def _remembered(stream: Ints) -> Ints:
    half = WINDOW // 2
    return stream if len(stream) < WINDOW else frozen(stream[-half - len(stream) % half :].copy())


@kernel
def fade(fading: Fading, faded: Floats, ids: Ints) -> tuple[Floats, Floats, Floats]:
    """Add the words in turn. Return the sums after each, the factors they were scaled by, and the last sums.

    A sum is scaled by 1 / sqrt(1 + its squared length), so it tends to length one as evidence gathers.
    """
    states = np.empty((len(ids), len(faded)), np.float32)
    scales = np.empty((len(ids), len(fading.rates)), np.float32)
    sums = faded.copy()
    for t in range(len(ids)):
        at = 0
        for band in range(len(fading.rates)):
            column, width, rate = fading.bands[band, 0], fading.bands[band, 1], fading.rates[band]
            vector, total, state = fading.vectors[ids[t], column:], sums[at:], states[t, at:]
            squares = np.float32(1)
            for j in range(width):
                total[j] = total[j] * rate + vector[j] + np.float32(1e-12)  # subnormal numbers are slow
                squares += total[j] * total[j]
            scale = scales[t, band] = np.float32(1) / np.sqrt(squares)
            for j in range(width):
                state[j] = total[j] * scale
            at += width
    return states, scales, sums
