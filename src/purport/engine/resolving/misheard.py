"""The second pass: finds the catalog entries that a request's doubtful words sound like."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from math import exp, log, prod
from typing import NamedTuple

import numpy as np

from ...arrays import Bytes, Floats
from ...catalog.layers import Catalogs, Place
from ...catalog.matching import SOUNDS_LIKE
from ...catalog.sounds.alignment import MAX_WORDS, NEVER
from ...catalog.sounds.ranker import FEATURES
from ...catalog.sounds.rules import say_tokens
from ...text.hashing import find_all
from ...text.strings import pack
from ...text.tokens import START, STOP, WORD, tokenize
from ..decoding.decoder import FLAGS, PROBABILITIES, RANKING, SCOPE, SPANS, STRANGE, Decoded, Hints
from ..decoding.urging import urged, with_matches
from ..model import Model
from ..results import Slot
from .resolver import MAX_ALTERNATIVES, Resolver, SoundsLike

SURE = 0.7  # an exact match that the tagger is less sure of gets a second look
ACCEPTED = 0.7  # the probability at which an entry is taken: a wrong one is twice as bad as none
_ONE_OF_THEM = 0.85  # near ties are taken, with alternatives, when it is this likely to be one of them
_ALTERNATIVE = 0.1  # of the best entry's probability
_REACH = 3  # words that a name may have on each side of those first taken for it
_MOST_LOOK_UPS = 16
_LARGE = 100_000  # entries that make a look-up count as one more
_MOST_LETTERS = 200
# What it costs a name, in sounds per letter, to disagree with the first pass about a word. A strange word is
# one that training never saw outside a slot.
_DROPPING, _DROPPING_STRANGE, _TAKING, _LEAVING_STRANGE = 0.2, 0.4, 0.08, 0.1
_UNTAGGED, _JOINED = 0.4, 0.3  # priors of a name where the first pass saw none, or several
_URGE = 3.0  # nats a token, for the tagger to take a likely name
_NEGLIGIBLE = -4.0  # log odds
_UNLIKELY = 0.04  # a slot less likely than this is not searched
_CONTRADICTED, _CONFIRMED = 0.05, 8.0  # times the odds, by the slot that the entry has a column for
_HOPELESS = 0.5  # under the scope threshold, where no name would bring a request back
_SOUND, _NEW_WORDS, _RAREST_NEW = map(FEATURES.index, ("sound", "new words", "rarest new word"))


class Word(NamedTuple):
    first_token: int
    end_token: int
    start: int
    end: int
    said: bytes
    strange: bool
    no_word: bool  # of the language


class Region(NamedTuple):
    """Words that may be a name."""

    first: int
    end: int
    slot: int  # as the first pass tagged them, or -1
    probability: float  # of that tagging
    prior: float  # of their being one name


class Reading(NamedTuple):
    """An entry that some words may be."""

    log_odds: float
    slot: int
    first: int
    end: int
    place: Place


class Misheard:
    def __init__(self, model: Model, resolver: Resolver) -> None:
        self._model, self._resolver, core = model, resolver, model.core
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
                doubtful = doubtful or (named[spans[at][0]] and (spans[at][-1] == 0 or scores[at] < SURE))
            if doubtful:
                yield text, slice(start, end)

    def _mask(self, with_catalogs: frozenset[int]) -> tuple[list[bool], list[bool]]:
        """Mark the slots that hold names, and the intents that have one."""
        named = [number in with_catalogs and not slot.type for number, slot in enumerate(self._model.slots)]
        self._masks[with_catalogs] = named, [any(named[slot] for slot in slots) for slots in self._slots_of]
        return self._masks[with_catalogs]

    def find(self, text: str, first: Decoded, slots: list[Slot], catalogs: Catalogs) -> list[SoundsLike]:
        """Return the likely names in a text, given its first decoding and the slots that this resolved."""
        if (
            self._model.classes[0].intent
            and first.text_scores[0, SCOPE] < self._model.scope_threshold - _HOPELESS
        ):
            return []
        words, named = self._words(text), self._masks[catalogs.slots][0]
        regions, taken = self._regions(words, first, slots, named)
        readings: dict[Region, list[Reading]] = {}
        spent = 0.0
        for region, slot, prior in self._searches(regions, first, named):
            if spent >= _MOST_LOOK_UPS:
                break
            shelf = catalogs.layers[0].index.shelves.get(slot)
            spent += 1 + (min(len(shelf.entries) / _LARGE, 3) if shelf else 0)
            readings.setdefault(region, []).extend(
                self._readings(catalogs, slot, prior, words, region, taken)
            )
        found = self._choose(catalogs, words, readings.values(), slots)
        if found and len(readings) > 1 and any(catalogs.has_links(slot) for slot in catalogs.slots):
            # One misheard name may settle another, as an artist does a song.
            settled = [self._resolver.by_sound(catalogs, text, name) for name in found]
            found = self._choose(catalogs, words, readings.values(), [*slots, *settled])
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
                if prior > _UNLIKELY and not (region.prior == _JOINED and self._model.slots[slot].closed):
                    searches.append((region, slot, prior))
        return sorted(searches, key=lambda search: -search[2])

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

    def hints(self, hints: Hints, data: Bytes, found: list[SoundsLike], catalogs: Catalogs) -> Hints:
        """Add the names as matches, and urge the tagger to take them whole."""
        core, rows = self._model.core, []
        tokens = len(tokenize(data, core.language.characters).rows)
        for slot, _, _, first, end, (((layer, row), _), *_) in found:
            bucket = catalogs.entries(slot, layer).buckets.item(row)
            rows.append((first, end, slot, bucket, SOUNDS_LIKE, layer, row, 1))
        matches = np.array(rows, np.int32)
        return urged(with_matches(hints, matches), matches, tokens, core.tagger.transitions.shape[1], _URGE)

    def _words(self, text: str) -> list[Word]:
        core = self._model.core
        tokens = tokenize(pack([text]), core.language.characters)
        said, bounds = say_tokens(tokens, core.language)
        keys, offsets = tokens.rows[:, WORD].copy(), tokens.rows.tolist()
        strange = (find_all(core.words, keys) & STRANGE > 0).tolist()
        no_word = ((find_all(core.language.frequencies, keys) < 0) & self._knows_words).tolist()
        return [
            Word(
                first,
                end,
                offsets[first][START],
                offsets[end - 1][STOP],
                letters,
                strange[first],
                no_word[first],
            )
            for (first, end), letters in zip(bounds.tolist(), said.tobytes().split(b" "), strict=False)
        ]

    def _regions(
        self, words: list[Word], first: Decoded, slots: list[Slot], named: list[bool]
    ) -> tuple[list[Region], list[bool]]:
        """Return the runs of words to look up, and for each word whether it is settled."""
        regions, taken, loose = [], [False] * len(words), [word.strange for word in words]
        spans = [
            (
                slot,
                [at for at, word in enumerate(words) if start < word.end and word.start < end],
                start,
                count,
            )
            for slot, start, end, _, _, _, count in first.spans.tolist()
        ]
        for _, inside, _, _ in spans:
            for at in inside:
                loose[at] = False
        resolved, tagged = {slot.start for slot in slots if slot.match}, []
        for (slot, inside, start, count), probability in zip(spans, first.span_scores.tolist(), strict=True):
            if inside:
                region = Region(inside[0], inside[-1] + 1, slot, probability, 1)
                tagged.append(region)
                cut_short = any(loose[max(region.first - 2, 0) : region.end + 2]) or probability < SURE
                if named[slot] and (cut_short or not (count or start in resolved)):
                    regions.append(region)
                elif probability >= SURE:
                    taken[region.first : region.end] = [True] * len(inside)
        # The tagger cuts a title that it does not know at "in", "on" or "by".
        for run in [tagged[at : at + size] for size in (2, 3) for at in range(len(tagged) - size + 1)]:
            if any(part in regions for part in run) and all(
                b.first - a.end <= _REACH for a, b in pairwise(run)
            ):
                probability = prod(part.probability for part in run)
                regions.append(Region(run[0].first, run[-1].end, run[0].slot, probability, _JOINED))
        for at in range(len(words)):
            if loose[at] and not (at and loose[at - 1]):
                end = next((end for end in range(at, len(words)) if not loose[end]), len(words))
                if not any(region.first - 2 < end and at < region.end + 2 for region in regions):
                    regions.append(Region(at, end, -1, 0, _UNTAGGED))
        return regions, taken

    def _readings(
        self,
        catalogs: Catalogs,
        slot: int,
        prior: float,
        words: list[Word],
        region: Region,
        taken: list[bool],
    ) -> Iterator[Reading]:
        low, high, closed = region.first, region.end, self._model.slots[slot].closed
        while low > max(region.first - _REACH, 0) and not taken[low - 1]:
            low -= 1
        while high < min(region.end + _REACH, len(words)) and not taken[high]:
            high += 1
        said = b"".join(word.said + b" " for word in words[low:high])
        if high - low > MAX_WORDS or len(said) > _MOST_LETTERS:
            return
        costs = []  # what each word costs outside the name, less what it costs inside
        for at, word in enumerate(words[low:high], low):
            if not region.first <= at < region.end:
                rate = _LEAVING_STRANGE if word.strange else -_TAKING
            elif closed or word.said.isupper():  # without its number, it is another name
                rate = NEVER
            else:
                rate = _DROPPING_STRANGE if word.strange else _DROPPING
            costs.append(rate * (len(word.said) + 1))
        sums = np.array([[0, *accumulate(costs)], [0, *accumulate(reversed(costs))][::-1]], np.float32)
        edges = np.minimum(sums - sums.min(axis=1, keepdims=True), NEVER)
        first, end = region.first, region.end
        while first > low and words[first - 1].strange:
            first -= 1
        while end < high and words[end].strange:
            end += 1
        start, stop = (sum(len(word.said) + 1 for word in words[low:at]) for at in (first, end))
        for layer, (spans, features) in catalogs.alikes(
            slot, self._model.core.language, said, start, stop, edges
        ):
            scores = (features @ self._model.ranker + log(prior)).clip(max=50).tolist()
            for at, (row, first, end) in enumerate(spans.tolist()):
                if scores[at] > _NEGLIGIBLE and (
                    not closed or _is_slip(features[at], words[low + first : low + end])
                ):
                    yield Reading(scores[at], slot, low + first, low + end, Place(layer, row))

    def _decide(
        self, catalogs: Catalogs, words: list[Word], readings: list[Reading], others: list[Slot]
    ) -> SoundsLike | None:
        """Return the likeliest entry with its near ties, or nothing if the name may well be unlisted."""
        odds: dict[tuple[int, Place], tuple[float, Reading]] = {}
        total, top = 1.0, 0.0
        for reading in sorted(readings, reverse=True):
            odd = exp(reading.log_odds)
            if odd * (_CONFIRMED if catalogs.has_links(reading.slot) else 1) < max(_ALTERNATIVE * top, 0.5):
                total += odd  # too unlikely to be worth finding its entry
                continue
            start, end = words[reading.first].start, words[reading.end - 1].end
            apart = [slot for slot in others if slot.match and (slot.end <= start or end <= slot.start)]
            place, agreement = self._resolver.namesake(catalogs, reading.slot, reading.place, apart)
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


def _is_slip(features: Floats, words: list[Word]) -> bool:
    """A closed slot takes the same sounds, or a slight slip that makes no word. Tim's lamp is not Tom's."""
    no_word = features[_NEW_WORDS] == features[_RAREST_NEW] >= 1.5 and any(w.no_word for w in words)
    return bool(features[_SOUND] <= (0.46 if no_word else 0.21))
