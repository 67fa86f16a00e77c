"""Decides when to refuse a request that was understood too poorly to act on."""

from collections.abc import Sequence

from ...catalog.layers import Catalogs
from ...data.records import outside_spans
from ..decoding.layout import SPAN_SLOT, SpanRow
from ..model import Model
from ..resolving.resolver import Resolver
from ..results import RankedIntent, Refusal, Slot
from .grammar import SLOT, Grammar
from .leftovers import ALWAYS, Leftovers
from .reasons import OUT_OF_SCOPE, Misphrased, ambiguous_intent, unknown_value

# A tie is when the runner-up has this share of the best intent's probability. Among many intents a close
# runner-up is mostly a near synonym, so there a tie must be closer, unless the intent acts on a closed slot.
NEAR_TIE, _TIE_AMONG_MANY, _MANY = 0.5, 0.85, 30


class Guards:
    def __init__(self, model: Model, resolver: Resolver) -> None:
        self._model, self._resolver, self._leftovers = model, resolver, Leftovers(model)
        many = len(model.habits) > _MANY
        self._least_confidence = 0.0 if many else NEAR_TIE
        targeted = [model.habits[known.intent or ""].targets for known in model.classes]
        self._ties = [NEAR_TIE if targets or not many else _TIE_AMONG_MANY for targets in targeted]
        self._has_strict_slots = any(slot.closed or slot.type for slot in model.slots)

    def check(
        self,
        text: str,
        number: int,
        flags: int,
        scope: float,
        ranking: list[RankedIntent],
        spans: list[SpanRow],
        slots: list[Slot],
        catalogs: Catalogs,
    ) -> Refusal | None:
        """Judge a text that the decoder put in class `number`, with these `flags` and this `scope`."""
        refusal = None
        if (flags | ALWAYS) & self._leftovers.flags[number]:
            refusal = self._leftovers.check(text, number, flags, slots)
        if ranking and scope < self._model.scope_threshold and not isinstance(refusal, Misphrased):
            return OUT_OF_SCOPE
        if refusal:
            return refusal
        if len(ranking) > 1 and ranking[1].confidence > self._ties[number] * ranking[0].confidence:
            return ambiguous_intent(ranking[0].intent, ranking[1].intent)
        if ranking and ranking[0].confidence < self._least_confidence:
            return OUT_OF_SCOPE
        if self._has_strict_slots and (refusal := self._check_values(spans, slots, catalogs)):
            return refusal
        grammar = self._model.classes[number].grammar
        return _ungrammatical(grammar, text, slots) if grammar else None

    def _check_values(self, spans: list[SpanRow], slots: list[Slot], catalogs: Catalogs) -> Refusal | None:
        """Refuse a closed or typed slot that has no one valid value."""
        for span, slot in zip(spans, slots, strict=True):
            number = span[SPAN_SLOT]
            known = self._model.slots[number]
            choices = [str(slot.value), *(other.value for other in slot.alternatives)] if known.closed else []
            if not self._resolver.typed.is_valid(number, slot):
                if known.type:
                    return Refusal(
                        "unknown_value", f'"{slot.text}" is not a valid {known.type} for {slot.slot}.'
                    )
                choices = self._resolver.names.completions(catalogs, number, slot.text)
                if len(choices) < 2:
                    return unknown_value(slot.slot, slot.text)
            if len(choices) > 1:
                listed = " or ".join(f'"{choice}"' for choice in choices)
                return Refusal("ambiguous", f'The {slot.slot} "{slot.text}" could be {listed}.')
        return None


def _ungrammatical(grammar: Grammar, text: str, slots: Sequence[Slot]) -> Refusal | None:
    outside = f" {SLOT} ".join(outside_spans(text, ((slot.start, slot.end) for slot in slots)))
    objection = grammar.objection({slot.slot: slot.value for slot in slots}, outside)
    return Refusal("unknown_value", objection) if objection else None
