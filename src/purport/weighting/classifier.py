"""What the weighting methods have in common: each learns to score a name as a sum of terms, one per topic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Doubles, Floats
from ..text.tokens import Tokens
from .bags import Bags

# What a topic's term says when it speaks against an entry, and when for it.
_VERDICTS = {
    "": ("no evidence", "no evidence"),
    "rarity": ("common words", "rare words"),
    "count": ("low count", "high count"),
    "usage": ("often said outside the slot", "seldom said outside the slot"),
    "wording": ("worded unlike the seeds", "worded like the seeds"),
    "shape": ("shaped unlike the seeds", "shaped like the seeds"),
    "types": ("another type in the graph", "the seeds' type in the graph"),
    "descriptions": ("described unlike the seeds", "described like the seeds"),
    "sites": ("clicks on other sites", "clicks on the seeds' sites"),
    "snippets": ("snippets unlike the seeds'", "snippets like the seeds'"),
}
REASONS = [verdict for pair in _VERDICTS.values() for verdict in pair]


class Batch(NamedTuple):
    """Names, and all that is known of them."""

    tokens: Tokens
    counts: Doubles
    evidence: dict[str, Bags]  # by topic; one with no source is missing


class Classifier(NamedTuple):
    topics: list[str]
    terms: Callable[[Batch], Floats]  # a row per name and a column per item of `topics`
    held_out: Floats  # the terms of the samples, each as if it had not been one
    bias: float

    def main_reasons(self, terms: Floats) -> Bytes:
        """Return, as places in REASONS, the topic that did most to push each score to its side of 0."""
        by_topic = terms @ np.equal.outer(self.topics, list(_VERDICTS)).astype(np.float32)
        favoured = terms.sum(axis=1) + self.bias >= 0
        topics = np.where(favoured[:, None], by_topic, -by_topic).argmax(axis=1)
        return np.asarray(2 * topics + favoured, np.uint8)
