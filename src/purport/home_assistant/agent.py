"""Answers a request with the intents that Home Assistant is to run, or with something to say."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..data.records import Entry
from ..engine.conversation.words import Word
from ..engine.engine import Engine
from ..engine.results import Result
from ..server.wyoming_events import Conversations
from ..text.marks import cue_bit
from .calls import Call, calls_for
from .domains import ACTS_ON, NEVER_MIND, OFF, ON
from .hearing import Heard, Hearer
from .home import Home, Thing
from .names import Names, key_of
from .replies import Phrasebook
from .sentences import ARTIST, TITLE, Kinds
from .targets import Order, Targets, Unmet

_MOST_CHOICES = 4  # that a question reads out
_SLIGHT, _SURE = (
    0.25,
    0.6,
)  # to open a door: the most that a name may be misheard by, and the least confidence
_EVERYTHING = cue_bit("everything")
_UNKNOWN = {"name": "entity", "area": "area", "floor": "floor"}  # by slot, as Home Assistant's errors say it


class Answer(NamedTuple):
    calls: list[Call] = []  # noqa: RUF012
    speech: str = ""  # if there are none
    asks: bool = False


class _Turn(NamedTuple):
    heard: Heard
    chosen: dict[int, list[Thing]]  # by command, where the user was asked
    asked: tuple[int, list[Thing]] | None = None


class Agent:
    def __init__(
        self, engine: Engine, phrasebook: Phrasebook, kinds: Kinds, state_of: Callable[[str], str]
    ) -> None:
        self.engine, self.phrasebook, self._kinds, self._state_of = engine, phrasebook, kinds, state_of
        self._ordinary = phrasebook.words.union(
            engine.model.own_words.words if engine.model.own_words else ()
        )
        self._names, self._turns = (
            Names(Home(), kinds, (), engine.model.core.language),
            Conversations[_Turn](),
        )
        for slot in (*self._names.catalogs, TITLE, ARTIST):
            if slot in engine.slots and engine.slots[slot].entries:
                engine.replace_entries(slot, [])  # the stand-ins

    def move_to(self, home: Home) -> None:
        """Take in the home as it is now. Requests may be answered meanwhile."""
        names = Names(home, self._kinds, self._ordinary, self.engine.model.core.language)
        for slot in sorted(names.catalogs.keys() & self.engine.slots.keys()):
            old, new = self._names.catalogs[slot].items(), names.catalogs[slot].items()
            for edit, pairs in (
                (self.engine.remove_entries, old - new),
                (self.engine.add_entries, new - old),
            ):
                if pairs:
                    edit(slot, [Entry(phrase, key) for key, phrase in sorted(pairs)])
        self._names = names

    def answer(self, text: str, context: dict[str, Any]) -> Answer:
        """`context` may have a `conversation_id`, a `satellite_id` and a `device_id`."""
        hearer, last = Hearer(self.engine, self.phrasebook, self._names), self._turns.take(context)
        places = (
            hearer.names.home.whereabouts.get(str(context.get(key))) for key in ("satellite_id", "device_id")
        )
        if last and last.asked and (picked := _picked(text, last.asked[1], hearer)):
            turn = _Turn(last.heard, last.chosen | {last.asked[0]: picked})
        else:
            turn = _Turn(hearer.hear(text, last.heard.result if last else None), {})
        if any(command.intent == NEVER_MIND for command in turn.heard.result.commands):
            return Answer([Call(NEVER_MIND, {})])
        answer, asked = self._carry_out(turn, hearer, next(filter(None, places), None), follows=bool(last))
        if answer.calls or asked or turn.heard.result.refusal:
            self._turns.keep(context, turn._replace(asked=asked))
        return answer

    def _carry_out(
        self, turn: _Turn, hearer: Hearer, here: str | None, *, follows: bool
    ) -> tuple[Answer, tuple[int, list[Thing]] | None]:
        """Nothing is done unless every command can be."""
        (result, slip), calls, targets = turn.heard, [], Targets(hearer.names, self._state_of)
        if not result.intent:
            return Answer(speech=self._refusal(result)), None
        for at, (command, words) in enumerate(hearer.commands(result)):
            try:
                if hearer.is_doubtful(command, result, words, follows=follows):
                    raise Unmet("no_intent")
                slots = {slot.slot: slot for slot in command.slots}
                order = Order(
                    intent=command.intent or "",
                    slots=slots,
                    words=" ".join(result.text[word.start : word.end] for word in words),
                    places=targets.places(slots),
                    local="area" in command.needs,
                    here=here,
                    sweeping=any(word.marks & _EVERYTHING for word in words),
                )
                things = (
                    targets.find(order, turn.chosen.get(at)) if order.named or order.intent in ACTS_ON else []
                )
                is_sure = slip <= _SLIGHT and command.confidence > _SURE
                if not is_sure and any(_lets_in(order.intent, thing) for thing in things):
                    raise Unmet("no_intent")
                calls += calls_for(order, things, hearer.names, self.phrasebook)
            except Unmet as unmet:
                speech = self.phrasebook.error(unmet.key, unmet.fields) + self._question(unmet.choices)
                return Answer(speech=speech, asks=bool(unmet.choices)), (
                    at,
                    unmet.choices,
                ) if unmet.choices else None
        return Answer(calls), None

    def _refusal(self, result: Result) -> str:
        for slot in result.slots if result.refusal and result.refusal.reason == "unknown_value" else ():
            if (
                slot.match is None
                and (field := _UNKNOWN.get(slot.slot))
                and key_of(slot.text) not in self._names.words
            ):
                return self.phrasebook.error(f"no_{field}", {field: slot.text})
        return self.phrasebook.error("no_intent")

    def _question(self, things: list[Thing]) -> str:
        """Name the things by whatever tells them apart."""
        areas = self._names.home.areas
        rooms = [areas[thing.area].names[0] if thing.area in areas else thing.names[0] for thing in things]
        for labels in ([thing.names[0] for thing in things], rooms):
            if 1 < len(set(labels)) == len(labels) <= _MOST_CHOICES:
                return f". {self.engine.model.language_file.messages.either.join(labels)}?"
        return ""


def _lets_in(intent: str, thing: Thing) -> bool:
    if thing.domain == "lock":
        return intent == OFF
    return intent in (ON, "HassSetPosition") and thing.device_class in ("door", "garage", "gate")


def _picked(text: str, things: list[Thing], hearer: Hearer) -> list[Thing]:
    """Return the things that an answer such as "the one in the kitchen" or "both" picks."""

    def is_naming(word: Word) -> bool:
        return (word.is_telling or text[word.start].isdigit()) and not word.marks & _EVERYTHING

    def has(names: tuple[str, ...]) -> bool:
        return said <= {*key_of(" ".join(names)).split()}

    words, areas = hearer.words(text), hearer.names.home.areas
    if any(word.cues for word in words):
        return []
    said = {key_of(text[word.start : word.end]) for word in words if is_naming(word)}
    rooms = {thing: areas[thing.area].names if thing.area in areas else () for thing in things}
    fitting = [thing for thing in things if has(thing.names + rooms[thing])]
    if any(word.marks & _EVERYTHING for word in words):
        return fitting
    in_room = [thing for thing in things if has(rooms[thing])]
    if len({thing.area for thing in in_room}) == 1 and len(in_room) < len(things):
        return in_room
    return fitting if said and len(fitting) == 1 else []
