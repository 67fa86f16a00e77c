"""Finds the words at which a request may fall into two commands with nothing between them."""

from ...numeric.arrays import Ints, Longs
from ...numeric.kernels import leaf
from ...text.marks import NEUTRAL
from ...text.tokens import WORD
from ..nbest.class_ngram import END, NO_CONTEXT, ClassNgram, join, uses_of

OPENS, CLOSES = 0.25, 0.6  # the shares of a word's uses that make it a place to cut


@leaf
def edge_shares(ngram: ClassNgram, key: int) -> tuple[float, float]:
    """Return the share of a word's uses in the examples that open one, and that close one."""
    uses = uses_of(ngram, NO_CONTEXT, key) + 0.5
    return uses_of(ngram, join(END, 1), key) / uses, uses_of(ngram, join(key, 1), END) / uses


@leaf
def has_seam(ngram: ClassNgram, rows: Longs, marks: Longs, tags: Ints) -> bool:
    """Tell whether an opening or a closing word stands in the middle of a text."""
    begun = False
    for token in range(len(rows)):
        opens, closes = edge_shares(ngram, rows[token, WORD])
        if begun and opens > OPENS and not marks[token - 1] & NEUTRAL:
            return True
        begun |= not marks[token] & NEUTRAL
        if begun and closes > CLOSES and not tags[token] and token + 1 < len(rows):
            return True
    return False
