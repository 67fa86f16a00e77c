"""Reads the slots that have a type or a pattern."""

import re
from datetime import datetime

from msgspec.structs import replace

from ... import values
from ..decoding.layout import SPAN_SLOT
from ..decoding.patterns import compile_patterns, widen_to_numbers, widen_to_pattern
from ..frames import Fault, Frame
from ..model import Model
from ..results import Slot

MENDED = 0.9  # the confidence in a span that its value vouches for, where the tagger had another
_MOMENTS = ("date", "time", "datetime")
_LAST_WORD = re.compile(r"(?<!\S)[^\W\d]{1,8} $")


class TypedValues:
    def __init__(self, model: Model) -> None:
        self._slots, self._language = model.slots, model.language_file
        self._patterns = compile_patterns([slot.patterns for slot in model.slots])
        self.slots = frozenset(n for n, slot in enumerate(model.slots) if slot.type or slot.patterns)

    def read(self, frame: Frame, now: datetime | None) -> None:
        """Give each such slot the whole of its value, which stays text if it cannot be read."""
        spans, slots, at = frame.spans, frame.slots, 0
        while at < len(slots):
            number, slot = spans[at][SPAN_SLOT], slots[at]
            if number in self.slots:
                if slot.match is None:
                    others = (
                        slots[n].start for n in range(at + 1, len(slots)) if spans[n][SPAN_SLOT] != number
                    )
                    room = slots[at - 1].end if at else 0, next(others, len(frame.text))
                    slot = self._widest(frame.text, number, slot, room, slots[at + 1 : at + 2])
                    while at + 1 < len(slots) and slots[at + 1].start < slot.end:
                        del slots[at + 1], spans[at + 1]
                slots[at] = self._valued(number, slot, now)
            at += 1

    def _widest(
        self, text: str, number: int, slot: Slot, room: tuple[int, int], following: list[Slot]
    ) -> Slot:
        kind = self._slots[number].type
        start, end = widen_to_pattern(self._patterns.get(number, []), text, slot.start, slot.end)
        if kind:
            start, end = widen_to_numbers(text, start, end)
            if (
                following
                and kind == "duration"
                and following[0].slot == slot.slot
                and values.resolve(kind, text[start : following[0].end], self._language) is not None
            ):
                end = following[0].end
            if (
                kind in _MOMENTS
                and values.resolve(kind, text[start:end], self._language) is None
                and (lead := _LAST_WORD.search(text, 0, start))
                and values.resolve(kind, text[lead.start() : end], self._language) is not None
            ):
                start = lead.start()
        if (start, end) == (slot.start, slot.end) or start < room[0] or end > room[1]:
            return slot
        heard = text[start:end]
        return replace(
            slot, start=start, end=end, text=heard, value=heard, confidence=max(slot.confidence, MENDED)
        )

    def _valued(self, number: int, slot: Slot, now: datetime | None) -> Slot:
        known = self._slots[number]
        value = values.resolve(known.type, str(slot.value), self._language, now) if known.type else None
        if isinstance(value, int | float) and slot.match is None:
            if known.bounds and not known.bounds[0] <= value <= known.bounds[1]:
                return slot
            value = value if known.scale == 1 else value * known.scale
        return slot if value is None else replace(slot, value=value)

    def fault_of(self, number: int, slot: Slot) -> Fault | None:
        """Say why a typed slot has no value. `read` leaves the very string only when it fails."""
        if slot.match is not None or slot.value is not slot.text:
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

    def fits_pattern(self, number: int, slot: Slot) -> bool:
        return any(pattern.fullmatch(slot.text) for pattern in self._patterns.get(number, ()))
