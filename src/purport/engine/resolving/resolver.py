"""Turns tagged words into values: a catalog's entry, a typed value, or the words as heard."""

from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ... import values
from ...catalog.layers import Catalogs, Place
from ...catalog.matching import NAMED, SOUNDS_LIKE, spoken_keys
from ...text.language import base_code
from ...text.spoken import ARTICLES, spoken_words
from ...text.strings import pack
from ...text.tokens import ACCENTS, PUNCTUATION_BEFORE, SPACED, folded_tokens, tokenize
from ..decoding.patterns import compile_patterns, widen_to_numbers, widen_to_pattern
from ..model import Model
from ..results import Alternative, Match, Slot

MAX_ALTERNATIVES = 5
# How closely an entry's name fits the words, closest first.
VERBATIM, SAME_ACCENTS, EXACT, SPOKEN, REWORDED = range(5)
_MOST_COMPARED = 50


class Option(NamedTuple):
    """An entry that the words may mean. Options sort best first."""

    contradicted: bool  # by another slot of the request
    closeness: int
    obscurity: float
    place: Place
    name: str


class SoundsLike(NamedTuple):
    """Words that are likely a misheard name."""

    slot: int
    start: int
    end: int
    first_token: int
    end_token: int
    entries: list[tuple[Place, float]]  # with their probabilities, best first


class Resolver:
    def __init__(self, model: Model) -> None:
        self._slots, self._language, self._code = model.slots, model.core.language, base_code(model.language)
        self._ranker = model.ranker
        self.patterns = compile_patterns([slot.patterns for slot in model.slots])

    def resolve(
        self,
        catalogs: Catalogs,
        text: str,
        spans: list[tuple[int, ...]],
        slots: list[Slot],
        now: datetime | None,
        misheard: Sequence[SoundsLike] = (),
    ) -> list[Slot]:
        """Give values to `slots`, which hold the decoder's `spans` as heard. A typed slot may stay text."""
        resolved = list(slots)
        shared = []
        for at, (number, start, _, layer, row, fit, count) in enumerate(spans):
            slot = slots[at]
            if number in catalogs.slots:
                if fit == SOUNDS_LIKE:
                    slot = self.by_sound(catalogs, text, next(one for one in misheard if one.start == start))
                elif count == 1 and row >= 0:
                    entries = catalogs.entries(number, layer)
                    name = entries.names.get(row)
                    exact = name.lower() == slot.text.lower()
                    exact = (
                        exact or self._closeness(catalogs, number, Place(layer, row), fit, slot.text) <= EXACT
                    )
                    slot = replace(
                        slot, value=name, id=entries.id_of(row, name), match="exact" if exact else "spoken"
                    )
                else:
                    shared.append(at)
            resolved[at] = slot
        # Names that several entries share come last, so that the other slots can settle them.
        for at in shared:
            resolved[at] = self._choose(catalogs, spans[at], resolved[at], resolved)
        for at, span in enumerate(spans):
            if self._slots[span[0]].type or span[0] in self.patterns:
                resolved[at] = self._typed(text, span[0], resolved[at], now)
        for at in range(len(spans) - 1, 0, -1):
            if whole := self._joined(
                text, spans[at - 1][0], spans[at][0], resolved[at - 1], resolved[at], now
            ):
                resolved[at - 1 : at + 1] = [whole]
                del spans[at - 1]
        return resolved

    def _joined(
        self, text: str, before: int, number: int, first: Slot, second: Slot, now: datetime | None
    ) -> Slot | None:
        """Mend a value that the tagger cut in two: "1 hour, 5 minutes", or the title "don't stop"."""
        if first.match or text[first.end : second.start].strip(", ") not in ("", "and"):
            return None
        heard, known = text[first.start : second.end], self._slots[number]
        whole = Slot(
            second.slot,
            first.start,
            second.end,
            heard,
            heard,
            None,
            None,
            min(first.confidence, second.confidence),
        )
        if before == number and second.start < first.end:  # both grew over one number
            return (
                replace(first, confidence=whole.confidence)
                if first.end == second.end
                else self._typed(text, number, whole, now)
            )
        if before == number and known.type == "duration":
            whole = self._typed(text, number, whole, now)
            return None if whole.value is heard else whole
        return (
            whole
            if first.text.lower() in ("don't", "don’t", "dont") and not known.closed and not known.type
            else None
        )

    def options(self, catalogs: Catalogs, number: int, heard: str, others: list[Slot]) -> list[Option]:
        """Return the entries that are said like `heard`, best first."""
        found = catalogs.look_up(number, int(spoken_keys([heard], self._language)[0]))
        ranked = []
        for (place, fit), contradicted in zip(
            found, self.contradictions(catalogs, number, [p for p, _ in found], others), strict=True
        ):
            entries = catalogs.entries(number, place.layer)
            # Later layers hold what the user added, or sent with this request.
            standing = entries.counts.item(place.row) + entries.weights.item(place.row)
            ranked.append((contradicted, fit, -place.layer, -standing, place))
        return sorted(
            Option(
                contradicted,
                self._closeness(catalogs, number, place, fit, heard),
                order,
                place,
                catalogs.entries(number, place.layer).names.get(place.row),
            )
            for order, (contradicted, fit, _, _, place) in enumerate(sorted(ranked)[:_MOST_COMPARED])
        )

    def by_sound(self, catalogs: Catalogs, text: str, found: SoundsLike) -> Slot:
        choices = []
        for (layer, row), probability in found.entries:
            entries = catalogs.entries(found.slot, layer)
            name = entries.names.get(row)
            choices.append(Alternative(name, entries.id_of(row, name), probability))
        (best, *others), heard = choices, text[found.start : found.end]
        name = self._slots[found.slot].name
        return Slot(
            name, found.start, found.end, heard, best.value, best.id, "sound", best.confidence, (*others,)
        )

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

    def contradictions(
        self, catalogs: Catalogs, number: int, places: list[Place], others: list[Slot]
    ) -> list[bool]:
        """Tell for each entry whether its column for another slot says other than the request does."""
        verdicts = [False] * len(places)
        if not catalogs.has_links(number):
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

    def _choose(self, catalogs: Catalogs, span: tuple[int, ...], slot: Slot, others: list[Slot]) -> Slot:
        number, article, (_, _, rest) = span[0], slot.text.split(" ")[0].lower(), slot.text.partition(" ")
        options = self.options(catalogs, number, slot.text, others) if span[-1] else []
        if not options and rest and article in ARTICLES.get(self._code, ()):
            options = [
                option._replace(closeness=REWORDED) for option in self.options(catalogs, number, rest, others)
            ]
        if not options:
            return slot
        best = options[0]
        tied = [option for option in options if option[:2] == best[:2]]
        popularity = [
            1 + catalogs.entries(number, option.place.layer).counts.item(option.place.row) for option in tied
        ]
        shares = [slot.confidence * count / sum(popularity) for count in popularity]
        shares.sort(reverse=True)
        first, *alternatives = (
            Alternative(
                option.name,
                catalogs.entries(number, option.place.layer).id_of(option.place.row, option.name),
                share,
            )
            for option, share in zip(tied[: 1 + MAX_ALTERNATIVES], shares, strict=False)
        )
        match: Match = "exact" if best.closeness <= EXACT else "spoken"
        return replace(
            slot,
            value=first.value,
            id=first.id,
            match=match,
            confidence=first.confidence,
            alternatives=tuple(alternatives),
        )

    def _closeness(self, catalogs: Catalogs, number: int, place: Place, fit: int, heard: str) -> int:
        if fit != NAMED:
            return REWORDED
        entries = catalogs.entries(number, place.layer)
        names = [entries.names.get(place.row), *(entries.entry(place.row).aliases if entries.aliases else ())]
        if heard in names:
            return VERBATIM
        if heard.lower() in map(str.lower, names):
            return SAME_ACCENTS
        tokens = tokenize(pack([heard, *names]), self._language.characters)
        words, rows, first = folded_tokens(tokens), tokens.rows.tolist(), tokens.first.tolist()
        spelled, *spellings = (_Spelling.of(words[a:b], rows[a:b]) for a, b in pairwise(first))
        return min(spelled.closeness(other) for other in spellings)

    def _typed(self, text: str, number: int, slot: Slot, now: datetime | None) -> Slot:
        if slot.match is None and number in self.patterns:
            start, end = widen_to_pattern(self.patterns[number], text, slot.start, slot.end)
            slot = replace(slot, start=start, end=end, text=(heard := text[start:end]), value=heard)
        known = self._slots[number]
        if known.type and slot.match is None:  # "2" is not all of "2.5"
            start, end = widen_to_numbers(text, slot.start, slot.end)
            slot = replace(slot, start=start, end=end, text=(heard := text[start:end]), value=heard)
        value = values.resolve(known.type, str(slot.value), self._code, now) if known.type else None
        if isinstance(value, int | float) and slot.match is None:
            if known.bounds and not known.bounds[0] <= value <= known.bounds[1]:
                return slot
            value = value if known.scale == 1 else value * known.scale
        return slot if value is None else replace(slot, value=value)

    def is_valid(self, number: int, slot: Slot) -> bool:
        """Tell whether a resolved slot has a value of the kind that its declaration promises."""
        known = self._slots[number]
        if slot.match is not None:
            return True
        if known.type:
            return slot.value is not slot.text  # `_typed` leaves the very string only when it fails
        return not known.closed or any(
            pattern.fullmatch(slot.text) for pattern in self.patterns.get(number, ())
        )


class _Spelling(NamedTuple):
    letters: str
    breaks: set[int]  # where a word begins, in letters
    spaces: set[int]  # the breaks that are a space and nothing else
    accents: list[int]

    @classmethod
    def of(cls, words: list[str], rows: list[list[int]]) -> "_Spelling":
        words = [word if word not in "#@$" else "" for word in words]
        starts = [0, *accumulate(map(len, words))]
        spaces = {
            at for at, row in zip(starts, rows, strict=False) if row[SPACED] and not row[PUNCTUATION_BEFORE]
        }
        return cls("".join(words), set(starts), spaces, [row[ACCENTS] for row in rows if row[ACCENTS]])

    def closeness(self, other: "_Spelling") -> int:
        if self.letters != other.letters or not (self.spaces <= other.breaks and other.spaces <= self.breaks):
            return SPOKEN
        return SAME_ACCENTS if self.accents == other.accents else EXACT
