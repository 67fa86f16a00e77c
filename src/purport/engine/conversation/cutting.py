"""Chooses where a request falls into commands. Staying whole is one of the choices."""

from collections.abc import Iterator
from itertools import pairwise
from math import log
from typing import NamedTuple

import numpy as np

from ...numeric.arrays import Doubles
from ...text.links import PAUSE
from ...text.marks import CORRECTS, JOINS, cue_bit
from ..decoding.decoder import Decoder
from ..decoding.seams import CLOSES, OPENS, edge_shares
from ..frames import Frame
from ..model import Model
from ..nbest.class_ngram import score_sentences
from ..request import Request
from ..resolving.typed import has_value
from .words import Word, runs

# A way to cut scores the sum of these weights times the measures of its cuts and its parts.
WEIGHTS = {
    "joining word": -1.70,
    "pause": -2.22,
    "nothing between": -5.79,
    "opening after": 0.47,  # how many of the next word's uses begin an example
    "closing before": -0.23,
    "within a slot": -0.93,  # of the request as a whole
    "within a value": -1.08,  # that is listed or valid
    "log intents": -0.34,  # the more there are, the likelier any words fit one
    "meant": 0.68,  # from here on they measure a part
    "log confidence": -0.30,
    "confidence": 3.37,
    "wording": 0.23,
    "values": 0.23,
    "one word": -1.36,
}
_WEIGHTS, _OF_CUTS = np.array([*WEIGHTS.values()]), [*WEIGHTS].index("meant")
_REACH = 4  # cuts that a part may pass over
_CONDITION = cue_bit("condition")
_MOST_CUTS = 40


class Cut(NamedTuple):
    end: int  # of the words before it
    start: int  # of the words after it
    measures: list[float]


class Lattice(NamedTuple):
    cuts: list[Cut]  # the first and the last are the request's ends
    measures: dict[tuple[int, int], Doubles]  # of the part between two cuts, with the first of them

    def best(self) -> tuple[list[tuple[int, int]], float]:
        """Return the parts of the best way to cut, by their words, and its log odds against not cutting."""
        last = len(self.cuts) - 1
        ways: dict[int, tuple[float, list[int]]] = {0: (0.0, [0])}
        for (low, high), measures in self.measures.items():
            if low in ways and (low, high) != (0, last):
                way = ways[low][0] + measures @ _WEIGHTS, [*ways[low][1], high]
                ways[high] = max(ways.get(high, way), way)
        score, path = ways.get(last, (-np.inf, []))
        parts = [(self.cuts[low].start, self.cuts[high].end) for low, high in pairwise(path)]
        return parts, score - self.measures[0, last] @ _WEIGHTS


class Cutter:
    def __init__(self, model: Model, decoder: Decoder) -> None:
        self._ngram, self._language, self._decoder = model.class_ngram, model.core.language, decoder
        self._log_intents = log(model.core.habits.intents.max() + 1)

    def lattice(self, whole: Frame, words: list[Word], kept: set[int], request: Request) -> Lattice | None:
        """`kept` has the words before which there may be no cut."""
        inner = [cut for cut in self._cuts(whole, words) if cut.start not in kept][:_MOST_CUTS]
        if not inner:
            return None
        cuts = [Cut(0, 0, [0] * _OF_CUTS), *inner, Cut(len(words), len(words), [])]
        pairs = {(low, high) for high in range(len(cuts)) for low in range(max(high - 1 - _REACH, 0), high)}
        said = {
            (low, high): part
            for low, high in sorted({*pairs, (0, len(cuts) - 1)})
            if not all(word.is_idle for word in words[cuts[low].start : cuts[high].end])
            for part in [words[cuts[low].start : cuts[high].end]]
        }
        if len(said) < 3:
            return None
        texts = [whole.text[part[0].start : part[-1].end] for part in said.values()]
        frames = self._decoder.read(texts, [whole.context] * len(texts) if whole.context else None, request)
        sentences = [(frame.text, frame.slots) for frame in frames]
        unlisted = [0.0] * sum(len(frame.slots) for frame in frames)
        scores = score_sentences(self._ngram, sentences, unlisted, self._language).tolist()
        measures = {}
        for (pair, part), frame, (wording, values, _) in zip(said.items(), frames, scores, strict=True):
            meant, sure = log(frame.ranking[0].confidence + 0.01), log(frame.confidence + 0.01)
            own = meant, sure, frame.confidence, wording, values, sum(not word.is_idle for word in part) < 2
            measures[pair] = np.array([*cuts[pair[0]].measures, *own])
        return Lattice(cuts, measures)

    def _cuts(self, whole: Frame, words: list[Word]) -> Iterator[Cut]:
        opens, closes = edge_shares(self._ngram, np.array([word.key for word in words])).tolist()
        joined = {end: first for first, end in runs(word.link & JOINS for word in words)}
        valued = [slot for slot in whole.slots if has_value(slot)]
        cues = 0  # since the last joining word or pause: "I don't want you to" reaches over what follows
        for at, word in enumerate(words[1:], 1):
            end, before = joined.get(at, at), words[at - 1]
            cues = (cues | before.cues) & ~(_CONDITION * before.is_in(valued))  # that time is a value
            cues *= end == at and not word.link & PAUSE
            if cues or any(each.cues for each in words[end:at]):
                continue
            if not end or word.link & JOINS or (word.link | words[end - 1].link) & CORRECTS:
                continue
            kind = 0 if end < at else 1 if word.link & PAUSE else 2
            around = [s for s in whole.slots if s.start < words[end - 1].end and word.start < s.end]
            # Polite words may come before the opening.
            verb = next((later for later in range(at, len(words)) if not words[later].is_idle), at)
            opening, closing = max(opens[at], opens[verb]), closes[end - 1]
            listed = any(map(has_value, around))
            begins = opening > OPENS and not words[at - 1].is_idle
            ends = closing > CLOSES and not words[at - 1].is_in(whole.slots)
            if kind < 2 or (not listed and (begins or ends)):
                kinds = (kind == each for each in range(3))
                yield Cut(
                    end, at, [*kinds, opening**0.5, closing**0.5, bool(around), listed, self._log_intents]
                )
