"""Answers a request with the intents that Home Assistant is to run, or with something to say."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..data.records import Entry
from ..engine.conversation.words import Word, words_of
from ..engine.engine import Engine
from ..engine.results import Command, Result
from ..server.wyoming_events import Conversations
from ..text.marks import cue_bit
from .domains import ACTS_ON, INSTEAD, PLAY, group_of
from .home import Home, Thing
from .names import Fit, Names, key_of
from .replies import SAID, Phrasebook
from .sentences import ARTIST, KIND, TITLE, Kinds
from .targets import Order, Targets, Unmet

_MOST_CHOICES = 4  # that a question reads out
_ABOUT_TARGETS = ("name", "area", "floor", "domain", "device_class")


class Call(NamedTuple):
    intent: str
    slots: dict[str, Any]
    reply: str | None = None  # a template, for Home Assistant to fill in
    media: str | None = None  # the URI of the library's item that is to be played


class Answer(NamedTuple):
    calls: list[Call] = []
    speech: str = ""  # if there are none
    asks: bool = False


class _Turn(NamedTuple):
    result: Result
    chosen: dict[int, list[Thing]] = {}  # by command, where the user was asked
    asked: tuple[int, list[Thing]] | None = None


class Agent:
    def __init__(self, engine: Engine, phrasebook: Phrasebook, kinds: Kinds, state_of: Callable[[str], str]) -> None:
        self.engine, self.phrasebook, self._kinds, self._state_of = engine, phrasebook, kinds, state_of
        self._turns = Conversations[_Turn]()
        for slot in {*Names(Home(), {}, ()).catalogs, TITLE, ARTIST} & engine.slots.keys():
            engine.replace_entries(slot, [])  # the stand-ins
        self._names = Names(Home(), kinds, phrasebook.words)

    def move_to(self, home: Home) -> None:
        """Take in the home as it is now. Requests may be answered meanwhile."""
        names = Names(home, self._kinds, self.phrasebook.words)
        for slot in names.catalogs.keys() & self.engine.slots.keys():
            old, new = self._names.catalogs[slot].items(), names.catalogs[slot].items()
            for edit, pairs in ((self.engine.remove_entries, old - new), (self.engine.add_entries, new - old)):
                if pairs:
                    edit(slot, [Entry(phrase, key) for key, phrase in sorted(pairs)])
        self._names = names

    def answer(self, text: str, context: dict[str, Any]) -> Answer:
        """`context` may have a `conversation_id`, a `satellite_id` and a `device_id`."""
        whereabouts, last = self._names.home.whereabouts, self._turns.take(context)
        here = whereabouts.get(str(context.get("satellite_id"))) or whereabouts.get(str(context.get("device_id")))
        if last and last.asked and (picked := self._picked(text, last.asked[1])):
            turn = _Turn(last.result, last.chosen | {last.asked[0]: picked})
        else:
            turn = _Turn(self.engine.parse(text, previous=last.result if last else None))
        answer, turn = self._carry_out(turn, here, follows=last is not None)
        self._turns.keep(context, turn)
        return answer

    def _carry_out(self, turn: _Turn, here: str | None, *, follows: bool) -> tuple[Answer, _Turn]:
        """Nothing is done unless every command can be."""
        result, calls, targets = turn.result, [], Targets(self._names, self._state_of)
        if result.refusal or result.intent is None:
            return Answer(speech=self._refusal(result)), turn
        words = words_of(result.text, self.engine.model.core)
        outside = [word for word in words if not any(word.is_in(each.slots) for each in result.commands)]
        for at, command in enumerate(result.commands):
            own = _words_of(command, result, outside)
            sweeping = any(word.marks & cue_bit("everything") for word in own)
            slots = {slot.slot: slot for slot in command.slots}
            order = Order(command.intent or "", slots, "area" in command.needs, here, sweeping)
            try:
                if len(slots) < len(command.slots) or self._is_unsafe(order, result, own, follows):
                    raise Unmet("no_intent")
                acts = order.named or order.intent in ACTS_ON
                things = turn.chosen.get(at) or (targets.find(order) if acts else [])
                said = " ".join(result.text[word.start : word.end] for word in own)
                calls += self._calls(order, things, targets, said)
            except Unmet as unmet:
                speech = f"{self.phrasebook.error(unmet.key, unmet.fields)}{self._choices(unmet.choices)}"
                asked = (at, unmet.choices) if unmet.choices else None
                return Answer(speech=speech, asks=bool(asked)), turn._replace(asked=asked)
        return Answer(calls), turn

    def _is_unsafe(self, order: Order, result: Result, words: list[Word], follows: bool) -> bool:
        if not (slot := order.named) or not slot.text:
            return False
        fits = self._names.things.get(slot.id or "", {})
        is_whole = Fit.WHOLE in fits.values() and slot.match != "sound"
        if not (is_whole or follows or result.then) and all(word.is_idle for word in words):
            return True  # a stray word is no command
        # The words may be, or be part of, the name of something that is not exposed.
        before, after = key_of(result.text[: slot.start]).split(), key_of(result.text[slot.end :]).split()
        return any(
            key_of(" ".join([*before[first:], slot.text, *after[:end]])) in self._names.hidden
            for first in range(max(len(before) - 3, 0), len(before) + 1)
            for end in range(min(len(after), 3) + 1)
            if not (is_whole and first == len(before) and not end)
        )

    def _calls(self, order: Order, things: list[Thing], targets: Targets, words: str) -> list[Call]:
        areas = self._names.home.areas
        values: dict[str, Any] = {name: slot.value for name, slot in order.slots.items() if name != KIND}
        places = targets.places(order)
        if order.local and not places and order.here in areas:
            places = {"area": [areas[order.here]]}
        for slot, meant in places.items():
            if len(meant) > 1 and not things:
                raise Unmet(f"no_{slot}", **{slot: order.slots[slot].text})
            values[slot] = meant[0].names[0]
        if order.local and not places and not things and order.intent != "HassClimateGetTemperature":
            raise Unmet("no_intent")
        media = None
        if title := order.slots.get(TITLE):
            media = title.id if things and things[0].platform == "music_assistant" else None
            values[TITLE] = " ".join(str(values.pop(slot)) for slot in (TITLE, ARTIST) if slot in values)
        said = {name: slot.text for name, slot in order.slots.items() if slot.text and not slot.match}
        said |= {name: slot.text for name, slot in order.slots.items() if slot.text and name not in places}
        intent, group = order.intent, order.value("domain")
        if things:
            first = things[0]
            intent, group = INSTEAD.get((intent, first.domain), intent), group_of(first.domain)
            said |= {"name": first.names[0]} if order.named or len(things) == 1 else {}
            said |= {"area": areas[first.area].names[0]} if first.area in areas and "area" not in values else {}
        shape = {*values, *["name"] * (intent != order.intent)} - {"domain"} & {*order.slots, "name"}
        spoken = {name for name in shape if name == "name" or order.slots[name].text or order.slots[name].id}
        reply = self.phrasebook.response(intent, spoken, group, words)
        extra = {SAID: said} | ({"preferred_area_id": order.here} if order.here else {})
        if not things or not intent.startswith("Hass"):
            return [Call(intent, values | ({"name": said["name"]} if things else {}) | extra, reply)]
        if intent == "HassVacuumCleanArea":  # its area is where to go, not where the vacuum is
            return [Call(intent, values | {"name": things[0].id} | extra, reply)]
        rest = {name: value for name, value in values.items() if name not in _ABOUT_TARGETS}
        extra[SAID] = {name: values[name] for name in _ABOUT_TARGETS if name in values} | said
        if len(things) > 1 and not order.named and self._are_all(things, values, places):
            return [Call(intent, values | extra, reply)]
        return [
            Call(
                INSTEAD.get((order.intent, thing.domain), order.intent),
                rest | {"name": thing.id, "domain": thing.domain} | extra,
                None if at else reply,
                media if intent == PLAY else None,
            )
            for at, thing in enumerate(things)
        ]

    def _are_all(self, things: list[Thing], values: Mapping[str, Any], places: Mapping[str, list[Any]]) -> bool:
        """Tell whether Home Assistant would find just these by itself, in one call."""
        return {*things} == {
            thing
            for thing in self._names.by_domain.get(values.get("domain", ""), ())
            if values.get("device_class") in (None, thing.device_class)
            and all(thing.area in meant[0].areas for meant in places.values())
        }

    def _refusal(self, result: Result) -> str:
        if result.refusal and result.refusal.reason == "unknown_value":
            for slot in result.slots:
                if slot.match is None and (field := {"name": "entity", "area": "area", "floor": "floor"}.get(slot.slot)):
                    return self.phrasebook.error(f"no_{field}", {field: slot.text})
        return self.phrasebook.error("no_intent")

    def _choices(self, things: list[Thing]) -> str:
        """Name the things by whatever tells them apart."""
        areas = self._names.home.areas
        rooms = [areas[thing.area].names[0] if thing.area in areas else thing.names[0] for thing in things]
        for labels in ([thing.names[0] for thing in things], rooms):
            if 1 < len(set(labels)) == len(labels) <= _MOST_CHOICES:
                return f". {self.engine.model.language_file.messages.either.join(labels)}?"
        return ""

    def _picked(self, text: str, things: list[Thing]) -> list[Thing]:
        """Return the things that an answer such as "the one in the kitchen" or "both" picks."""
        words, areas = words_of(text, self.engine.model.core), self._names.home.areas
        if any(word.cues for word in words):
            return []
        everything = [word for word in words if word.marks & cue_bit("everything")]
        said = {key_of(text[w.start : w.end]) for w in words if (w.is_telling or text[w.start].isdigit()) and w not in everything}
        fitting = [
            thing
            for thing in things
            for room in [areas[thing.area].names if thing.area in areas else ()]
            if said <= {*key_of(" ".join([*thing.names, *room])).split()}
        ]
        rooms = {thing.area for thing in fitting}
        is_room = len(rooms) == 1 and not any(said & {*key_of(t.names[0]).split()} for t in fitting)
        return fitting if everything or (said and (len(fitting) == 1 or is_room)) else []


def _words_of(command: Result | Command, result: Result, outside: list[Word]) -> list[Word]:
    """Return the words outside slots that lie between the command's neighbours."""
    at = [each is command for each in result.commands].index(True)
    start = max((slot.end for each in result.commands[:at] for slot in each.slots), default=0)
    later = (slot.start for each in result.commands[at + 1 :] for slot in each.slots if slot.end > start)
    end = min(later, default=len(result.text))
    return [word for word in outside if start <= word.start < end]
