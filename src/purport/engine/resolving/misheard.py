"""The second pass: finds the catalog entries that a request's doubtful words sound like."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import exp, log
from typing import NamedTuple

import numpy as np

from ...catalog.layers import Catalogs, Place
from ...catalog.matching import SOUNDS_LIKE
from ...catalog.sounds.alignment import NEW, RAREST_NEW, SOUND
from ...numeric.arrays import Floats, Ints
from ...text.hashing import find_all
from ..decoding.layout import (
    FLAGS,
    PROBABILITIES,
    RANKING,
    SCOPE,
    SPAN_ENTRIES,
    SPAN_SLOT,
    SPANS,
    STRANGE,
    Decoded,
)
from ..model import Model
from ..results import MAX_ALTERNATIVES, Slot
from .names import Names, SoundsLike
from .regions import JOINED, SURE, Region, Window, Word, find_regions, window_of, words_of

ACCEPTED = 0.7  # the probability at which an entry is taken: a wrong one is twice as bad as none
_ONE_OF_THEM = 0.85  # near ties are taken, with alternatives, when it is this likely to be one of them
_ALTERNATIVE = 0.1  # of the best entry's probability
_MOST_LOOK_UPS = 16
_LARGE = 100_000  # entries that make a look-up count as one more
_NEGLIGIBLE = -4.0  # log odds
_UNLIKELY = 0.04  # a slot less likely than this is not searched
_CONTRADICTED, _CONFIRMED = 0.05, 8.0  # times the odds, by the slot that the entry has a column for
_HOPELESS = 0.5  # under the scope threshold, where no name would bring a request back


class Reading(NamedTuple):
    """An entry that some words may be."""

    log_odds: float
    slot: int
    first: int
    end: int
    place: Place


class Misheard:
    def __init__(self, model: Model, names: Names) -> None:
        self._model, self._names, core = model, names, model.core
        self._slots_of: list[set[int]] = [set() for _ in range(core.class_intents.max() + 1)]
        for intent, slots in zip(core.class_intents.tolist(), model.slots_by_class(), strict=True):
            self._slots_of[intent].update(slots)
        self._knows_words = bool(core.language.frequencies[:1024].any())
        self._masks: dict[frozenset[int], tuple[list[bool], list[bool]]] = {}

    def doubtful(self, decoded: Decoded, catalogs: Catalogs) -> Iterator[tuple[int, slice]]:
        """Yield the texts that may hold a name that is unresolved or cut short, each with its spans."""
        named, naming = self._masks.get(catalogs.slots) or self._mask(catalogs.slots)
        spans, scores, end = decoded.spans.tolist(), decoded.span_scores.tolist(), 0
        for text, row in enumerate(decoded.texts.tolist()):
            start, end = end, end + row[SPANS]
            doubtful = row[FLAGS] & STRANGE and naming[row[RANKING]]
            for at in range(start, end):
                if named[spans[at][SPAN_SLOT]] and (spans[at][SPAN_ENTRIES] == 0 or scores[at] < SURE):
                    doubtful = True
            if doubtful:
                yield text, slice(start, end)

    def _mask(self, with_catalogs: frozenset[int]) -> tuple[list[bool], list[bool]]:
        """Mark the slots that hold names, and the intents that have one."""
        named = [number in with_catalogs and not slot.type for number, slot in enumerate(self._model.slots)]
        self._masks[with_catalogs] = named, [any(named[slot] for slot in slots) for slots in self._slots_of]
        return self._masks[with_catalogs]

    def find(self, text: str, first: Decoded, slots: list[Slot], catalogs: Catalogs) -> list[SoundsLike]:
        """Return the likely names in a text, given its first decoding and the slots that this resolved."""
        model = self._model
        if model.classes[0].intent and first.text_scores.item(0, SCOPE) < model.scope_threshold - _HOPELESS:
            return []
        words, named = words_of(text, model.core), self._masks[catalogs.slots][0]
        regions, settled = find_regions(words, first, slots, named)
        readings: dict[Region, list[Reading]] = defaultdict(list)
        spent = 0.0
        for region, slot, prior in self._searches(regions, first, named):
            if spent >= _MOST_LOOK_UPS:
                break
            shelf = catalogs.layers[0].index.shelves.get(slot)
            spent += 1 + (min(len(shelf.entries) / _LARGE, 3) if shelf else 0)
            if window := window_of(region, words, settled, closed=model.slots[slot].closed):
                readings[region] += self._readings(catalogs, slot, prior, words, window)
        found = self._choose(catalogs, words, readings.values(), slots)
        if found and len(readings) > 1 and catalogs.linked:
            # One misheard name may settle another, as an artist does a song.
            others = [*slots, *(self._names.by_sound(catalogs, text, name) for name in found)]
            found = self._choose(catalogs, words, readings.values(), others)
        return found

    def _searches(
        self, regions: list[Region], first: Decoded, named: list[bool]
    ) -> list[tuple[Region, int, float]]:
        """Return each region with the slots that it may fill and their priors, likeliest first."""
        shares: dict[int, float] = {}
        ranking = zip(
            first.texts[0, RANKING:].tolist(), first.text_scores[0, PROBABILITIES:].tolist(), strict=True
        )
        for intent, probability in ranking:
            for slot in self._slots_of[intent] if intent >= 0 else ():
                shares[slot] = shares.get(slot, 0) + probability * named[slot]
        searches = []
        for region in regions:
            unsure = 1 - region.probability * first.text_scores.item(0, PROBABILITIES)
            for slot, share in shares.items():
                prior = share * region.prior * (1 if slot == region.slot else unsure)
                # Several spans can be one title, but not one device.
                if prior > _UNLIKELY and not (region.prior == JOINED and self._model.slots[slot].closed):
                    searches.append((region, slot, prior))
        return sorted(searches, key=lambda search: -search[2])

    def _readings(
        self, catalogs: Catalogs, slot: int, prior: float, words: list[Word], window: Window
    ) -> Iterator[Reading]:
        closed, low = self._model.slots[slot].closed, window.first
        for layer, spans, features in catalogs.alikes(
            slot, self._model.core.language, window.said, window.start, window.end, window.edges
        ):
            scores = features.dot(self._model.ranker).tolist()
            for at, (row, first, end) in enumerate(spans.tolist()):
                log_odds, first, end = min(scores[at] + log(prior), 50), low + first, low + end
                if log_odds > _NEGLIGIBLE and (not closed or self._is_slip(features[at], words[first:end])):
                    yield Reading(log_odds, slot, first, end, Place(layer, row))

    def _is_slip(self, features: Floats, words: list[Word]) -> bool:
        """A closed slot takes the same sounds, or a slip that makes no word. Tim's lamp is not Tom's."""
        if features[SOUND] <= 0.21:
            return True
        if features[SOUND] > 0.46 or not features[NEW] == features[RAREST_NEW] >= 1.5:
            return False
        frequencies = find_all(self._model.core.language.frequencies, np.array([word.key for word in words]))
        return self._knows_words and bool(frequencies.min() < 0)

    def _choose(
        self, catalogs: Catalogs, words: list[Word], readings: Iterable[list[Reading]], others: list[Slot]
    ) -> list[SoundsLike]:
        """Return the regions' names, the longest where they overlap."""
        names = filter(None, (self._decide(catalogs, words, found, others) for found in readings))
        chosen: list[SoundsLike] = []
        for name in sorted(names, key=lambda name: name.start - name.end):
            if all(name.end <= other.start or other.end <= name.start for other in chosen):
                chosen.append(name)
        return chosen

    def _decide(
        self, catalogs: Catalogs, words: list[Word], readings: list[Reading], others: list[Slot]
    ) -> SoundsLike | None:
        """Return the likeliest entry with its near ties, or nothing if the name may well be unlisted."""
        odds: dict[tuple[int, Place], tuple[float, Reading]] = {}
        total, top = 1.0, 0.0
        for reading in sorted(readings, reverse=True):
            odd = exp(reading.log_odds)
            if odd * (_CONFIRMED if reading.slot in catalogs.linked else 1) < max(_ALTERNATIVE * top, 0.5):
                total += odd  # too unlikely to be worth finding its entry
                continue
            start, end = words[reading.first].start, words[reading.end - 1].end
            apart = [slot for slot in others if slot.match and (slot.end <= start or end <= slot.start)]
            place, agreement = self._names.namesake(catalogs, reading.slot, reading.place, apart)
            if place is not None and (reading.slot, place) not in odds:
                odd *= (1, _CONFIRMED, _CONTRADICTED)[agreement]
                odds[reading.slot, place], total, top = (odd, reading), total + odd, max(top, odd)
        if not odds:
            return None
        ranked = sorted(odds.items(), key=lambda item: -item[1][0])
        best = ranked[0][1][1]
        ties = [
            (place, odd / total)
            for (slot, place), (odd, _) in ranked[: 1 + MAX_ALTERNATIVES]
            if slot == best.slot and odd >= _ALTERNATIVE * top
        ]
        if top / total < ACCEPTED and sum(share for _, share in ties) < _ONE_OF_THEM:
            return None
        first, last = words[best.first], words[best.end - 1]
        return SoundsLike(best.slot, first.start, last.end, first.first_token, last.end_token, ties)


def as_matches(found: list[SoundsLike], catalogs: Catalogs) -> Ints:
    rows = []
    for name in found:
        (layer, row), _ = name.entries[0]
        bucket = catalogs.entries(name.slot, layer).buckets.item(row)
        rows.append((name.first_token, name.end_token, name.slot, bucket, SOUNDS_LIKE, layer, row, 1))
    return np.array(rows, np.int32)
