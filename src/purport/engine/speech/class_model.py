"""The project's class language model, ready to search with."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log
from pathlib import Path

import numpy as np

from ...catalog.sounds.rules import say
from ...lm.decoding.layout import SECTION, VOCABULARY, Settings
from ...lm.decoding.search import lexicon_of
from ...lm.exchange import from_arpa
from ...lm.ngrams import match
from ...lm.vocabulary import END, UNKNOWN
from ...numeric.arrays import Bytes, frozen
from ..model import Model
from .lexicons import bare_letters
from .wordings import (
    LEAST_COMMON,
    background_of,
    class_of,
    class_sentences,
    estimate,
    likely_words,
    weighted_counts,
    words_in,
)

SETTINGS = Settings(
    ngram=0.8, semantic=0.0, word=2.0, unknown=0.0, letter=-2.0, beam=14.0, label_beam=12.0, width=24
)
# Without the project, a name that nobody lists should keep the letters that were heard.
PLAIN = Settings(
    ngram=0.5, semantic=0.0, word=1.0, unknown=-0.5, letter=-0.8, beam=8.0, label_beam=8.0, width=8
)
_UNLISTED = log(0.3)


class ClassModel:
    """`neutral` knows only the language's words. `free` has the wordings, with any words in each slot."""

    def __init__(self, model: Model) -> None:
        counts = weighted_counts(Counter(class_sentences(model)))
        for word in likely_words(model):
            counts[word,] += 1
        classes = [class_of(slot.key) for slot in model.slots]
        own = [*classes, *(ngram[0] for ngram in counts if len(ngram) == 1)]
        background = dict.fromkeys(own, LEAST_COMMON) | background_of(model.language)
        self.words, ngrams = from_arpa(estimate(counts, background), Path())
        self._ids = {word: number for number, word in enumerate(self.words)}
        self.tokens = [self._ids[name] for name in classes]
        self._logs = np.log([background[word] for word in self.words])
        spelled = ["" if word.startswith("<") else word for word in self.words]
        self.neutral = lexicon_of(spelled, from_arpa(estimate({}, background), Path())[1], np.exp(self._logs))
        anything = [(token, VOCABULARY, 0, len(self.words), _UNLISTED) for token in self.tokens]
        sections = frozen(np.array([*self.neutral.sections.tolist(), *anything], SECTION))
        self.free = lexicon_of(spelled, ngrams, np.exp(ngrams.unigrams))._replace(sections=sections)
        self._code, self._language, self._sounds = model.language, model.core.language, model.index.sounds
        self.labels_in_names = lru_cache(4)(self._labels_in_names)

    def said(self, texts: Iterable[str]) -> Bytes:
        """Return the texts in the letters by which catalogs are searched, each followed by a zero."""
        return frozen(bare_letters(say(texts, self._language, self._sounds)[0]))

    def _labels_in_names(self, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self.said(texts).tobytes().decode().split("\0")[:-1])

    def spoken(self, parts: Iterable[str]) -> list[str]:
        """Return the words of a sentence whose parts may be names as they are listed."""
        return [
            word for part in parts for word in ([part] if part in self._ids else words_in(part, self._code))
        ]

    def background(self, words: Sequence[str]) -> float:
        """Score words by the language alone."""
        total = SETTINGS.word * len(words)
        for word in words:
            total += SETTINGS.ngram * self._logs.item(number := self._ids.get(word, UNKNOWN))
            total += (SETTINGS.unknown + SETTINGS.letter * len(word.encode())) * (number == UNKNOWN)
        return total

    def wording(self, parts: Sequence[str | int]) -> float:
        """Return how much likelier the project makes a sentence of words and slot numbers."""
        ids = [self.tokens[part] if isinstance(part, int) else self._ids.get(part, UNKNOWN) for part in parts]
        logprob = match(self.free.ngrams, frozen(np.array([END, *ids, END], np.int32)))[0][1:].sum()
        usual = sum(self._logs.item(n) for n, part in zip(ids, parts, strict=True) if isinstance(part, str))
        return SETTINGS.ngram * float(logprob - usual)
