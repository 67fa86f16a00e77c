"""Chooses among the catalog entries that are said like some words."""

from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from ...catalog.entries import Entries
from ...catalog.layers import Catalogs, Place
from ...catalog.matching import NAMED, spoken_keys
from ...text.lexicon import gloss
from ...text.spoken import spoken_words
from ...text.strings import pack
from ...text.tokens import tokenize
from ..model import Model
from ..results import MAX_ALTERNATIVES, Alternative, Slot
from .spelling import REWORDED, closeness, match_of

_MOST_COMPARED = 50
_SAME_KIND = 0.2  # a cosine; unrelated words are within about 0.1 of 0


class Option(NamedTuple):
    """An entry that the words may mean. Options sort best first."""

    contradicted: bool  # by another slot of the request
    closeness: int
    obscurity: int
    place: Place


class SoundsLike(NamedTuple):
    """Words that are likely a misheard name."""

    slot: int
    start: int
    end: int
    first_token: int
    end_token: int
    entries: list[tuple[Place, float]]  # with their probabilities, best first


class Names:
    """Slots go by their numbers in the model. `others` are the request's other slots."""

    def __init__(self, model: Model) -> None:
        self._slots, self._language, self._ranker = model.slots, model.core.language, model.ranker
        self._lexicon = model.core.lexicon
        self._articles = model.language_file.names.articles

    def only(self, entries: Entries, row: int, fit: int, slot: Slot) -> Slot:
        """Give the slot the one entry that its words matched."""
        name, entry_id = entries.identify(row)
        exact = name.lower() == slot.text.lower()
        match = "exact" if exact else match_of(self._closeness(entries, row, fit, slot.text))
        return replace(slot, value=name, id=entry_id, match=match)

    def choose(
        self, catalogs: Catalogs, number: int, slot: Slot, others: list[Slot], *, listed: bool
    ) -> Slot:
        """Give the slot the best of the entries that share its words, or its words without an article."""
        options = self.options(catalogs, number, slot.text, others) if listed else []
        article, _, rest = slot.text.partition(" ")
        if not options and rest and article.lower() in self._articles:
            options = [
                option._replace(closeness=REWORDED) for option in self.options(catalogs, number, rest, others)
            ]
        if not options:
            return slot
        tied = [option.place for option in options if option[:2] == options[0][:2]]
        counts = sorted(
            (1 + catalogs.entries(number, layer).counts.item(row) for layer, row in tied), reverse=True
        )
        unit = slot.confidence / sum(counts)
        best, *alternatives = (
            Alternative(*catalogs.identify(number, place), unit * count)
            for place, count in zip(tied[: 1 + MAX_ALTERNATIVES], counts, strict=False)
        )
        return replace(
            slot,
            value=best.value,
            id=best.id,
            match=match_of(options[0].closeness),
            confidence=best.confidence,
            alternatives=tuple(alternatives),
        )

    def by_sound(self, catalogs: Catalogs, text: str, found: SoundsLike) -> Slot:
        best, *others = (
            Alternative(*catalogs.identify(found.slot, place), share) for place, share in found.entries
        )
        name, heard = self._slots[found.slot].name, text[found.start : found.end]
        return Slot(
            name, found.start, found.end, heard, best.value, best.id, "sound", best.confidence, (*others,)
        )

    def options(self, catalogs: Catalogs, number: int, heard: str, others: list[Slot]) -> list[Option]:
        """Return the entries that are said like `heard`, best first."""
        found = catalogs.look_up(number, spoken_keys([heard], self._language).item(0))
        if not found:
            return []
        verdicts = self._contradictions(catalogs, number, [place for place, _ in found], others)
        ranked = []
        for (place, fit), contradicted in zip(found, verdicts, strict=True):
            entries = catalogs.entries(number, place.layer)
            standing = entries.counts.item(place.row) + entries.weights.item(place.row)
            # Later layers hold what the user added, or sent with this request.
            ranked.append((contradicted, fit, -place.layer, -standing, place, entries))
        options = [
            Option(contradicted, self._closeness(entries, place.row, fit, heard), order, place)
            for order, (contradicted, fit, _, _, place, entries) in enumerate(sorted(ranked)[:_MOST_COMPARED])
        ]
        return sorted(options)

    def namesake(
        self, catalogs: Catalogs, number: int, place: Place, others: list[Slot]
    ) -> tuple[Place | None, int]:
        """Return the best live entry named like the one at `place`, and 1 or -1 if the other slots confirm or
        contradict it."""
        entries = catalogs.entries(number, place.layer)
        name = entries.names.get(place.row)
        options = self.options(catalogs, number, name, others)
        if not options:
            return None, 0
        links = catalogs.entries(number, options[0].place.layer).links
        linked = any(other.slot.lower() in links for other in others)
        return options[0].place, -1 if options[0].contradicted else int(linked)

    def _contradictions(
        self, catalogs: Catalogs, number: int, places: list[Place], others: list[Slot]
    ) -> list[bool]:
        """Tell for each entry whether its column for another slot says other than the request does."""
        verdicts = [False] * len(places)
        if number not in catalogs.linked:
            return verdicts
        shelves = [catalogs.entries(number, place.layer) for place in places]
        for other in others:
            column = other.slot.lower()
            if other.slot != self._slots[number].name and any(column in entries.links for entries in shelves):
                linked = [
                    e.links[column].get(p.row) if column in e.links else ""
                    for e, p in zip(shelves, places, strict=True)
                ]
                *keys, by_value, by_text = spoken_keys(
                    [*linked, str(other.value), other.text], self._language
                ).tolist()
                for at, key in enumerate(keys):
                    verdicts[at] |= key not in (by_value, by_text) and linked[at] != other.id
        return verdicts

    def completions(self, catalogs: Catalogs, number: int, heard: str) -> list[str]:
        """Return the names that have all the words heard, and more."""
        places = catalogs.sound_alikes(number, heard, self._language, self._ranker, _MOST_COMPARED)
        names = [catalogs.entries(number, place.layer).names.get(place.row) for place in places]
        said, *spoken = map(set, spoken_words([heard, *names], self._language))
        return sorted(name for name, words in zip(names, spoken, strict=True) if said <= words)[
            :MAX_ALTERNATIVES
        ]

    def is_like_entries(self, catalogs: Catalogs, number: int, heard: str) -> bool:
        """Tell whether the words may mean the same kind of thing as the slot's names. Unknown ones may."""
        names = [
            catalogs.entries(number, place).names.get(row)
            for place, layer in enumerate(catalogs.layers)
            for row in islice(layer.live_rows(number), _MOST_COMPARED)
        ]
        tokens = tokenize(pack([heard, *names]), self._language.characters)
        vectors = gloss(tokens, self._lexicon, self._language.frequencies).sentences
        return bool(not vectors[0].any() or (vectors[1:] @ vectors[0]).max(initial=0) > _SAME_KIND)

    def _closeness(self, entries: Entries, row: int, fit: int, heard: str) -> int:
        if fit != NAMED:
            return REWORDED
        return closeness(heard, (entries.names.get(row), *entries.aliases_of(row)), self._language.characters)
