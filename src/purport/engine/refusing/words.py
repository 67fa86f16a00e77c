"""A request's words, as the guards see them."""

from typing import NamedTuple

from ...text.characters import DIGIT, LETTER, SYMBOL
from ...text.hashing import find_all
from ...text.language import Language
from ...text.strings import pack
from ...text.tokens import KIND, START, STOP, WORD, folded_tokens, tokenize
from ..results import Slot
from .grammar import SLOT
from .phrasing import FUNCTION_WORD, OPENERS


class Word(NamedTuple):
    folded: str
    masked: str  # SLOT inside one
    slot: Slot | None
    start: int
    end: int
    is_number: bool
    is_content: bool


def words_of(text: str, slots: list[Slot], language: Language) -> list[Word]:
    tokens = tokenize(pack([text]), language.characters)
    keys = tokens.rows[:, WORD].copy()
    frequencies, numbers = find_all(language.frequencies, keys), find_all(language.number_words, keys)
    owners: list[Slot | None] = [None] * len(text)
    for slot in slots:
        owners[slot.start : slot.end] = [slot] * (slot.end - slot.start)
    words = []
    for word, row, frequency, number in zip(
        folded_tokens(tokens), tokens.rows.tolist(), frequencies.tolist(), numbers.tolist(), strict=True
    ):
        start, end, kind = row[START], row[STOP], row[KIND]
        owner = owners[start] or owners[end - 1]
        is_content = kind != SYMBOL and (kind != LETTER or frequency < FUNCTION_WORD)
        words.append(
            Word(word, SLOT if owner else word, owner, start, end, kind == DIGIT or number >= 0, is_content)
        )
    return words


def verb_of(words: list[Word]) -> int:
    """Return the place of the first word outside slots that says anything."""
    telling = (at for at, word in enumerate(words) if word.is_content and word.masked not in (SLOT, *OPENERS))
    return next(telling, len(words))
