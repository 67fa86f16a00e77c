"""From offsets in texts to their tokens."""

import numpy as np

from ..numeric.arrays import Longs
from .tokens import START, STOP, Tokens

_ROOM = 1 << 32  # more than any offset, so that (text, offset) sorts as one number


def tokens_touched(tokens: Tokens, texts: Longs, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
    """Return the first and end token of each span, given the number of its text and its offsets."""
    places = np.repeat(np.arange(len(tokens.first) - 1) * _ROOM, np.diff(tokens.first))
    return (
        np.searchsorted(places + tokens.rows[:, STOP], texts * _ROOM + starts, "right"),
        np.searchsorted(places + tokens.rows[:, START], texts * _ROOM + ends),
    )
