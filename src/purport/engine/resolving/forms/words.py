"""A request's words, with what its first reading made of each."""

from typing import NamedTuple
from unicodedata import combining, normalize

import numpy as np

from ....numeric.arrays import Bytes, Doubles, Longs
from ....numeric.kernels import kernel
from ....text.characters import LETTER
from ....text.hashing import find
from ....text.lexicon import gloss
from ....text.tokens import KIND, START, STOP, WORD, tokenize
from ...decoding.layout import Boxed
from ..survey import FROM, HOLDS_NAMES, RESOLVED, SHARE, SURE, TO, Survey
from .respelling import Change

FUNCTION_WORD = 60  # ten times the Zipf frequency from which a word is no noun
BEGINS, ENDS, MAY_CHANGE, NOUN, STRANGE, PLACE, LOOSE = range(7)  # columns of a word in a kernel


class Word(NamedTuple):
    start: int
    heard: str
    lower: str
    may_change: bool
    noun: bool  # as far as can be told: it is neither very common nor in one of the language's phrases
    strange: bool  # the examples never have it outside a slot
    slot: int  # the place among the reading's slots of the one that has it, or -1
    loose: bool  # the reading does not account for it

    @property
    def end(self) -> int:
        return self.start + len(self.heard)

    def offset(self, letters: int) -> int:
        """Return where so many letters of `lower` end in the request, whose accents may stand apart."""
        starts = [at for at, letter in enumerate(self.heard) if not combining(letter)]
        return self.start + starts[letters] if letters < len(starts) else self.end

    def change(self, first: int, end: int, form: str) -> Change:
        """Put a form in place of some letters, with the capital that they had."""
        start = self.offset(first)
        capital = self.heard[start - self.start :][:1].isupper()
        return Change(start, self.offset(end), form.capitalize() if capital else form)


def words_of(surveyed: Survey, model: Boxed) -> list[Word]:
    text, words = surveyed.frame.text, []
    for start, end, *described in token_rows(model, surveyed.data, surveyed.spans).tolist():
        heard = text[start:end]
        words.append(Word(start, heard, normalize("NFC", heard).lower(), *described))
    return words


@kernel
def token_rows(model: Boxed, data: Bytes, spans: Doubles) -> Longs:
    core = model.content[0]
    tokens, frequencies = tokenize(data, core.language.characters), core.language.frequencies
    marks, words = (
        gloss(tokens, core.lexicon, frequencies).marks,
        np.empty((len(tokens.rows), LOOSE + 1), np.int64),
    )
    for at in range(len(words)):
        word, row, place = words[at], tokens.rows[at], -1
        word[BEGINS], word[ENDS] = row[START], row[STOP]
        word[MAY_CHANGE] = row[KIND] == LETTER and find(frequencies, row[WORD]) < FUNCTION_WORD
        word[NOUN] = word[MAY_CHANGE] != 0 and marks[at] == 0
        word[STRANGE] = word[LOOSE] = find(core.habits.table, row[WORD]) < 0 and marks[at] == 0
        for span in range(len(spans) - 1, -1, -1):
            place = span if spans[span, FROM] <= row[START] < spans[span, TO] else place
        word[PLACE] = place
        if place >= 0 and spans[place, HOLDS_NAMES] and not spans[place, RESOLVED]:
            word[LOOSE] = True
        elif place >= 0 and spans[place, SHARE] >= SURE:
            word[LOOSE] = False
    return words
