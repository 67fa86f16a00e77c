"""Compares each result with its label. Every figure and table is a sum over these verdicts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..data.records import FROM_CALLER, Example, Span, Value
from ..engine.results import Command, Result, Slot


@dataclass(frozen=True, slots=True)
class Verdict:
    example: Example
    result: Result
    in_scope: bool | None  # None where the row says nothing about the intent
    slots: list[Slot]  # those found in the words; a refusal has none
    hits: list[bool]  # for each of `slots`, whether a label has its name and both its ends
    values: list[bool]  # for each label that gives a value, whether that value came back

    @property
    def wrongly_split(self) -> bool:
        return bool(self.result.then) and not self.result.refusal and not self.example.intents

    @property
    def intents_wanted(self) -> set[str]:
        return _intents(self.example)

    @property
    def intents_found(self) -> set[str]:
        return {command.intent for command in _commands(self.result) if command.intent is not None}

    @property
    def implied(self) -> list[Slot]:
        """The slots that came with no words: from the wording, or from an earlier turn."""
        return [slot for slot in self.result.all_slots if not slot.text]

    @property
    def intent_right(self) -> bool:
        if self.in_scope is False:
            return self.result.refusal is not None
        if self.result.refusal or self.wrongly_split:
            return False
        return not self.in_scope or self.intents_found == self.intents_wanted

    @property
    def frame_right(self) -> bool:
        if self.in_scope is False or not self.intent_right:
            return self.intent_right
        implied = {(slot.slot, _plain(slot.value)) for slot in self.implied}
        implied |= {(slot, _plain(FROM_CALLER)) for each in _commands(self.result) for slot in each.needs}
        return (
            sum(self.hits) == len(self.hits) == len(self.example.slots)
            and all(self.values)
            and implied == {(slot, _plain(value)) for slot, value in self.example.fixed}
        )

    @property
    def best_intent_right(self) -> bool:
        """Whether the best intent, refused or not, is a labelled one."""
        best = self.result.ranking[0] if self.result.ranking else self.result
        return self.in_scope is None or (self.in_scope and best.intent in self.intents_wanted)

    @property
    def best_guess(self) -> tuple[float, bool]:
        """The confidence in the best reading, refused or not, and whether all of it is right."""
        result = self.result
        if not result.refusal:
            return result.confidence, self.in_scope is not False and self.frame_right
        found, wanted = (
            {(s.slot, s.start, s.end) for s in slots} for slots in (result.slots, self.example.slots)
        )
        return result.confidence, self.best_intent_right and (
            found == wanted or result.refusal.reason == "out_of_scope"
        )


def judge(
    examples: Sequence[Example], results: Sequence[Result], intents: Collection[str] | None
) -> list[Verdict]:
    """Judge the results of a model that knows `intents`; with None, every intent of the examples."""
    labelled = {intent for example in examples for intent in _intents(example)}
    known = labelled if intents is None else set(intents)
    slots_only = not known or (not labelled and any(example.slots for example in examples))
    verdicts = []
    for example, result in zip(examples, results, strict=True):
        own = _intents(example)
        unlabelled = slots_only or (not own and bool(example.slots))
        said = [] if result.refusal else [slot for slot in result.all_slots if slot.text]
        found = {(slot.slot, slot.start, slot.end): slot for slot in said}  # commands may share words
        slots = list(found.values())
        wanted = {(span.slot, span.start, span.end): span for span in example.slots}
        values = [
            place in found and _same_value(span, found[place])
            for place, span in wanted.items()
            if span.value is not None or span.unlisted
        ]
        hits = [(slot.slot, slot.start, slot.end) in wanted for slot in slots]
        in_scope = None if unlabelled else bool(own) and own <= known
        verdicts.append(Verdict(example, result, in_scope, slots, hits, values))
    return verdicts


def _intents(example: Example) -> set[str]:
    return set(example.intents) if example.intent is None else {example.intent}


def _commands(result: Result) -> list[Result | Command]:
    return [result, *result.then]


def _same_value(span: Span, slot: Slot) -> bool:
    return slot.match is None if span.value is None else _plain(span.value) == _plain(slot.value)


def _plain(value: Value) -> str:
    """Labels may differ from catalogs in case, and may give 2 as "2" or 2.0."""
    return str(value).casefold().removesuffix(".0")
