"""Reads the slots that have a type or a pattern."""

from datetime import datetime

from msgspec.structs import replace

from ... import values
from ...data.records import outside_spans
from ..decoding.layout import SPAN_SLOT
from ..decoding.patterns import compile_patterns, widen_to_pattern
from ..frames import Fault, Frame
from ..model import Model
from ..results import MAX_ALTERNATIVES, Alternative, Slot

MENDED = 0.9  # the confidence in a span that its value vouches for, where the tagger had another
_MOMENTS = ("date", "time", "datetime")
_NO_LEANING = values.Leaning()


def has_value(slot: Slot) -> bool:
    """Tell whether the slot came to more than its words. `read` leaves the very string only when it fails."""
    return slot.match is not None or slot.value is not slot.text


class TypedValues:
    def __init__(self, model: Model) -> None:
        self._slots, self._classes, self._language = model.slots, model.classes, model.language_file
        self._patterns = compile_patterns([slot.patterns for slot in model.slots])
        self.slots = frozenset(n for n, slot in enumerate(model.slots) if slot.type or slot.patterns)
        # By class, how many slots hold a bare number, as hours and minutes do.
        self._numbers = [
            sum(model.slots[slot].type == "number" for slot in own) for own in model.slots_by_class()
        ]

    def read(self, frame: Frame, now: datetime | None, *, widen: bool = True) -> None:
        """Give each such slot the whole of its value, which stays text if it cannot be read."""
        spans, slots, at = frame.spans, frame.slots, 0
        while at < len(slots):
            number = spans[at][SPAN_SLOT]
            if number in self.slots:
                if widen and slots[at].match is None:
                    self._widen(frame, at)
                if kind := self._slots[number].type:
                    leaning = self._leaning(frame, number) if kind in _MOMENTS else _NO_LEANING
                    found = values.readings(kind, str(slots[at].value), self._language, now, leaning)
                    slots[at] = self._valued(number, slots[at], found)
            at += 1

    def _widen(self, frame: Frame, at: int) -> None:
        """Stretch a slot over all of its value, taking in the next ones that turn out to be parts of it."""
        spans, slots, text = frame.spans, frame.slots, frame.text
        number, slot = spans[at][SPAN_SLOT], slots[at]
        others = (
            slots[later].start for later in range(at + 1, len(slots)) if spans[later][SPAN_SLOT] != number
        )
        low, high = slots[at - 1].end if at else 0, next(others, len(text))
        start, end = widen_to_pattern(self._patterns.get(number, []), text, slot.start, slot.end)
        if kind := self._slots[number].type:
            start, end = values.widest(kind, text, start, end, self._language, low, high)
        if (start, end) != (slot.start, slot.end) and low <= start and end <= high:
            heard, confidence = text[start:end], max(slot.confidence, MENDED)
            slots[at] = replace(slot, start=start, end=end, text=heard, value=heard, confidence=confidence)
            while at + 1 < len(slots) and slots[at + 1].start < end:
                del slots[at + 1], spans[at + 1]

    def _leaning(self, frame: Frame, number: int) -> values.Leaning:
        """The request's own words come first, then the slot's setting, then the intent's examples."""
        outside = " ".join(
            outside_spans(
                frame.text, [(s.start, s.end) for s in frame.slots if s.slot == self._slots[number].name]
            )
        )
        said, stated = values.leaning_of(outside, self._language), self._slots[number].leaning
        usual = self._classes[frame.number].leaning
        return values.Leaning(
            said.half or stated.half or usual.half, said.direction or stated.direction or usual.direction
        )

    def _valued(self, number: int, slot: Slot, found: list[int | float | str]) -> Slot:
        known = self._slots[number]
        if not found:
            return slot
        value, *others = found[: 1 + MAX_ALTERNATIVES]
        if not isinstance(value, str) and slot.match is None:
            if known.bounds and not known.bounds[0] <= value <= known.bounds[1]:
                return slot
            value = value if known.scale == 1 else value * known.scale
        if not others:
            return replace(slot, value=value)
        share = slot.confidence / (2 + len(others))  # the first counts twice
        alternatives = (Alternative(str(other), "", share) for other in others)
        return replace(slot, value=value, confidence=2 * share, alternatives=(*alternatives,))

    def fault_of(self, number: int, slot: Slot) -> Fault | None:
        """Say why a typed slot has no value."""
        if has_value(slot):
            return None
        known = self._slots[number]
        if known.bounds and values.resolve(str(known.type), slot.text, self._language) is not None:
            return Fault(
                "unknown_value",
                "out_of_range",
                slot.slot,
                slot.text,
                (*(f"{end:g}" for end in known.bounds),),
            )
        return Fault("unknown_value", "invalid_value", slot.slot, slot.text)

    def unread_unit(self, frame: Frame) -> str | None:
        """Return a unit of time after no number, as in "an hour and five minutes" read as minutes."""
        if self._numbers[frame.number] < 2 or self._classes[frame.number].fixed:
            return None
        filled = sum(self._slots[span[SPAN_SLOT]].type == "number" for span in frame.spans)
        gaps = outside_spans(frame.text, [(slot.start, slot.end) for slot in frame.slots])
        for at, gap in enumerate(gaps if 0 < filled < self._numbers[frame.number] else ()):
            for word in gap.split()[at > 0 :]:
                if values.resolve("duration", f"2 {word}", self._language) is not None:
                    return word
        return None

    def is_wordless(self, number: int, slot: Slot) -> bool:
        """Tell whether a typed slot has not one word that a value could have."""
        said = (values.is_value_word(word, self._language) for word in slot.text.split())
        return bool(self._slots[number].type) and slot.match is None and not any(said)

    def fits_pattern(self, number: int, slot: Slot) -> bool:
        return any(pattern.fullmatch(slot.text) for pattern in self._patterns.get(number, ()))
