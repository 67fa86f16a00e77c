"""The second pass: finds the catalog entries that a request's doubtful words sound like."""

from collections.abc import Iterable, Sequence
from math import exp
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...catalog.layers import Catalogs, Place
from ...catalog.matching import SOUNDS_LIKE
from ...catalog.sounds.rules import say_packed
from ...numeric.arrays import Bytes, Ints, Longs
from ..decoding.layout import RANKING, SPAN_ENTRIES, SPAN_SLOT, STRANGE, Boxed
from ..frames import Frame, tagged_share
from ..model import Model
from ..results import MAX_ALTERNATIVES, Slot
from .guessing import guess_entries
from .names import Names, SoundsLike
from .regions import JOINED, find_regions
from .survey import SURE, Survey, survey
from .words import BEGINS, END_TOKEN, ENDS, FIRST_TOKEN

ALTERNATIVE = 0.1  # of the best entry's probability
_ACCEPTED = 0.7  # the probability at which an entry is taken: a wrong one is twice as bad as none
_ONE_OF_THEM = 0.85  # near ties are taken, with alternatives, when it is this likely to be one of them
_MOST_LOOK_UPS = 16
_LARGE = 100_000  # entries that make a look-up count as one more
_UNLIKELY, _UNLIKELY_IF_LARGE = 0.04, 0.15  # a slot less likely than this is not searched
_CONTRADICTED, _CONFIRMED = 0.05, 8.0  # times the odds, by the slot that the entry has a column for
_HOPELESS = 0.002  # a request that is less likely in scope would not be brought back by a name


class Guess(NamedTuple):
    """An entry that some words may be."""

    log_odds: float
    slot: int
    first: int
    end: int
    place: Place


class _Naming(NamedTuple):
    slots: list[bool]  # whether each holds names
    by_intent: list[list[int]]  # those that do


def is_listed(chances: Sequence[float], accepted: float) -> bool:
    """Tell whether a name is one of these near ties, best first, and not one that the catalog lacks."""
    return bool(chances) and (chances[0] >= accepted or sum(chances) >= _ONE_OF_THEM)


class Misheard:
    def __init__(self, model: Model, boxed: Boxed, names: Names) -> None:
        self._model, self._boxed, self._names, core = model, boxed, names, model.core
        self._slots_of: list[set[int]] = [set() for _ in range(core.habits.intents.max() + 1)]
        for intent, slots in zip(core.habits.intents.tolist(), model.slots_by_class(), strict=True):
            self._slots_of[intent].update(slots)
        self._closed = [slot.closed for slot in model.slots]
        self._namings: dict[frozenset[int], _Naming] = {}

    def is_doubtful(self, frame: Frame, catalogs: Catalogs) -> bool:
        """Tell whether the reading may hold a name that is unresolved or cut short."""
        named, by_intent = self._naming(catalogs.slots)
        for span, slot in zip(frame.spans, frame.slots):  # noqa: B905
            if named[span[SPAN_SLOT]] and (span[SPAN_ENTRIES] == 0 or tagged_share(slot) < SURE):
                return True
        return bool(frame.row[STRANGE] and by_intent[frame.row[RANKING]])

    def survey(self, frame: Frame, catalogs: Catalogs) -> Survey:
        return survey(frame, self._naming(catalogs.slots).slots)

    def _naming(self, with_catalogs: frozenset[int]) -> _Naming:
        if known := self._namings.get(with_catalogs):
            return known
        named = [number in with_catalogs and not slot.type for number, slot in enumerate(self._model.slots)]
        by_intent = [[slot for slot in slots if named[slot]] for slots in self._slots_of]
        return self._namings.setdefault(with_catalogs, _Naming(named, by_intent))

    def find(self, surveyed: Survey, catalogs: Catalogs) -> list[SoundsLike]:
        """Return the likely names in a request, given its first reading."""
        first = surveyed.frame
        if first.scope < _HOPELESS:
            return []
        said, bounds = say_packed(surveyed.data, self._model.core.language, catalogs.sounds)
        words, regions = find_regions(self._boxed, surveyed.data, surveyed.spans, said, bounds)
        guesses = self._guesses(self._searches(regions.tolist(), first, catalogs), words, said, catalogs)
        if not guesses:
            return []
        rows = words.tolist()
        found = self._choose(catalogs, rows, guesses, first.slots)
        if found and len(regions) > 1 and catalogs.linked:
            # One misheard name may settle another, as an artist does a song.
            others = [*first.slots, *(self._names.by_sound(catalogs, first.text, name) for name in found)]
            found = self._choose(catalogs, rows, guesses, others)
        return found

    def _searches(
        self, regions: list[list[float]], first: Frame, catalogs: Catalogs
    ) -> list[tuple[float, tuple[float, float], int, int]]:
        """Return the prior, words, number and slot of each region with each slot, likeliest first."""
        shares: dict[int, float] = {}
        odds = [ranked.confidence for ranked in first.ranking] or [1]
        total, by_intent = sum(odds), self._naming(catalogs.slots).by_intent
        for intent, odd in zip(first.row[RANKING:], odds):  # noqa: B905
            for slot in by_intent[intent]:
                shares[slot] = shares.get(slot, 0) + odd / total
        searches = []
        for number, (low, end, tagged_as, probability, one_name) in enumerate(regions):
            unsure = 1 - probability * odds[0] / total
            for slot, share in shares.items():
                prior = share * one_name * (1 if slot == tagged_as else unsure)
                # Several spans can be one title, but not one device.
                if prior > _UNLIKELY and not (one_name == JOINED and self._closed[slot]):
                    searches.append((prior, (low, end), number, slot))
        return sorted(searches, key=itemgetter(0), reverse=True)

    def _guesses(
        self,
        searches: list[tuple[float, tuple[float, float], int, int]],
        words: Longs,
        said: Bytes,
        catalogs: Catalogs,
    ) -> list[list[Guess]]:
        """Make as many of the searches as time allows. Return what they found, by region."""
        frequencies, ranker = self._model.core.language.frequencies, self._model.ranker
        guesses: dict[int, list[Guess]] = {}
        spent = 0.0
        for prior, bounds, region, slot in searches:
            if spent >= _MOST_LOOK_UPS:
                break
            shelf = catalogs.layers[0].index.shelves.get(slot)
            weight = min(len(shelf.entries) / _LARGE, 3) if shelf else 0
            if weight >= 1 and prior <= _UNLIKELY_IF_LARGE:
                continue
            spent, own = spent + 1 + weight, guesses.setdefault(region, [])
            for number, layer in enumerate(catalogs.layers):
                if catalog := layer.searchables.get(slot):
                    found = guess_entries(
                        catalog, frequencies, ranker, words, said, bounds, prior, self._closed[slot]
                    )
                    for log_odds, first, end, row in found.tolist():
                        if (slot, place := Place(number, int(row))) not in catalogs.ruled_out:
                            own.append(Guess(log_odds, slot, int(first), int(end), place))
        least = _ACCEPTED / (1 - _ACCEPTED) / (_CONFIRMED if catalogs.linked else 1)
        return [own for own in guesses.values() if own and sum([exp(one.log_odds) for one in own]) >= least]

    def _choose(
        self, catalogs: Catalogs, words: list[list[int]], guesses: Iterable[list[Guess]], others: list[Slot]
    ) -> list[SoundsLike]:
        """Return the regions' names, the longest where they overlap."""
        names = filter(None, (self._decide(catalogs, words, found, others) for found in guesses))
        chosen: list[SoundsLike] = []
        for name in sorted(names, key=lambda name: name.start - name.end):
            if all(name.end <= other.start or other.end <= name.start for other in chosen):
                chosen.append(name)
        return chosen

    def _decide(
        self, catalogs: Catalogs, words: list[list[int]], guesses: list[Guess], others: list[Slot]
    ) -> SoundsLike | None:
        """Return the likeliest entry with its near ties, or nothing if the name may well be unlisted."""
        odds: dict[tuple[int, Place], tuple[float, Guess]] = {}
        total, top = 1.0, 0.0
        for guess in sorted(guesses, reverse=True):
            odd = exp(guess.log_odds)
            if odd * (_CONFIRMED if guess.slot in catalogs.linked else 1) < max(ALTERNATIVE * top, 0.5):
                total += odd  # too unlikely to be worth finding its entry
                continue
            start, end = words[guess.first][BEGINS], words[guess.end - 1][ENDS]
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
        if not is_listed([share for _, share in ties], _ACCEPTED):
            return None
        first, last = words[best.first], words[best.end - 1]
        return SoundsLike(best.slot, first[BEGINS], last[ENDS], first[FIRST_TOKEN], last[END_TOKEN], ties)


def as_matches(found: list[SoundsLike], catalogs: Catalogs) -> Ints:
    rows = []
    for name in found:
        (layer, row), _ = name.entries[0]
        bucket = catalogs.entries(name.slot, layer).buckets.item(row)
        rows.append((name.first_token, name.end_token, name.slot, bucket, SOUNDS_LIKE, layer, row, 1))
    return np.array(rows, np.int32)
