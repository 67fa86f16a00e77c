"""Decides when to refuse a request that was understood too poorly to act on."""

from collections.abc import Sequence

from ...catalog.layers import Catalogs
from ...data.grammar import SLOT, Grammar
from ...data.records import outside_spans
from ..model import Model
from ..resolving.resolver import Resolver
from ..results import RankedIntent, Refusal, Slot

# A tie is when the runner-up has this share of the best intent's probability. Among many intents a close
# runner-up is mostly a near synonym, so there a tie must be closer, unless the intent acts on a closed slot.
NEAR_TIE, _TIE_AMONG_MANY, _MANY = 0.5, 0.85, 30

OUT_OF_SCOPE = Refusal("out_of_scope", "This is unlike any request that the model knows.")


def ambiguous_intent(ranking: Sequence[RankedIntent]) -> Refusal:
    return Refusal("ambiguous", f"This could mean {ranking[0].intent} or {ranking[1].intent}.")


def ungrammatical(grammar: Grammar, text: str, slots: Sequence[Slot]) -> Refusal | None:
    outside = f" {SLOT} ".join(outside_spans(text, ((slot.start, slot.end) for slot in slots)))
    objection = grammar.objection({slot.slot: slot.value for slot in slots}, outside)
    return Refusal("unknown_value", objection) if objection else None


class Guards:
    def __init__(self, model: Model, resolver: Resolver, has_targets: Sequence[bool]) -> None:
        self._model, self._resolver = model, resolver
        many = len(model.habits) > _MANY
        self.least_confidence = 0.0 if many else NEAR_TIE
        self.ties = [_TIE_AMONG_MANY if many and not targeted else NEAR_TIE for targeted in has_targets]

    def check_values(
        self, spans: list[tuple[int, ...]], slots: list[Slot], catalogs: Catalogs
    ) -> Refusal | None:
        """Refuse a closed or typed slot that has no one valid value."""
        for span, slot in zip(spans, slots, strict=True):
            known = self._model.slots[span[0]]
            choices = [str(slot.value), *(other.value for other in slot.alternatives)] if known.closed else []
            if not self._resolver.is_valid(span[0], slot):
                if known.type:
                    return Refusal(
                        "unknown_value", f'"{slot.text}" is not a valid {known.type} for {slot.slot}.'
                    )
                choices = self._resolver.completions(catalogs, span[0], slot.text)
                if len(choices) < 2:
                    return unknown_value(slot.slot, slot.text)
            if len(choices) > 1:
                listed = " or ".join(f'"{choice}"' for choice in choices)
                return Refusal("ambiguous", f'The {slot.slot} "{slot.text}" could be {listed}.')
        return None


def unknown_value(slot: str, heard: str) -> Refusal:
    return Refusal("unknown_value", f'There is no {slot} called "{heard}".')
