"""Lays the catalogs out for the search, as each request sees them."""

from collections import defaultdict
from functools import lru_cache
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from ...catalog.entries import Entries
from ...catalog.index import Shelf
from ...catalog.layers import Catalogs, Place
from ...catalog.sounds.rules import GAP
from ...ctc.spellings import Spellings, sort_spellings
from ...lm.decoding.layout import SECTION, VOCABULARY, Lexicon
from ...numeric.arrays import Bytes, Doubles, Ints, frozen

_POPULARITY = 0.5  # the power of an entry's count that its probability grows by
_LEAST_WEIGHT, _MOST_COUNT = 0.01, 1e10  # so that running sums lose no entry


class Stock(NamedTuple):
    """What a section of the search holds: one slot's entries in one layer."""

    slot: int
    layer: int
    first: int  # the item of its first form
    share: float  # the log probability, within the slot, of a standing of one


class Stocked(NamedTuple):
    lexicon: Lexicon
    stocks: dict[int, Stock]  # by section
    catalogs: Catalogs

    def place_of(self, section: int, item: int) -> Place:
        slot, layer, first, _ = self.stocks[section]
        return Place(layer, self.catalogs.layers[layer].index.shelves[slot].sounds.rows.item(item - first))

    def logprob(self, slot: int, place: Place) -> float:
        """Return an entry's log probability within its slot."""
        share = next(stock.share for stock in self.stocks.values() if stock[:2] == (slot, place.layer))
        return share + log(standings(self.catalogs.entries(slot, place.layer), place.row))


class _Shelves:
    """Some shelves, as a key that equals another only for the very same ones."""

    def __init__(self, shelves: list[Shelf]) -> None:
        self.shelves, self._ids = shelves, tuple(map(id, shelves))

    def __hash__(self) -> int:
        return hash(self._ids)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shelves) and self._ids == other._ids


def standings(entries: Entries, rows: Ints | int) -> Doubles:
    """Return how likely entries are to be asked for, up to a factor."""
    counts = np.minimum(entries.counts[rows], _MOST_COUNT, dtype=np.float64)
    return (entries.weights[rows] + _LEAST_WEIGHT) * (1 + counts) ** _POPULARITY  # type: ignore[no-any-return]


def layer_shares(sizes: list[int]) -> list[float]:
    """Share a slot's probability among its layers. A few added entries are likelier, each, than a million."""
    return [sqrt(size) / sum(map(sqrt, sizes)) for size in sizes]


class Stocker:
    """`free` has a section for each class, which any words fill. `tokens` are the classes of the slots."""

    def __init__(self, free: Lexicon, tokens: list[int]) -> None:
        self._free, self._tokens = free, tokens
        self._sorted = lru_cache(6)(_sorted)

    def stock(self, catalogs: Catalogs) -> Stocked:
        sources, rows = [self._free.sources[VOCABULARY]], defaultdict(list)
        # The model's own layer never changes, and the last often does, so each is sorted apart.
        layers = [*enumerate(catalogs.layers)]
        for group in (layers[:1], layers[1:-1], layers[1:][-1:]):
            held = [
                (slot, number, shelf)
                for number, layer in group
                for slot, shelf in layer.index.shelves.items()
            ]
            spellings = self._sorted(_Shelves([shelf for *_, shelf in held])) if held else sources[0]
            low = 0
            for slot, number, shelf in held:
                high = low + len(shelf.sounds.rows)
                if high > low:
                    mass = spellings.masses.item(high) - spellings.masses.item(low)
                    rows[slot].append((number, len(sources), low, high, mass))
                low = high
            sources.append(spellings)
        sections, stocks = self._free.sections.tolist(), {}
        for slot, own in rows.items():
            shares = layer_shares([high - low for _, _, low, high, _ in own])
            for (number, source, low, high, mass), share in zip(own, shares, strict=True):
                stocks[len(sections)] = Stock(slot, number, low, log(share / mass))
                sections.append((self._tokens[slot], source, low, high, log(share / mass)))
        lexicon = Lexicon(self._free.ngrams, tuple(sources), frozen(np.array(sections, SECTION)))  # type: ignore[arg-type]
        return Stocked(lexicon, stocks, catalogs)


def bare_letters(said: Bytes) -> Bytes:
    """Take the gaps and the capitals out of what `say` writes, and turn its line ends into zeros."""
    letters = said[said != GAP]
    return np.where(letters > GAP, letters | 32, 0).astype(np.uint8)


def _sorted(key: _Shelves) -> Spellings:
    sounds = [shelf.sounds for shelf in key.shelves]
    letters = [bare_letters(np.insert(each.said, each.starts[1:], 0)) for each in sounds]
    weights = [standings(shelf.entries, shelf.sounds.rows) for shelf in key.shelves]
    return sort_spellings(np.concatenate(letters), np.concatenate(weights), [*map(len, weights)])
