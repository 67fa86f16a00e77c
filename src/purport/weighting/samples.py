"""Draws the pairs of lists that weighting learns to tell apart."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bools, Longs
from ..text.hashing import find_all, make_table
from ..text.language import common_words
from .phrases import Names, Phrases, distinct, united

NEGATIVES_PER_SEED = 10
_FEWEST_NEGATIVES = 100  # from each source, where they are mixed
_MOST_SEEDS = 10_000
_ENTRIES = range(200, 8_000)  # fewer tell nothing of what is typical, and more add little


class Samples(NamedTuple):
    names: Names
    is_positive: Bools


class Sampler:
    def __init__(
        self, catalogs: Mapping[str, Names], phrases: Phrases, background: Names, language: str, seed: int
    ) -> None:
        self._phrases, self._background, self._language = phrases, background, language
        self.rows = {slot: make_table(names.keys) for slot, names in catalogs.items()}  # each entry's, by key
        self._random = np.random.default_rng(seed)
        self._some = {
            slot: self._draw(names, names.keys != 0, _ENTRIES.stop) for slot, names in catalogs.items()
        }
        self._pooled = _label([*self._some.values()], []).names

    def seeds(self, slot: str, *, mixed: bool) -> Samples:
        """Return the slot's seeds, and ten negatives for each.

        The paper's negatives are background queries that are not in the catalog. `mixed` ones are also
        phrases from the examples, above all the entries that were said outside the slot.
        """
        values, catalog, phrases = self._phrases.values(slot), self.rows[slot], self._phrases
        seeds, is_value = self._draw(values, values.keys != 0, _MOST_SEEDS), make_table(values.keys)
        said = phrases.uses_outside(slot) > 0

        def draw(pool: Names | Phrases, *, listed: bool = False) -> Names:
            allowed = ((find_all(catalog, pool.keys) >= 0) == listed) & (find_all(is_value, pool.keys) < 0)
            return self._draw(pool, allowed & said if pool is phrases else allowed, count)

        count = NEGATIVES_PER_SEED * len(seeds.keys)
        if mixed:
            count = count and max(count // 3, _FEWEST_NEGATIVES)
            negatives = [draw(phrases, listed=True), draw(phrases), draw(self._background)]
        else:
            negatives = [draw(self._background if self._background.texts else phrases)]
        if sum(len(part.keys) for part in negatives) < len(seeds.keys):
            negatives.append(draw(self._everyday))
        return _label([seeds], negatives)

    def entries(self, slot: str) -> Samples:
        """Return some of the slot's entries, against other catalogs' names, queries and everyday phrases."""
        own = self._some[slot]
        if len(own.keys) < _ENTRIES.start:
            return _label([distinct([])], [])
        catalog, pools = self.rows[slot], [(self._pooled, 1), (self._background, 2), (self._everyday, 2)]
        others = [
            self._draw(pool, find_all(catalog, pool.keys) < 0, len(own.keys) // part) for pool, part in pools
        ]
        return _label([own], others)

    def _draw(self, pool: Names | Phrases, allowed: Bools, count: int) -> Names:
        rows: Longs = np.flatnonzero(allowed)
        return pool.take(self._random.choice(rows, min(count, len(rows)), replace=False))

    @cached_property
    def _everyday(self) -> Names:
        """Frequent words strung together, for want of anything that people said."""
        words = common_words(self._language)[0]
        draws = self._random.random((_ENTRIES.stop if words else 0, 3))
        ranks = ((len(words) ** draws).astype(int) - 1).tolist()  # Zipf's law
        return distinct([" ".join(words[rank] for rank in row[: 1 + at % 3]) for at, row in enumerate(ranks)])


def _label(positives: Sequence[Names], negatives: Sequence[Names]) -> Samples:
    """Keep each name once, in its first list."""
    names = united([*positives, *negatives])
    return Samples(names, np.arange(len(names.keys)) < len(united(positives).keys))
