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
from ..decoding.layout import RANKING, SPAN_ENTRIES, SPAN_SLOT, STRANGE
from ..frames import Frame, tagged_share
from ..model import Model
from ..results import MAX_ALTERNATIVES, Slot
from .names import Names, SoundsLike
from .regions import (
    JOINED,
    NO_WORD_SLIP,
    SAME_SOUND,
    SURE,
    Region,
    Window,
    Word,
    find_regions,
    has_nonword,
    window_of,
    words_of,
)

ACCEPTED = 0.7  # the probability at which an entry is taken: a wrong one is twice as bad as none
ONE_OF_THEM = 0.85  # near ties are taken, with alternatives, when it is this likely to be one of them
ALTERNATIVE = 0.1  # of the best entry's probability
_SHORT = 6  # letters
_MOST_LOOK_UPS = 16
_LARGE = 100_000  # entries that make a look-up count as one more
_NEGLIGIBLE = -4.0  # log odds
_UNLIKELY = 0.04  # a slot less likely than this is not searched
_CONTRADICTED, _CONFIRMED = 0.05, 8.0  # times the odds, by the slot that the entry has a column for
_HOPELESS = 0.002  # a request that is less likely in scope would not be brought back by a name


class Guess(NamedTuple):
    """An entry that some words may be."""

    log_odds: float
    slot: int
    first: int
    end: int
    place: Place


class Misheard:
    def __init__(self, model: Model, names: Names) -> None:
        self._model, self._names, core = model, names, model.core
        self._slots_of: list[set[int]] = [set() for _ in range(core.habits.intents.max() + 1)]
        for intent, slots in zip(core.habits.intents.tolist(), model.slots_by_class(), strict=True):
            self._slots_of[intent].update(slots)
        self._masks: dict[frozenset[int], tuple[list[bool], list[bool]]] = {}

    def is_doubtful(self, frame: Frame, catalogs: Catalogs) -> bool:
        """Tell whether the reading may hold a name that is unresolved or cut short."""
        named, naming = self._masks.get(catalogs.slots) or self._mask(catalogs.slots)
        for span, slot in zip(frame.spans, frame.slots):  # noqa: B905
            if named[span[SPAN_SLOT]] and (span[SPAN_ENTRIES] == 0 or tagged_share(slot) < SURE):
                return True
        return bool(frame.row[STRANGE]) and naming[frame.row[RANKING]]

    def _mask(self, with_catalogs: frozenset[int]) -> tuple[list[bool], list[bool]]:
        """Mark the slots that hold names, and the intents that have one."""
        named = [number in with_catalogs and not slot.type for number, slot in enumerate(self._model.slots)]
        self._masks[with_catalogs] = named, [any(named[slot] for slot in slots) for slots in self._slots_of]
        return self._masks[with_catalogs]

    def find(self, first: Frame, catalogs: Catalogs) -> list[SoundsLike]:
        """Return the likely names in a request, given its first reading."""
        model, text, slots = self._model, first.text, first.slots
        if first.scope < _HOPELESS:
            return []
        words, named = words_of(text, model.core, catalogs.sounds), self._masks[catalogs.slots][0]
        regions, settled = find_regions(words, first, named)
        guesses: dict[Region, list[Guess]] = defaultdict(list)
        spent = 0.0
        for region, slot, prior in self._searches(regions, first, named):
            if spent >= _MOST_LOOK_UPS:
                break
            shelf = catalogs.layers[0].index.shelves.get(slot)
            spent += 1 + (min(len(shelf.entries) / _LARGE, 3) if shelf else 0)
            if window := window_of(region, words, settled, closed=model.slots[slot].closed):
                guesses[region] += self._options(catalogs, (slot, prior), words, window)
        found = self._choose(catalogs, words, guesses.values(), slots)
        if found and len(guesses) > 1 and catalogs.linked:
            # One misheard name may settle another, as an artist does a song.
            others = [*slots, *(self._names.by_sound(catalogs, text, name) for name in found)]
            found = self._choose(catalogs, words, guesses.values(), others)
        return found

    def _searches(
        self, regions: list[Region], first: Frame, named: list[bool]
    ) -> list[tuple[Region, int, float]]:
        """Return each region with the slots that it may fill and their priors, likeliest first."""
        shares: dict[int, float] = {}
        odds = [ranked.confidence for ranked in first.ranking] or [1]
        for intent, odd in zip(first.row[RANKING:], odds, strict=False):
            for slot in self._slots_of[intent]:
                shares[slot] = shares.get(slot, 0) + odd / sum(odds) * named[slot]
        searches = []
        for region in regions:
            unsure = 1 - region.probability * odds[0] / sum(odds)
            for slot, share in shares.items():
                prior = share * region.prior * (1 if slot == region.slot else unsure)
                # Several spans can be one title, but not one device.
                if prior > _UNLIKELY and not (region.prior == JOINED and self._model.slots[slot].closed):
                    searches.append((region, slot, prior))
        return sorted(searches, key=lambda search: -search[2])

    def _options(
        self, catalogs: Catalogs, search: tuple[int, float], words: list[Word], window: Window
    ) -> Iterator[Guess]:
        (slot, prior), low = search, window.first
        closed = self._model.slots[slot].closed
        for layer, spans, features in catalogs.alikes(
            slot, self._model.core.language, window.said, window.start, window.end, window.edges
        ):
            scores = features.dot(self._model.ranker).tolist()
            for at, (row, first, end) in enumerate(spans.tolist()):
                log_odds, first, end = min(scores[at] + log(prior), 50), low + first, low + end
                if log_odds > _NEGLIGIBLE and self._may_be(features[at], words[first:end], closed=closed):
                    yield Guess(log_odds, slot, first, end, Place(layer, row))

    def _may_be(self, features: Floats, words: list[Word], *, closed: bool) -> bool:
        """A closed slot takes the same sounds, or a slip that makes no word. Tim's lamp is not Tom's.

        Nor is Tim Tom in an open slot: one short real word may as well be another name.
        """
        if features[SOUND] <= SAME_SOUND:
            return True
        if not closed:
            return len(words) > 1 or len(words[0].said) > _SHORT or has_nonword(words, self._model.core)
        if features[SOUND] > NO_WORD_SLIP or not features[NEW] == features[RAREST_NEW] >= 1.5:
            return False
        return has_nonword(words, self._model.core)

    def _choose(
        self, catalogs: Catalogs, words: list[Word], guesses: Iterable[list[Guess]], others: list[Slot]
    ) -> list[SoundsLike]:
        """Return the regions' names, the longest where they overlap."""
        names = filter(None, (self._decide(catalogs, words, found, others) for found in guesses))
        chosen: list[SoundsLike] = []
        for name in sorted(names, key=lambda name: name.start - name.end):
            if all(name.end <= other.start or other.end <= name.start for other in chosen):
                chosen.append(name)
        return chosen

    def _decide(
        self, catalogs: Catalogs, words: list[Word], guesses: list[Guess], others: list[Slot]
    ) -> SoundsLike | None:
        """Return the likeliest entry with its near ties, or nothing if the name may well be unlisted."""
        odds: dict[tuple[int, Place], tuple[float, Guess]] = {}
        total, top = 1.0, 0.0
        for guess in sorted(guesses, reverse=True):
            odd = exp(guess.log_odds)
            if odd * (_CONFIRMED if guess.slot in catalogs.linked else 1) < max(ALTERNATIVE * top, 0.5):
                total += odd  # too unlikely to be worth finding its entry
                continue
            start, end = words[guess.first].start, words[guess.end - 1].end
            apart = [slot for slot in others if slot.match and (slot.end <= start or end <= slot.start)]
            place, agreement = self._names.namesake(catalogs, guess.slot, guess.place, apart)
            if place is not None and (guess.slot, place) not in odds:
                odd *= (1, _CONFIRMED, _CONTRADICTED)[agreement]
                odds[guess.slot, place], total, top = (odd, guess), total + odd, max(top, odd)
        if not odds:
            return None
        ranked = sorted(odds.items(), key=lambda item: -item[1][0])
        best = ranked[0][1][1]
        ties = [
            (place, odd / total)
            for (slot, place), (odd, _) in ranked[: 1 + MAX_ALTERNATIVES]
            if slot == best.slot and odd >= ALTERNATIVE * top
        ]
        if top / total < ACCEPTED and sum(share for _, share in ties) < ONE_OF_THEM:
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
