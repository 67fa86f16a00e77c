"""The catalogs as a request sees them: the model's index, with the indexes of later edits over it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, Ints, Longs
from ..text.hashing import find_all
from ..text.language import Language
from ..text.spoken import Speech
from ..text.tokens import Tokens
from .entries import Entries
from .index import Index
from .matching import Keys, find_matches, postings_of, with_removals, without_slots
from .sounds.alignment import MAX_WORDS, ROW, whole_edges
from .sounds.index import shortlist
from .sounds.ranker import Searchable, described_alikes
from .sounds.rules import phonetics, say

_MOST_SCANNED = 100_000
_SLACK = 4  # letters


class Place(NamedTuple):
    layer: int
    row: int


@dataclass(frozen=True)
class Layer:
    index: Index  # its shelves are those still in force
    removed: frozenset[tuple[int, int]] = frozenset()  # (slot, row)

    @cached_property
    def searchables(self) -> dict[int, Searchable]:
        phonetic = phonetics(self.index.sounds)
        return {
            slot: Searchable(shelf.sounds, phonetic, shelf.entries.weights, shelf.entries.counts, shelf.usual)
            for slot, shelf in self.index.shelves.items()
        }

    def without_rows(self, rows: set[tuple[int, int]]) -> "Layer":
        removed = self.removed | rows
        keys = with_removals(self.index.keys, [*removed])
        return Layer(Index(keys, self.index.shelves, self.index.sounds), removed)

    def without_slot(self, slot: int) -> "Layer":
        shelves = {other: shelf for other, shelf in self.index.shelves.items() if other != slot}
        return replace(self, index=Index(without_slots(self.index.keys, slot), shelves, self.index.sounds))

    def live_rows(self, slot: int) -> Iterator[int]:
        shelf = self.index.shelves.get(slot)
        return (row for row in range(len(shelf.entries) if shelf else 0) if (slot, row) not in self.removed)

    def __len__(self) -> int:
        return len(self.index.keys.postings)

    def size(self, slot: int) -> int:
        shelf = self.index.shelves.get(slot)
        return len(shelf.entries) - sum(other == slot for other, _ in self.removed) if shelf else 0


class Catalogs:
    """Never changes: an edit makes a new one, so a parse in another thread sees all of it or none."""

    def __init__(self, layers: tuple[Layer, ...], ruled_out: Collection[tuple[int, Place]] = ()) -> None:
        """`ruled_out` has the slot and place of each entry that was checked against a request's audio."""
        self.layers, self.ruled_out = layers, ruled_out
        self.base: Keys = layers[0].index.keys
        self.sounds = layers[0].index.sounds
        shelves = [pair for layer in layers for pair in layer.index.shelves.items()]
        self.slots = frozenset(slot for slot, _ in shelves)
        self.linked = {slot for slot, shelf in shelves if shelf.entries.links}  # with columns for other slots

    def without_slot(self, slot: int) -> "Catalogs":
        return Catalogs(tuple(layer.without_slot(slot) for layer in self.layers))

    def entries(self, slot: int, layer: int) -> Entries:
        return self.layers[layer].index.shelves[slot].entries

    def identify(self, slot: int, place: Place) -> tuple[str, str]:
        """Return an entry's name and id."""
        return self.entries(slot, place.layer).identify(place.row)

    def look_up(self, slot: int, key: int) -> list[tuple[Place, int]]:
        """Return the place and fit of each of the slot's entries that has this spoken key."""
        return [
            (Place(number, row), fit)
            for number, layer in enumerate(self.layers)
            if slot in layer.index.shelves
            for row, fit in postings_of(layer.index.keys, key, slot).tolist()
        ]

    def may_hold(self, keys: Longs) -> list[bool]:
        """Tell, for many spoken keys at once, which are worth a `look_up`."""
        found = [find_all(layer.index.keys.table, keys) >= 0 for layer in self.layers]
        return [*np.any(found, axis=0).tolist()]

    def size(self, slot: int) -> int:
        return sum(layer.size(slot) for layer in self.layers)

    def longest(self, slots: Collection[int]) -> int:
        """Return a number of letters that no name of these slots exceeds, as it is said."""
        indexes = [
            shelf.sounds
            for layer in self.layers
            for slot, shelf in layer.index.shelves.items()
            if slot in slots
        ]
        # The index counts the gaps too, which make up for the letters that have no Latin form.
        return (
            max((int(each.starts[-1] - each.starts[-2]) for each in indexes if len(each.rows)), default=0)
            + _SLACK
        )

    def with_ids(self, slot: int, ids: set[str]) -> set[Place]:
        """Return the places of the entries that were given one of these ids."""
        shelves = [(number, layer.index.shelves.get(slot)) for number, layer in enumerate(self.layers)]
        return {
            Place(number, row)
            for number, shelf in shelves
            if shelf
            for row in shelf.entries.rows_with_ids(ids)
            if (slot, row) not in self.layers[number].removed
        }

    def alikes(
        self, slot: int, language: Language, said: bytes, start: int, end: int, edges: Floats
    ) -> Iterator[tuple[int, Longs, Floats]]:
        """Yield each layer's number and its `described_alikes`. They may hold removed rows."""
        letters = np.frombuffer(said, np.uint8)
        for number, layer in enumerate(self.layers):
            if catalog := layer.searchables.get(slot):
                yield number, *described_alikes(catalog, language.frequencies, letters, start, end, edges)

    def like_text(self, slot: int, text: str, language: Language) -> list[tuple[Place, Floats]]:
        """Return the `alikes` of a whole text."""
        said, words = say([text], language, self.sounds)
        if len(words) > MAX_WORDS:
            return []
        found = self.alikes(slot, language, said.tobytes(), 0, len(said) - 1, whole_edges(len(words)))
        return [
            (Place(layer, int(span[ROW])), row)
            for layer, spans, features in found
            for span, row in zip(spans, features, strict=True)
        ]

    def containing(self, slot: int, text: str, limit: int) -> list[Place]:
        """Return entries whose names contain the text, the latest edits first.

        It reads every name, so it leaves out the layers in which the slot has very many.
        """
        text = text.strip()
        places = (
            Place(number, row)
            for number, layer in reversed([*enumerate(self.layers)])
            if (shelf := layer.index.shelves.get(slot)) and len(shelf.entries) <= _MOST_SCANNED
            for row in (
                np.unique(shelf.entries.names.containing(text)).tolist()
                if text
                else range(len(shelf.entries))
            )
            if (slot, row) not in layer.removed
        )
        return [*islice(places, limit)]

    def sound_alikes(
        self, slot: int, text: str, language: Language, ranker: Floats, limit: int
    ) -> list[Place]:
        """Return the entries that sound like the text, likeliest first, then those less like it."""
        ranked = sorted(self.like_text(slot, text, language), key=lambda found: -found[1] @ ranker)
        said, places = say([text], language, self.sounds)[0], [place for place, _ in ranked]
        for number, layer in enumerate(self.layers):
            if shelf := layer.index.shelves.get(slot):
                forms = shortlist(shelf.sounds, phonetics(self.sounds), said, 0, len(said) - 1, max(limit, 1))
                places += [Place(number, row) for row in shelf.sounds.rows[forms].tolist()]
        live = (place for place in places if (slot, place.row) not in self.layers[place.layer].removed)
        return [*dict.fromkeys(live)][:limit]

    def edited_matches(self, tokens: Tokens, speech: Speech, matches: Ints) -> Ints:
        """Add the matches in every layer but the base, which the decoder searches itself."""
        for number, layer in enumerate(self.layers[1:], 1):
            matches = find_matches(tokens, speech, layer.index.keys, number, matches)
        return matches
