"""Finds the words that tie one command or value to another: "and", "I mean", "too"."""

from ..numeric.arrays import Longs
from ..numeric.kernels import leaf
from .characters import UNSPACED
from .marks import CORRECTS, FOLLOWS, JOINS, Phrasebook, link_at
from .tokens import KIND, PUNCTUATION_BEFORE, SPACED

PAUSE = 2 * max(JOINS, CORRECTS, FOLLOWS)  # before the token
_PAUSES = tuple(map(ord, ",;.?!、。"))


@leaf
def _follows_pause(rows: Longs, token: int) -> bool:
    apart = rows[token, SPACED] != 0 or rows[token, KIND] == UNSPACED
    return token > 0 and apart and rows[token, PUNCTUATION_BEFORE] in _PAUSES


@leaf
def has_link(book: Phrasebook, rows: Longs, anywhere: bool) -> bool:
    """Tell whether a text may have a second command or a correction, or with `anywhere` be a follow-up."""
    found = False
    for token in range(len(rows)):
        kinds = link_at(book, rows, token)[1]
        inner = 0 < token < len(rows) - 1 and kinds & (JOINS | CORRECTS) != 0
        found |= inner or (anywhere and kinds != 0) or _follows_pause(rows, token)
    return found


@leaf
def write_links(book: Phrasebook, rows: Longs, links: Longs) -> None:
    """Write each token's kinds of link."""
    token = 0
    while token < len(rows):
        end, kinds = link_at(book, rows, token)
        for at in range(token, max(end, token + 1)):
            links[at] = kinds | PAUSE * _follows_pause(rows, at)
        token = max(end, token + 1)
