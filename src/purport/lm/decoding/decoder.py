"""Turns a recognizer's frames into sentences, by a language model."""

from math import isfinite
from typing import Any

import numpy as np
from msgspec import Struct

from ...ctc.alphabet import Labels, joined, read_alphabet, read_frames
from ...errors import RequestError
from ..history import History
from ..ngrams import Ngrams
from ..semantics import Semantics
from ..vocabulary import Vocabulary
from .fusion import expecting, search_with
from .layout import Settings
from .search import Search, lexicon_of, word_of

MAX_WIDTH = 1_000
_ROOM_FOR_VARIANTS = 3  # times the width, as they would crowd out the hypotheses that differ later on


class Word(Struct, frozen=True, gc=False):
    """A word, heard from frame `start` up to `end`."""

    text: str
    start: int
    end: int


class Transcript(Struct, frozen=True):
    """What may have been said. Scores are natural logs."""

    text: str
    score: float
    acoustic: float  # the recognizer's part of the score
    words: list[Word]


class Decoder:
    def __init__(self, vocabulary: Vocabulary, ngrams: Ngrams, semantics: Semantics | None) -> None:
        self._vocabulary, self._ngrams, self._semantics = vocabulary, ngrams, semantics
        self._lexicon = lexicon_of(vocabulary.words, ngrams, np.exp(ngrams.unigrams, dtype=np.float64))

    def decode(
        self, logprobs: Any, labels: Labels, history: History, count: int, settings: Settings
    ) -> list[Transcript]:
        settings, frames = _checked(settings, count), read_frames(logprobs)
        alphabet = read_alphabet(labels, frames.shape[1], by_character=self._vocabulary.normalizer.characters)
        semantics = self._semantics if settings.semantic else None
        search = Search(
            expecting(self._lexicon, history) if semantics else self._lexicon,
            alphabet,
            settings if semantics else settings._replace(semantic=0.0),
            frames,
            variants=count,
            recent=history.recent[-self._ngrams.order :].tolist(),
        )
        if semantics:
            search_with(search, self._ngrams, semantics, history, settings.semantic)
        else:
            search.advance()
        transcripts, known = [], self._vocabulary.words
        for score, heard, pieces in search.paths(count):
            words = [Word(word_of(piece, known), piece.start, piece.end) for piece in pieces]
            transcripts.append(Transcript(joined([word.text for word in words]), score, heard, words))
        return transcripts


def _checked(settings: Settings, count: int) -> Settings:
    *numbers, width = settings
    if not all(map(isfinite, numbers)) or min(settings.ngram, settings.beam, settings.label_beam) < 0:
        raise RequestError("Settings must be finite, and the beams and `ngram` not negative.", "settings")
    if not 1 <= count <= MAX_WIDTH or not 1 <= width <= MAX_WIDTH:
        raise RequestError(f"The count and the width must be from 1 to {MAX_WIDTH:,}.", "settings")
    return Settings._make([*map(float, numbers), max(int(width) * min(count, _ROOM_FOR_VARIANTS), count)])
