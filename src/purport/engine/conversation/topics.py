"""Turns an earlier result back into commands that a request can lean on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import ValidationError, convert
from msgspec.structs import replace

from ...data.records import FROM_CALLER, Example
from ...errors import RequestError
from ..limits import MAX_CHARACTERS, MAX_COMMANDS, pack_checked
from ..model import Model
from ..results import Result, Slot
from .collage import Command, Piece, Reader

Previous = Result | Mapping[str, Any]
_OPEN = ("missing_value", "ambiguous", "unknown_value")  # refusals that the next request may mend
_TRIES = 6  # examples
_MOST_SLOTS = 100


class Topic(NamedTuple):
    """A command that was given, worded in full. Its frame may have slots that no one has filled yet."""

    command: Command
    asked: str | None = None  # the slot that a refusal asked for
    settled: bool = True  # it was acted on


def as_result(previous: Previous) -> Result:
    try:
        result = previous if isinstance(previous, Result) else convert(previous, Result)
    except ValidationError as error:
        raise RequestError(f"This is not an earlier result: {error}.", "previous") from None
    slots = result.all_slots
    if len(result.then) >= MAX_COMMANDS or len(slots) > _MOST_SLOTS:
        raise RequestError("This is not an earlier result: it has too many commands or slots.", "previous")
    pack_checked([result.text, *(f"{slot.text or slot.value}" for slot in slots)], "previous")
    return result


class Topics:
    def __init__(self, model: Model) -> None:
        self._model, self._names = model, {slot.key: slot.name for slot in model.slots}

    @cached_property
    def _examples(self) -> dict[str | None, list[list[Example]]]:
        """By intent, the shortest few examples for each set of slots and implied values."""
        groups: dict[tuple[str | None, object], list[Example]] = defaultdict(list)
        for example in sorted(self._model.examples(), key=lambda example: len(example.text)):
            if not any(span.unlisted for span in example.slots):
                shape = frozenset(example.fixed), frozenset(span.slot for span in example.slots)
                groups[example.intent, shape].append(example)
        found = defaultdict(list)
        for (intent, _), examples in groups.items():
            found[intent].append(examples[:: len(examples) // _TRIES + 1])
        return found

    def of(self, previous: Result, reader: Reader) -> list[Topic]:
        """Return its commands, the last first."""
        if previous.intent:
            given = [(each.intent or "", each.slots) for each in previous.commands]
        elif previous.refusal and previous.refusal.reason in _OPEN and (previous.needs or previous.slots):
            given = [(ranked.intent, previous.slots) for ranked in previous.ranking[:1]]
        else:
            return []
        asked, topics = None if previous.intent else next(iter(previous.needs), None), []
        for intent, slots in reversed(given):
            carried = {slot.slot: replace(slot, start=0, end=0, text="") for slot in slots}
            own = [] if previous.then or (asked and asked not in carried) else [previous.text]
            for text in (*own, *self._wordings(intent, slots, asked)):
                command = reader.read([Piece(text[:MAX_CHARACTERS])], carried)
                whole = text != previous.text or {s.slot for s in command.frame.slots} >= _said(
                    slots, self._model
                )
                if command.intent == intent and whole and (reader.passes(command) or not previous.intent):
                    topics.append(
                        Topic(command._replace(slots=[*carried.values()]), asked, bool(previous.intent))
                    )
                    break
        return topics

    def _wordings(self, intent: str, slots: list[Slot], asked: str | None) -> Iterator[str]:
        """Yield the examples that come nearest to having these slots, with their values put in."""
        values = {slot.slot: slot for slot in slots}

        def distance(examples: list[Example]) -> float:
            names = {self._names[span.slot] for span in examples[0].slots}
            fixed = {name: value for name, value in examples[0].fixed if value != FROM_CALLER}
            if (asked and asked not in names) or any(
                name not in values or values[name].value != value for name, value in fixed.items()
            ):
                return float("inf")
            return 2 * len(values.keys() - names - fixed.keys()) + len(names - values.keys())

        nearest = min(self._examples.get(intent, ()), key=distance, default=[])
        for example in nearest if nearest and distance(nearest) < float("inf") else ():
            text = example.text
            for span in sorted(example.slots, key=lambda span: -span.start):
                # A typed value that was carried over has no words left, so the example's stand in for it.
                slot = values.get(self._names[span.slot])
                if slot and (
                    said := slot.text or (str(slot.value) if slot.id or not self._is_typed(slot) else "")
                ):
                    text = text[: span.start] + said + text[span.end :]
            yield text

    def _is_typed(self, slot: Slot) -> bool:
        return any(known.type and known.name == slot.slot for known in self._model.slots)


def _said(slots: list[Slot], model: Model) -> set[str]:
    """Return the slots that words fill, as against those that a wording implies."""
    implied = {pair for known in model.classes for pair in known.fixed}
    return {slot.slot for slot in slots if slot.end or (slot.slot, slot.value) not in implied}
