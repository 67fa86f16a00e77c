"""What a model remembers of a document: its latest words, and sums of word vectors that fade with time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs, frozen
from ..numeric.kernels import kernel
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
        if len(faded):
            added = stream[len(history.recent) - 1 : -1]
            for start in range(0, len(added), WINDOW):
                words = added[start : start + WINDOW]
                faded = frozen(_fade(self, faded, words, np.arange(len(words)))[2])
        return History(_remembered(stream), faded)


NO_FADING = Fading.of(np.zeros((0, 0), np.float32), [])


class Piece(NamedTuple):
    """Places at which a word is predicted: one after each word of stream[first:].

    A word's depth is how many words lie between stream[:first] and it. In running text, depths count up
    from 0. One that falls goes back, to follow another hypothesis from there.
    """

    stream: Ints
    first: int
    depths: Longs
    nodes: Ints  # (order, places) the n-grams that end at each place
    states: Floats  # the fading sums at each place
    scales: Floats  # (places, bands) the factors that those were scaled by
    faded: Floats  # the last place's sums, unscaled

    @staticmethod
    def branching(fading: Fading, history: History, words: Ints, depths: Longs, nodes: Ints) -> "Piece":
        """Return the places after `words`, in which the history's own last word has depth 0."""
        stream, first = frozen(np.concatenate([history.recent[:-1], words])), len(history.recent) - 1
        states, scales, faded = _fade(fading, history.faded, stream[first:], depths)
        return Piece(stream, first, depths, nodes, states, scales, frozen(faded))

    @staticmethod
    def running(fading: Fading, ngrams: Ngrams, history: History, ids: Ints) -> "Piece":
        """Return the places after the history and after each of the words that follow it."""
        stream, places = frozen(np.concatenate([history.recent[-ngrams.order :], ids])), len(ids) + 1
        nodes = match(ngrams, stream)[1][:, -places:].copy()
        return Piece.branching(fading, history, stream[-places:], np.arange(places), nodes)


def cut_up(fading: Fading, ngrams: Ngrams, document: Ints, length: int) -> Iterator[tuple[Piece, Ints]]:
    """Yield a document's places in pieces of at most `length`, each with the words that come there."""
    history, done = fading.start(), 0
    while done < len(document):
        targets = document[done : done + min(length, WINDOW - len(history.recent))]
        piece = Piece.running(fading, ngrams, history, targets[:-1])
        yield piece, targets
        history = History(_remembered(np.concatenate([history.recent, targets])), piece.faded)
        done += len(targets)


def _remembered(stream: Ints) -> Ints:
    half = WINDOW // 2
    return stream if len(stream) < WINDOW else frozen(stream[-half - len(stream) % half :].copy())


@kernel
def _fade(fading: Fading, faded: Floats, ids: Ints, depths: Longs) -> tuple[Floats, Floats, Floats]:
    """Add the words in turn. Return the sums after each, the factors they were scaled by, and the last sums.

    A sum is scaled by 1 / sqrt(1 + its squared length), so it tends to length one as evidence gathers.
    """
    states = np.empty((len(ids), len(faded)), np.float32)
    scales = np.empty((len(ids), len(fading.rates)), np.float32)
    sums = np.empty((depths.max() + 2, len(faded)), np.float32)  # before a word of each depth
    for j in range(len(faded)):
        sums[0, j] = faded[j]
    for t in range(len(ids)):
        at = 0
        for band in range(len(fading.rates)):
            column, width, rate = fading.bands[band, 0], fading.bands[band, 1], fading.rates[band]
            vector, state = fading.vectors[ids[t], column:], states[t, at:]
            before, total = sums[depths[t], at:], sums[depths[t] + 1, at:]
            squares = np.float32(1)
            for j in range(width):
                total[j] = before[j] * rate + vector[j] + np.float32(1e-12)  # subnormal numbers are slow
                squares += total[j] * total[j]
            scale = scales[t, band] = np.float32(1) / np.sqrt(squares)
            for j in range(width):
                state[j] = total[j] * scale
            at += width
    return states, scales, sums[depths[-1] + 1].copy()
