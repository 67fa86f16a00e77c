"""What the weighting methods have in common: each learns to score a name as a sum of terms, one per topic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bools, Bytes, Doubles, Floats, Longs
from ..text.hashing import Table, find_all, make_table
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
    "meaning": ("means other things than the seeds", "means things like the seeds"),
    "catalog": ("unlike the other entries", "like the other entries"),
    "types": ("another type in the graph", "a fitting type in the graph"),
    "descriptions": ("another kind of description", "a fitting description"),
    "sites": ("clicks on other sites", "clicks on fitting sites"),
    "snippets": ("another kind of search snippets", "fitting search snippets"),
}
REASONS = [verdict for pair in _VERDICTS.values() for verdict in pair]


class Batch(NamedTuple):
    """Names, and all that is known of them."""

    tokens: Tokens
    keys: Longs
    counts: Doubles
    evidence: dict[str, Bags]  # by topic; one with no source is missing


class Labelled(NamedTuple):
    batch: Batch
    is_positive: Bools


class HeldOut(NamedTuple):
    """The scores that the names a model learned from would have had as unseen ones.

    With their own, seeds would look surer than any other true entry, and the tagger would trust only them.
    """

    rows: Table
    scores: Floats

    @staticmethod
    def of(batch: Batch, scores: Floats) -> "HeldOut":
        return HeldOut(make_table(batch.keys), scores)

    def amend(self, batch: Batch, scores: Floats) -> Floats:
        rows = find_all(self.rows, batch.keys)
        scores[rows >= 0] = self.scores[rows[rows >= 0]]
        return scores


class Classifier(NamedTuple):
    topics: list[str]
    terms: Callable[[Batch], Floats]  # a row per name and a column per item of `topics`
    bias: float

    def judge(self, batch: Batch) -> tuple[Floats, Bytes]:
        """Return each name's score, and the place in REASONS of what most pushed it to its side of 0."""
        terms = self.terms(batch)
        scores = terms.sum(axis=1) + self.bias
        by_topic = terms @ np.equal.outer(self.topics, list(_VERDICTS)).astype(np.float32)
        by_topic *= np.where(scores >= 0, np.float32(1), np.float32(-1))[:, None]
        return scores, np.asarray(2 * by_topic.argmax(axis=1) + (scores >= 0), np.uint8)
