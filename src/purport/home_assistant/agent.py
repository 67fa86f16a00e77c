"""Answers a request with the intents that Home Assistant is to run, or with something to say."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from ..data.records import Entry
from ..engine.conversation.words import Word
from ..engine.engine import Engine
from ..engine.model import Model
from ..languages.phrases import written_out
from ..server.wyoming_events import Conversations
from ..text.marks import ACTS, DETERMINER, cue_bit
from .calls import Call, calls_for
from .domains import ARTIST, NEVER_MIND, OFF, ON, TITLE, VERBATIM, Kinds
from .hearing import Heard, Hearer
from .home import Home, Thing
from .names import Names, key_of
from .replies import Phrasebook
from .shelving import MOST_EDITS, Library, differences, restock, stocked
from .targets import Targets, Unmet

_MOST_CHOICES = 4  # that a question reads out
# To open a door or to reach the whole home: the largest slip in a name, and the least confidence.
_SLIGHT, _SURE = 0.25, 0.6
_EVERYTHING = cue_bit("everything")


class Answer(NamedTuple):
    calls: list[Call] = []  # noqa: RUF012
    speech: str = ""  # if there are none
    asks: bool = False


class _Turn(NamedTuple):
    heard: Heard
    chosen: dict[int, list[Thing]]  # by command, where they are settled
    asked: tuple[int, list[Thing]] | None = None


class Agent:
    """Edits take turns, but requests may be answered during them."""

    def __init__(
        self, model: Model, phrasebook: Phrasebook, kinds: Kinds, state_of: Callable[[str], str]
    ) -> None:
        self.model, self.phrasebook, self._kinds, self._state_of = model, phrasebook, kinds, state_of
        self._ordinary = phrasebook.words.union(model.own_words.words if model.own_words else ())
        self._no_names = Names(Home(), kinds, (), model.core.language)
        self._turns = Conversations[_Turn]()
        self._library: Library = {}
        self._engine = stocked(model, {}, {*self._no_names.catalogs})
        self._hearer = Hearer(self._engine, None, phrasebook, self._no_names)

    def move_to(self, home: Home) -> None:
        """Take in the home as it is now."""
        self._update_names(
            self._hearer.names, Names(home, self._kinds, self._ordinary, self.model.core.language)
        )

    def shelve(self, library: Library) -> None:
        """Take in the music library as it is now."""
        changes, names = len(differences(self._library, library)), self._hearer.names
        if changes > MOST_EDITS or (changes and not self._library):
            self._engine = stocked(self.model, library, {*names.catalogs})
            self._library = library
            self._update_names(self._no_names, names)
        elif changes:
            restock(self._engine, self._library, library)
            self._library = library
            self._update_names(names, names)

    def _update_names(self, before: Names, names: Names) -> None:
        engine = self._engine
        for slot in sorted(names.catalogs.keys() & engine.slots.keys()):
            old, new = before.catalogs[slot].items(), names.catalogs[slot].items()
            for edit, pairs in ((engine.remove_entries, old - new), (engine.add_entries, new - old)):
                if pairs:
                    edit(slot, [Entry(phrase, key) for key, phrase in sorted(pairs)])
        # Any words are some song's title, so commands for the house are heard without the library.
        plain = (
            reduce(Engine.without_catalog, {TITLE, ARTIST} & engine.slots.keys(), engine)
            if self._library
            else engine
        )
        self._hearer = Hearer(plain, engine if self._library else None, self.phrasebook, names)

    def answer(self, text: str, context: dict[str, Any]) -> Answer:
        """`context` may have a `conversation_id`, a `satellite_id` and a `device_id`."""
        hearer, last = self._hearer, self._turns.take(context)
        places = (
            hearer.names.home.whereabouts.get(str(context.get(key))) for key in ("satellite_id", "device_id")
        )
        if last and last.asked and (picked := _picked(text, last.asked[1], hearer)):
            turn = _Turn(last.heard, last.chosen | {last.asked[0]: picked})
        else:
            turn = _following(text, last, hearer) if last else _Turn(hearer.hear(text, None), {})
        if any(command.intent == NEVER_MIND for command in turn.heard.result.commands):
            return Answer([Call(NEVER_MIND, {})])
        answer, turn = self._carry_out(turn, hearer, next(filter(None, places), None), follows=bool(last))
        if answer.calls or answer.asks or turn.heard.result.refusal:
            self._turns.keep(context, turn)
        return answer

    def _carry_out(
        self, turn: _Turn, hearer: Hearer, here: str | None, *, follows: bool
    ) -> tuple[Answer, _Turn]:
        """Nothing is done unless every command can be. The turn comes back with each command's things."""
        result, slip = turn.heard
        targets = Targets(hearer.names, self._state_of, self.model.language_file.names.articles)
        if not result.intent:
            return Answer(speech=hearer.excuse(result)), turn
        calls, found = [], {}
        for at, (command, words) in enumerate(hearer.commands(result)):
            try:
                if hearer.is_doubtful(command, result, words, follows=follows):
                    raise Unmet("no_intent")
                order = targets.order_of(
                    command,
                    [result.text[word.start : word.end] for word in words],
                    here,
                    sweeping=any(word.marks & _EVERYTHING for word in words),
                )
                things = found[at] = targets.find(order, turn.chosen.get(at, []))
                is_sure = slip <= _SLIGHT and command.confidence > _SURE
                is_everywhere = order.sweeping and not order.places
                is_grave = is_everywhere or any(_lets_in(order.intent, thing) for thing in things)
                if is_grave and things and not is_sure:
                    raise Unmet("no_intent")
                calls += calls_for(order, things, hearer.names, self.phrasebook)
            except Unmet as unmet:
                speech = self.phrasebook.error(unmet.key, unmet.fields) + self._question(unmet.choices)
                answer = Answer(speech=speech, asks=bool(unmet.choices))
                return answer, turn._replace(asked=(at, unmet.choices))
        return Answer(calls), _Turn(turn.heard, found)

    def _question(self, things: list[Thing]) -> str:
        """Name the things by whatever tells them apart."""
        areas = self._hearer.names.home.areas
        rooms = [areas[thing.area].names[0] if thing.area in areas else thing.names[0] for thing in things]
        for labels in ([thing.names[0] for thing in things], rooms):
            if 1 < len(set(labels)) == len(labels) <= _MOST_CHOICES:
                return f". {self.model.language_file.messages.either.join(labels)}?"
        return ""


def _lets_in(intent: str, thing: Thing) -> bool:
    if thing.domain == "lock":
        return intent == OFF
    return intent in (ON, "HassSetPosition") and thing.device_class in ("door", "garage", "gate")


def _following(text: str, last: _Turn, hearer: Hearer) -> _Turn:
    """Take a pronoun for the things of the last turn, however they were called."""
    # A word's marks are those of the longest phrase that it is in, such as the question "is it".
    words, listed = hearer.words(text), written_out(hearer.engine.model.language_file.words.pronouns)
    pronouns = [at for at, word in enumerate(words) if key_of(text[word.start : word.end]) in listed]
    if not pronouns or last.asked or not last.chosen:
        return _Turn(hearer.hear(text, last.heard.result), {})
    alone, things = hearer.hear(text, None), [thing for each in last.chosen.values() for thing in each]
    for at in pronouns[:2] if things and len(last.chosen) == 1 and alone.result.confidence < VERBATIM else ():
        word, after = words[at], words[at + 1 : at + 2]
        if word.marks & DETERMINER and any(each.is_telling and not each.marks & ACTS for each in after):
            continue  # "that light"
        heard = hearer.hear(text[: word.start] + things[0].names[0] + text[word.end :], None)
        for number, command in enumerate(heard.result.commands):
            if any(slot.slot == "name" and slot.id and slot.start == word.start for slot in command.slots):
                return _Turn(heard, {number: things})
    return _Turn(alone, {})


def _picked(text: str, things: list[Thing], hearer: Hearer) -> list[Thing]:
    """Return the things that an answer such as "the one in the kitchen" or "both" picks."""

    def is_naming(word: Word) -> bool:
        return bool(word.is_telling or text[word.start].isdigit()) and not word.marks & _EVERYTHING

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
