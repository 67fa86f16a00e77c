"""Chooses where a request falls into commands. Staying whole is one of the choices.

A way to cut scores the worth of its gaps and the readings of its parts. A part is read only if a way with it
could win, so the work grows with the number of commands, and a single command seldom has any part read.
"""

from collections.abc import Collection
from itertools import pairwise
from math import inf, log
from operator import mul
from typing import NamedTuple

import numpy as np

from ...numeric.arrays import Floats, Longs
from ...text.strings import pack
from ..decoding.layout import SPAN_WIDTH
from ..frames import Frame
from ..nbest.class_ngram import class_key
from ..parser import Parser
from ..request import Request
from .collage import Part, Reader, placed
from .gaps import WORTH, Measure, find_gaps
from .weights import GAPS, PARTS
from .words import Word, as_words, word_rows

_CEILING = PARTS["part"] + PARTS["confidence"]  # the score of a sure reading
_NEAR = 1.0  # log odds by which a cut may lose, and yet cast doubt on the whole
_IDLE_PART = -1e3
_REACH = 4  # gaps that a part may pass over
_MOST_GAPS = 40

Bounds = tuple[int, int]  # of a part, as its first word and its end


class Gap(NamedTuple):
    worth: float
    end: int  # of the words before it
    start: int  # of the words after it


class Way(NamedTuple):
    parts: list[Bounds]
    odds: float  # against not cutting, as a log


def measures(frame: Frame) -> tuple[float, ...]:
    return 1, log(frame.ranking[0].confidence + 0.01), frame.confidence


def score(frame: Frame) -> float:
    return sum(map(mul, PARTS.values(), measures(frame)))  # type: ignore[no-any-return]


class Lattice:
    """The parts of one request, each read when it is first needed."""

    def __init__(self, reader: Reader, words: list[Word], whole: Frame, gaps: list[Gap]) -> None:
        self.reader, self.words, self.gaps, self._uncut = reader, words, gaps, score(whole)
        self._read: dict[Bounds, Frame] = {}
        self._scores: dict[Bounds, float] = {}  # of the first readings
        self._parts: dict[Bounds, Part] = {}

    def best(self, kept: Collection[int] = ()) -> Way:
        """`kept` has the words before which no cut may come."""
        size, scores = len(self.words), self._scores
        gaps = [Gap(0, 0, 0), *(gap for gap in self.gaps if gap.start not in kept), Gap(0, size, size)]
        if (last := len(gaps) - 1) == 1:
            return Way([], -inf)
        shortest, pairs = [(one.start, other.end) for one, other in pairwise(gaps)], []
        self._skim(shortest)
        for low in range(last):
            within = scores[shortest[low]]
            pairs.append((low, low + 1))
            for high in range(low + 2, min(low + _REACH + 1, last - (low == 0)) + 1):
                within += gaps[high - 1].worth + scores[shortest[high - 1]]
                if within < _CEILING:
                    pairs.append((low, high))
        self._skim([(gaps[low].start, gaps[high].end) for low, high in pairs])

        ways = [Way([], -self._uncut), *[Way([], -inf)] * last]
        for low, high in pairs:
            bounds = gaps[low].start, gaps[high].end
            if (odds := ways[low].odds + gaps[low].worth + scores[bounds]) > ways[high].odds:
                ways[high] = Way([*ways[low].parts, bounds], odds)
        return ways[last]

    def parts(self, way: Way) -> list[Part]:
        """Return the parts with their finished readings."""
        new = [bounds for bounds in way.parts if bounds not in self._parts]
        frames = self.reader.parser.finish([self._read[bounds] for bounds in new], self.reader.request)
        for (first, end), frame in zip(new, frames, strict=True):
            words = self.words[first:end]
            piece = self.reader.piece(words[0].start, words[-1].end)
            self._parts[first, end] = Part(words, placed(frame, [piece]))
        return [self._parts[bounds] for bounds in way.parts]

    def odds_as_read(self, way: Way, whole: Frame, parts: list[Frame]) -> float:
        """Return a way's log odds with these readings in place of the first ones."""
        gain = sum(map(score, parts)) - sum(self._scores[bounds] for bounds in way.parts)
        return way.odds + gain - score(whole) + self._uncut

    def _skim(self, parts: list[Bounds]) -> None:
        if new := [bounds for bounds in parts if bounds not in self._read]:
            parser, text, context, request = self.reader
            texts = [text[self.words[first].start : self.words[end - 1].end] for first, end in new]
            frames = parser.decoder.read(texts, [context] * len(new) if context else None, request)
            for (first, end), frame in zip(new, frames, strict=True):
                idle = all(word.is_idle for word in self.words[first:end])
                self._read[first, end], self._scores[first, end] = frame, _IDLE_PART if idle else score(frame)


class Cutter:
    def __init__(self, parser: Parser) -> None:
        classes = np.array([class_key(slot.key) for slot in parser.model.slots], np.int64)
        self._parser = parser
        self._cutting = classes, np.array([GAPS[each.name.lower()] for each in Measure], np.float32)

    def gaps(self, whole: Frame) -> tuple[Longs, Floats]:
        """Return the rows of the words, and of the gaps between them."""
        boxed = self._parser.decoder.boxed
        words = word_rows(boxed, pack([whole.text]))
        spans = np.array(whole.spans, np.int64).reshape(-1, SPAN_WIDTH)
        return words, find_gaps(boxed, words, spans, whole.number, self._cutting)

    def lattice(self, whole: Frame, request: Request) -> Lattice | None:
        """Return nothing if no cut could win, however sure its two parts were."""
        (words, found), least = self.gaps(whole), score(whole) - 2 * _CEILING - _NEAR
        rows = found[:, WORTH:].tolist()
        if not (gaps := [Gap(worth, int(end), int(start)) for worth, end, start in rows if worth > least]):
            return None
        if len(gaps) > _MOST_GAPS:
            gaps = sorted(sorted(gaps)[-_MOST_GAPS:], key=lambda gap: gap.start)
        return Lattice(Reader(self._parser, whole.text, whole.context, request), as_words(words), whole, gaps)
