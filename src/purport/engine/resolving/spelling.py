"""How closely the words heard fit a name that is said like them."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ...numeric.arrays import Ints
from ...text.strings import pack
from ...text.tokens import ACCENTS, PUNCTUATION_BEFORE, SPACED, folded_tokens, tokenize
from ..results import Match

VERBATIM, SAME_ACCENTS, EXACT, SPOKEN, REWORDED = range(5)  # closest first


def closeness(heard: str, names: Sequence[str], characters: Ints) -> int:
    """Return the fit of the closest of an entry's names."""
    if heard in names:
        return VERBATIM
    if heard.lower() in map(str.lower, names):
        return SAME_ACCENTS
    tokens = tokenize(pack([heard, *names]), characters)
    words, rows, first = folded_tokens(tokens), tokens.rows.tolist(), tokens.first.tolist()
    spelled, *spellings = (_Spelling.of(words[a:b], rows[a:b]) for a, b in pairwise(first))
    return min(spelled.closeness(other) for other in spellings)


def match_of(closeness: int) -> Match:
    return "exact" if closeness <= EXACT else "spoken"


class _Spelling(NamedTuple):
    letters: str
    breaks: set[int]  # where a word begins, in letters
    spaces: set[int]  # the breaks that are a space and nothing else
    accents: list[int]

    @classmethod
    def of(cls, words: list[str], rows: list[list[int]]) -> "_Spelling":
        words = [word if word not in "#@$" else "" for word in words]
        starts = [0, *accumulate(map(len, words))]
        spaces = {
            at for at, row in zip(starts, rows, strict=False) if row[SPACED] and not row[PUNCTUATION_BEFORE]
        }
        return cls("".join(words), set(starts), spaces, [row[ACCENTS] for row in rows if row[ACCENTS]])

    def closeness(self, other: "_Spelling") -> int:
        if self.letters != other.letters or not (self.spaces <= other.breaks and other.spaces <= self.breaks):
            return SPOKEN
        return SAME_ACCENTS if self.accents == other.accents else EXACT
