"""A request's words, with what each may do in a conversation."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np
from msgspec import Struct

from ...numeric.arrays import Bytes, Longs
from ...numeric.kernels import kernel
from ...text.lexicon import gloss
from ...text.links import write_links
from ...text.marks import ACTS, CORRECTS, CUES, DETERMINER, FOLLOWS, JOINS, POLITE, PRONOUN, cue_bit
from ...text.strings import pack
from ...text.tokens import START, STOP, WORD, tokenize
from ..decoding.layout import Boxed
from ..results import Slot

_TELLING = 0.4
_LINKING = JOINS | CORRECTS | FOLLOWS
_REACHING = sum(map(cue_bit, set(CUES) - {"change", "selector", "everything"}))  # over the rest of a clause


class Word(Struct, frozen=True, gc=False):
    start: int
    end: int
    key: int
    marks: int
    link: int
    cues: int
    is_idle: int  # it says nothing of what to do, or to what
    is_telling: int  # it is more than a preposition or the like

    @property
    def is_link(self) -> bool:
        return self.link & _LINKING != 0

    @property
    def is_pronoun(self) -> bool:
        return self.marks & PRONOUN != 0

    def is_in(self, slots: Iterable[Slot]) -> bool:
        for slot in slots:  # noqa: SIM110, since a generator takes three times as long
            if slot.start < self.end and self.start < slot.end:
                return True
        return False


# Kernels hold the words as rows, with the fields for columns.
BEGINS, ENDS, KEY, MARKS, LINK, REACHING_CUES, IDLE, TELLS = range(len(Word.__struct_fields__))


@kernel
def word_rows(model: Boxed, data: Bytes) -> Longs:
    core = model.content[0]
    tokens = tokenize(data, core.language.characters)
    found, rows = gloss(tokens, core.lexicon, core.language.frequencies), tokens.rows
    words = np.empty((len(rows), TELLS + 1), np.int64)
    write_links(core.lexicon.phrases, rows, words[:, LINK])
    for at in range(len(rows)):
        word, marks = words[at], found.marks[at]
        word[BEGINS], word[ENDS], word[KEY] = rows[at, START], rows[at, STOP], rows[at, WORD]
        word[MARKS], word[REACHING_CUES] = marks, marks & _REACHING
        word[IDLE] = word[LINK] & _LINKING != 0 or marks & (DETERMINER | POLITE) != 0
        weighty = marks & ACTS != 0 or found.weights[at] > _TELLING
        word[TELLS] = weighty and word[IDLE] == 0 and marks & PRONOUN == 0
    return words


def as_words(rows: Longs) -> list[Word]:
    return [Word(*row) for row in rows.tolist()]


def words_of(text: str, model: Boxed) -> list[Word]:
    return as_words(word_rows(model, pack([text])))


def words_in(words: list[Word], slot: Slot) -> list[Word]:
    return [word for word in words if word.is_in((slot,))]


def runs(chosen: Iterable[object]) -> Iterator[tuple[int, int]]:
    """Yield the first and end place of each run of true items."""
    at = 0
    for is_chosen, run in groupby(chosen, bool):
        first, at = at, at + len([*run])
        if is_chosen:
            yield first, at
