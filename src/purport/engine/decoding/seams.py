"""Finds the words at which a request may fall into two commands with nothing between them."""

from typing import Any

import numpy as np

from ...numeric.arrays import Floats, Ints, Longs
from ...numeric.kernels import kernel, leaf
from ...text.hashing import find
from ...text.marks import NEUTRAL
from ...text.tokens import WORD
from ..nbest.class_ngram import END, NO_CONTEXT, ClassNgram, join

OPENS, CLOSES = 0.25, 0.6  # the shares of a word's uses that make it a place to cut
_join: Any = leaf(join)


@leaf
def _shares(ngram: ClassNgram, key: int) -> tuple[float, float]:
    uses = ngram.counts[find(ngram.table, _join(NO_CONTEXT, key)), 0] + 0.5
    first = ngram.counts[find(ngram.table, _join(_join(END, 1), key)), 0]
    return first / uses, ngram.counts[find(ngram.table, _join(_join(key, 1), END)), 0] / uses


@kernel
def edge_shares(ngram: ClassNgram, keys: Longs) -> Floats:
    """Return for each word the share of its uses in the examples that open one, and that close one."""
    shares = np.empty((2, len(keys)), np.float32)
    for at in range(len(keys)):
        shares[0, at], shares[1, at] = _shares(ngram, keys[at])
    return shares


@leaf
def has_seam(ngram: ClassNgram, rows: Longs, marks: Longs, tags: Ints) -> bool:
    """Tell whether an opening or a closing word stands in the middle of a text."""
    begun = False
    for token in range(len(rows)):
        opens, closes = _shares(ngram, rows[token, WORD])
        if begun and opens > OPENS and not marks[token - 1] & NEUTRAL:
            return True
        begun |= not marks[token] & NEUTRAL
        if begun and closes > CLOSES and not tags[token] and token + 1 < len(rows):
            return True
    return False
