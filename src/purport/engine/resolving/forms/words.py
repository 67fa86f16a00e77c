"""A request's words, with what its first reading made of each."""

from typing import NamedTuple
from unicodedata import combining, normalize

from ....text.characters import LETTER
from ....text.hashing import find_all
from ....text.lexicon import gloss
from ....text.strings import pack
from ....text.tokens import KIND, START, STOP, WORD, tokenize
from ...decoding.layout import SPAN_SLOT, Core
from ...frames import Frame, tagged_share
from ..regions import SURE
from .respelling import Change

FUNCTION_WORD = 60  # ten times the Zipf frequency from which a word is no noun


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


def words_of(frame: Frame, core: Core, named: list[int]) -> list[Word]:
    """`named` has the slots that hold names."""
    tokens = tokenize(pack([frame.text]), core.language.characters)
    keys, frequencies = tokens.rows[:, WORD].copy(), core.language.frequencies
    columns = (
        tokens.rows,
        gloss(tokens, core.lexicon, frequencies).marks,
        find_all(core.habits.table, keys),
        find_all(frequencies, keys),
    )
    words = []
    for row, marks, own, zipf in zip(*(column.tolist() for column in columns), strict=True):
        heard, strange = frame.text[row[START] : row[STOP]], own < 0 and not marks
        place = next((at for at, slot in enumerate(frame.slots) if slot.start <= row[START] < slot.end), -1)
        loose = strange
        if place >= 0 and frame.spans[place][SPAN_SLOT] in named and not frame.slots[place].match:
            loose = True
        elif place >= 0 and tagged_share(frame.slots[place]) >= SURE:
            loose = False
        may_change = row[KIND] == LETTER and zipf < FUNCTION_WORD
        lower = normalize("NFC", heard).lower()
        words.append(
            Word(row[START], heard, lower, may_change, may_change and not marks, strange, place, loose)
        )
    return words
