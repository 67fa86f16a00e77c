"""Parses a request with what the home tells, and doubts what the home gives cause to doubt."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from ..engine.conversation.words import Word
from ..engine.engine import Engine
from ..engine.results import Command, Result, Slot
from ..languages.phrases import END, START, VALUE, written_out
from ..text.marks import DETERMINER
from .domains import ACTS_ON, KIND, OFF, ON, PLAY, VERBATIM
from .names import Fit, Names, key_of
from .replies import Phrasebook
from .respelling import respelled

_REACH = 3  # words
_FIELDS = {"name": "entity", "area": "area", "floor": "floor"}  # by slot, in Home Assistant's errors


@cache
def _forms(phrases: tuple[str, ...]) -> list[str]:
    return [f" {form} " for form in written_out(phrases)]


def _plays(result: Result) -> bool:
    return any(command.intent == PLAY for command in result.commands)


class Heard(NamedTuple):
    result: Result
    slip: float = 0  # how unlike what was heard its names sound


class Hearer(NamedTuple):
    engine: Engine
    with_music: Engine | None
    phrasebook: Phrasebook
    names: Names

    def hear(self, text: str, previous: Result | None) -> Heard:
        result, words = self._parse(text, previous), self.words(text)
        if self.with_music and (_plays(result) or result.confidence < VERBATIM):
            musical = self.with_music.parse(text, previous=previous)
            result = musical if _plays(musical) else result
        taken = [slot for command in result.commands for slot in command.slots]
        loose = [word for word in words if not (word.is_idle or word.is_in(taken))]
        loose.sort(key=lambda word: not self._is_unknown(word, text))
        if loose and (result.confidence < VERBATIM or self._is_unknown(loose[0], text)):
            mended, slip = respelled(text, words, loose, self.engine, self.names)
            if mended != text and (second := self._parse(mended, previous)).intent:
                free = (slot.text for each in second.commands for slot in each.slots if not slot.match)
                if all(said in text for said in free):
                    return Heard(second, slip)
        return Heard(result)

    def words(self, text: str) -> list[Word]:
        return self.engine.words(text)

    def commands(self, result: Result) -> Iterator[tuple[Result | Command, list[Word]]]:
        """Yield each command, with the words outside slots that lie between its neighbours' slots."""
        commands = result.commands
        outside = [word for word in self.words(result.text) if not any(word.is_in(c.slots) for c in commands)]
        for at, command in enumerate(commands):
            start = max((slot.end for each in commands[:at] for slot in each.slots), default=0)
            later = (slot.start for each in commands[at + 1 :] for slot in each.slots if slot.end > start)
            end = min(later, default=len(result.text))
            yield command, [word for word in outside if start <= word.start < end]

    def is_doubtful(
        self, command: Result | Command, result: Result, words: list[Word], *, follows: bool
    ) -> bool:
        intent, slots, text = command.intent or "", {slot.slot: slot for slot in command.slots}, result.text
        if len(slots) < len(command.slots) or self.phrasebook.lacks_setting(intent, slots):
            return True
        if intent == "HassGetState" and not {"name", "domain", "device_class"} & slots.keys():
            return True
        if later := slots.get("conversation_command"):
            return not self.engine.parse(later.text).intent
        named = slots["name"] if "name" in slots and slots["name"].id else None
        said = [word for word in words if not word.is_idle]
        if (intent in ACTS_ON or command.needs) and intent != PLAY and command.confidence < VERBATIM:
            is_generic = not named or named.id in self.names.kinds
            if (
                self._is_relative(command, text, words)
                or (is_generic and self._narrows(text, words, slots))
                or (intent in (ON, OFF) and self._has_unknown_verb(command, text, said))
                or (intent in (ON, OFF) and any(self._runs_on(text, words, slot) for slot in command.slots))
            ):
                return True
        if not named or not named.text:
            return False
        is_whole = Fit.WHOLE in self.names.things.get(named.id or "", {}).values() and named.match != "sound"
        if slots.keys() <= {"name", KIND} and not (said or is_whole or follows or result.then):
            return True  # a whole name alone turns its thing on, but a stray word must not
        return self._names_hidden(text, named, is_whole)

    def _has_unknown_verb(self, command: Result | Command, text: str, words: list[Word]) -> bool:
        """A particle is not enough: to swap a lamp out is not to put it out."""
        start = min((slot.start for slot in command.slots if slot.text), default=len(text))
        unknown = [self._is_unknown(word, text) for word in words]
        return bool(words) and (all(unknown) or (unknown[0] and words[0].start < start))

    def excuse(self, result: Result) -> str:
        """Say why a request was refused, in Home Assistant's words."""
        if result.refusal and result.refusal.reason == "unknown_value":
            for slot in result.slots:
                field = _FIELDS.get(slot.slot)
                if field and slot.match is None and key_of(slot.text) not in self.names.words:
                    return self.phrasebook.error(f"no_{field}", {field: slot.text})
            text, places = result.text, _forms((*self.engine.model.language_file.roles.get("place", ()),))
            for lead, word in pairwise(word for word in self.words(text) if not word.is_idle):
                if f" {key_of(text[lead.start : lead.end])} {VALUE} " in places and self._is_unknown(
                    word, text
                ):
                    return self.phrasebook.error("no_area", {"area": text[word.start :].rstrip(" .!?")})
        return self.phrasebook.error("no_intent")

    def _parse(self, text: str, previous: Result | None) -> Result:
        """If it is refused, try again with only the intents that are for the things it names."""
        result = self.engine.parse(text, previous=previous)
        if result.intent or not (slots := self.names.slots_in(text)):
            return result
        intents = [
            intent for intent, usages in self.phrasebook.usages.items() if any(slots & u.keys for u in usages)
        ]
        surer = (1 + 2 * self.engine.threshold) / 3  # as it has fewer rivals
        second = (
            self.engine.parse(text, previous=previous, intents=intents, threshold=surer)
            if intents
            else result
        )
        return second if second.intent else result

    def _is_unknown(self, word: Word, text: str) -> bool:
        said = key_of(text[word.start : word.end])
        return not (word.is_idle or word.marks or said.isdigit() or said in self.names.words)

    def _is_relative(self, command: Result | Command, text: str, words: list[Word]) -> bool:
        """Tell "up by 2" from "up to 2", and "turn the lamp up" from "turn it on"."""
        file, slots = self.engine.model.language_file, [slot for slot in command.slots if slot.text]
        amounts = [
            slot for slot in slots if isinstance(slot.value, int | float) and slot.slot != "volume_step"
        ]

        def says(phrases: Iterable[str], values: list[Slot]) -> bool:
            pieces = [(word.start, key_of(text[word.start : word.end])) for word in words if not word.is_idle]
            pieces += [(slot.start, VALUE if slot in values else "?") for slot in slots]
            said = " ".join([" ", START, *(piece for _, piece in sorted(pieces)), END, " "])
            return any(form in said for form in _forms((*phrases,)))

        if amounts:
            return says(file.cues.change, amounts) and not says(file.roles.get("goal", ()), amounts)
        if command.intent not in (ON, OFF) or any(
            slot.slot in (KIND, "device_class") for slot in command.slots
        ):
            return False
        level, power = (chain(*file.opposites.get(table, {}).values()) for table in ("level", "power"))
        return says(level, slots) and not says(power, slots)

    def _runs_on(self, text: str, words: list[Word], slot: Slot) -> bool:
        """Tell whether the next word makes a name another's: the patio light is not the Patio Heater."""
        following = (
            word for word in words if slot.end and text[slot.end : word.start].isspace() and not word.marks
        )
        word, names = next((key_of(text[each.start : each.end]) for each in following), ""), self.names
        if slot.slot == "area":
            own = " ".join(
                name for place in names.places["area"].get(slot.id or "", ()) for name in place.names
            )
            return word not in key_of(own).split() and any(
                key.endswith(f" {word}") for key in names.places["area"]
            )
        fits, domain = names.things.get(slot.id or "", {}).items(), self.phrasebook.nouns.get(word)
        # Many a lamp is on a switch.
        is_one = any(
            thing.domain == domain or (thing.domain, fit) == ("switch", Fit.WHOLE) for thing, fit in fits
        )
        return slot.slot == "name" and bool(domain) and not is_one

    def _narrows(self, text: str, words: list[Word], slots: dict[str, Slot]) -> bool:
        """Tell whether a word left over may pick some out: "the skylight blind" is not any blind."""
        starts = [slots[name].start for name in ("name", "device_class") if name in slots]
        for one, two in pairwise(words):
            if one.marks & DETERMINER and text[one.end : two.start].isspace():
                leads = any(text[two.end : start].isspace() for start in starts)
                if self._is_unknown(two, text) or (leads and not (two.is_idle or two.marks)):
                    return True
        rest, names = key_of(" ".join(text[word.start : word.end] for word in words)), self.names
        places = (key for slot, keys in names.places.items() if slot not in slots for key in keys)
        things = (word for word in rest.split() if Fit.WHOLE in names.things.get(word, {}).values())
        return any(
            f" {key} " in f" {rest} " and key not in self.phrasebook.words for key in chain(places, things)
        )

    def _names_hidden(self, text: str, slot: Slot, is_whole: bool) -> bool:
        """Tell whether the slot's words are, or are part of, the name of something that is not exposed."""
        before, after = key_of(text[: slot.start]).split(), key_of(text[slot.end :]).split()
        return any(
            key_of(" ".join([*before[len(before) - left :], slot.text, *after[:right]])) in self.names.hidden
            for left in range(min(len(before), _REACH) + 1)
            for right in range(min(len(after), _REACH) + 1)
            if left or right or not is_whole
        )
