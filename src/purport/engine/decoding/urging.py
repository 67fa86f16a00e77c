"""Tells the decoder of names that its training could not prepare it for."""

import numpy as np

from ...arrays import Ints
from ...catalog.matching import FROM, SLOT, TO
from .decoder import Hints


def with_matches(hints: Hints, matches: Ints) -> Hints:
    both = np.concatenate([matches, hints.matches])
    return hints._replace(matches=both[np.argsort(both[:, FROM], kind="stable")])


def urged(hints: Hints, matches: Ints, tokens: int, tags: int, nats: float) -> Hints:
    """Urge the tagger to take each of these matches whole, by so many nats a token."""
    urges = np.zeros((tokens, tags), np.float32)
    for first, end, slot in matches[:, [FROM, TO, SLOT]].tolist():
        if 2 * slot + 2 < tags:  # else no example has the slot
            urges[first, 2 * slot + 1] = urges[first + 1 : end, 2 * slot + 2] = nats
            urges[end : end + 1, 2 * slot + 2] -= nats
    return hints._replace(tag_scores=urges + hints.tag_scores if len(hints.tag_scores) else urges)
