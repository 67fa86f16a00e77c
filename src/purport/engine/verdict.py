"""Acts on a reading or refuses it, and says why in the project's language."""

from ..data.records import FROM_CALLER
from ..deciding.evidence import Doubt
from ..text.marks import CUES
from .decoding.layout import DOUBT, RANKING
from .frames import Fault, Frame
from .model import IntentClass, Model
from .request import Request
from .results import Reason, Refusal, Result, Slot

_CUE_FAULTS: dict[str, tuple[Reason, str]] = {
    **dict.fromkeys(("prohibition", "negation", "contrast"), ("negated", "prohibition")),
    **{cue: ("negated", cue) for cue in ("retraction", "exclusion")},
    **dict.fromkeys(("question", "inquiry"), ("out_of_scope", "question")),
    **{cue: ("out_of_scope", cue) for cue in ("statement", "condition", "change")},
    **dict.fromkeys(("selector", "everything"), ("unknown_value", "unknown_words")),
}
_FAULTS: list[tuple[Reason, str]] = [
    *{
        Doubt.SCOPE: ("out_of_scope", "out_of_scope"),
        Doubt.CHOICE: ("ambiguous", "ambiguous_intent"),
        Doubt.SLOTS: ("ambiguous", "unclear"),
        Doubt.MISSING: ("missing_value", "missing_slot"),
        Doubt.ALL: ("ambiguous", "everything"),
        Doubt.WORDS: ("out_of_scope", "unknown_words"),
        Doubt.TARGET: ("unknown_value", "unknown_value"),
        Doubt.OPPOSITE: ("out_of_scope", "opposite"),
    }.values(),  # type: ignore[list-item]
    *map(_CUE_FAULTS.__getitem__, CUES),
]
_QUESTIONS = ("missing_slot", "ambiguous_value", "no_referent")  # messages that a bare value can answer
_RUNNER_UP = 0.2  # of the best intent's probability, to be named beside it


def is_misphrased(frame: Frame) -> bool:
    """Tell whether the doubt is over what the words say, and not over their being unknown."""
    return frame.row[DOUBT] >= Doubt.OPPOSITE


class Judge:
    def __init__(self, model: Model) -> None:
        self._model, self._classes = model, model.classes

    def conclude(self, frame: Frame, request: Request) -> Result:
        if frame.confidence > request.threshold or not request.refuse:
            known, slots = self._classes[frame.number], frame.slots
            needs = _add_implied(known, slots, frame.confidence) if known.fixed else ()
            return Result(
                frame.text, known.domain, known.intent, frame.confidence, None, slots, frame.ranking, needs
            )
        fault = self.fault_of(frame)
        slots = [] if fault.reason == "out_of_scope" else frame.slots
        needs = (fault.slot,) if fault.message in _QUESTIONS else ()
        refusal = self.refusal(fault)
        return Result(frame.text, None, None, frame.confidence, refusal, slots, frame.ranking, needs)

    def fault_of(self, frame: Frame) -> Fault:
        doubt, slot, start, end = frame.row[DOUBT:RANKING]
        # What is wrong with a value is beside the point in a request that was not meant.
        meant = not frame.ranking or frame.ranking[0].confidence > 0.5
        if frame.fault and (meant or not (doubt == Doubt.SCOPE or is_misphrased(frame))):
            return frame.fault
        reason, message = _FAULTS[doubt]
        likely = [
            each.intent
            for each in frame.ranking
            if each.confidence > _RUNNER_UP * frame.ranking[0].confidence
        ]
        if doubt == Doubt.CHOICE and len(likely) < 2:
            message = "unclear"
        elif doubt == Doubt.WORDS and self._model.has_targets(frame.number):
            reason = "unknown_value"
        name = self._model.slots[slot].name if slot >= 0 else ""
        return Fault(reason, message, name, frame.text[start:end], (*likely,))

    def refusal(self, fault: Fault) -> Refusal:
        messages = self._model.language_file.messages
        low, high = (*fault.choices, "", "")[:2]
        text = getattr(messages, fault.message).format(
            slot=fault.slot,
            heard=fault.heard,
            choices=messages.either.join(map(str, fault.choices)),
            low=low,
            high=high,
        )
        return Refusal(fault.reason, text)


def _add_implied(known: IntentClass, slots: list[Slot], confidence: float) -> tuple[str, ...]:
    """Add the values that the wording implies. Return the slots that only the caller can fill."""
    implied = [pair for pair in known.fixed if all(slot.slot != pair[0] for slot in slots)]
    slots += [
        Slot(name, 0, 0, "", value, None, None, confidence) for name, value in implied if value != FROM_CALLER
    ]
    return tuple(name for name, value in implied if value == FROM_CALLER)
