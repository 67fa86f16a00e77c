"""Compares each result with its label. Every figure and table is a sum over these verdicts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..data.records import FROM_CALLER, Example, Span, Value
from ..engine.results import Result, Slot


@dataclass(frozen=True, slots=True)
class Verdict:
    example: Example
    result: Result
    in_scope: bool | None  # None where the row says nothing about the intent
    slots: list[Slot]  # those found in the words; a refusal has none
    hits: list[bool]  # for each of `slots`, whether a label has its name and both its ends
    values: list[bool]  # for each label that gives a value, whether that value came back

    @property
    def intent_right(self) -> bool:
        if self.in_scope is False:
            return self.result.refusal is not None
        return self.result.refusal is None and (
            not self.in_scope or self.result.intent == self.example.intent
        )

    @property
    def frame_right(self) -> bool:
        if self.in_scope is False or not self.intent_right:
            return self.intent_right
        implied = {(slot.slot, _plain(slot.value)) for slot in self.result.slots if not slot.text}
        implied |= {(slot, _plain(FROM_CALLER)) for slot in self.result.needs}
        return (
            sum(self.hits) == len(self.hits) == len(self.example.slots)
            and all(self.values)
            and implied == {(slot, _plain(value)) for slot, value in self.example.fixed}
        )

    @property
    def best_intent_right(self) -> bool:
        """Whether the best intent, refused or not, is the labelled one."""
        best = self.result.ranking[0] if self.result.ranking else self.result
        return self.in_scope is None or (self.in_scope and best.intent == self.example.intent)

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
    labelled = {example.intent for example in examples} - {None}
    known = labelled if intents is None else set(intents)
    slots_only = not known or (not labelled and any(example.slots for example in examples))
    verdicts = []
    for example, result in zip(examples, results, strict=True):
        silent = slots_only or (example.intent is None and bool(example.slots))
        slots = [] if result.refusal else [slot for slot in result.slots if slot.text]
        found = {(slot.slot, slot.start, slot.end): slot for slot in slots}
        wanted = {(span.slot, span.start, span.end): span for span in example.slots}
        values = [
            place in found and _same_value(span, found[place])
            for place, span in wanted.items()
            if span.value is not None or span.unlisted
        ]
        hits = [(slot.slot, slot.start, slot.end) in wanted for slot in slots]
        verdicts.append(
            Verdict(example, result, None if silent else example.intent in known, slots, hits, values)
        )
    return verdicts


def _same_value(span: Span, slot: Slot) -> bool:
    return slot.match is None if span.value is None else _plain(span.value) == _plain(slot.value)


def _plain(value: Value) -> str:
    """Labels may differ from catalogs in case, and may give 2 as "2" or 2.0."""
    return str(value).casefold().removesuffix(".0")
