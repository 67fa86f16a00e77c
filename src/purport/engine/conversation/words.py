"""A request's words, with what each may do in a conversation."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from ...text.lexicon import gloss
from ...text.links import links_of
from ...text.marks import ACTS, CORRECTS, CUES, DETERMINER, FOLLOWS, JOINS, POLITE, PRONOUN, cue_bit
from ...text.strings import pack
from ...text.tokens import START, STOP, WORD, tokenize
from ..decoding.layout import Core
from ..results import Slot

_TELLING = 0.4
_REACHING = sum(map(cue_bit, set(CUES) - {"change", "selector", "everything"}))  # over the rest of a clause


class Word(NamedTuple):
    start: int
    end: int
    key: int
    marks: int
    weight: float
    link: int
    link_length: int  # the words in its phrase

    @property
    def is_link(self) -> bool:
        return self.link & (JOINS | CORRECTS | FOLLOWS) != 0

    @property
    def is_idle(self) -> bool:
        """Tell whether it says nothing of what to do, or to what."""
        return self.is_link or self.marks & (DETERMINER | POLITE) != 0

    @property
    def cues(self) -> int:
        return self.marks & _REACHING

    @property
    def is_pronoun(self) -> bool:
        return self.marks & PRONOUN != 0

    @property
    def is_telling(self) -> bool:
        """Tell whether it is more than a preposition or the like."""
        return not (self.is_idle or self.is_pronoun) and (self.marks & ACTS != 0 or self.weight > _TELLING)

    def is_in(self, slots: Iterable[Slot]) -> bool:
        return any(slot.start < self.end and self.start < slot.end for slot in slots)


def words_of(text: str, core: Core) -> list[Word]:
    tokens = tokenize(pack([text]), core.language.characters)
    found, links = (
        gloss(tokens, core.lexicon, core.language.frequencies),
        links_of(core.lexicon.phrases, tokens.rows),
    )
    rows = zip(
        tokens.rows.tolist(), found.marks.tolist(), found.weights.tolist(), links.tolist(), strict=True
    )
    return [Word(row[START], row[STOP], row[WORD], mark, weight, *link) for row, mark, weight, link in rows]


def runs(chosen: Iterable[object]) -> Iterator[tuple[int, int]]:
    """Yield the first and end place of each run of true items."""
    at = 0
    for is_chosen, run in groupby(chosen, bool):
        first, at = at, at + len([*run])
        if is_chosen:
            yield first, at
