"""Reads the slots that have a type or a pattern."""

import re
from datetime import datetime

from msgspec.structs import replace

from ... import values
from ..decoding.patterns import compile_patterns, widen_to_numbers, widen_to_pattern
from ..model import Model
from ..results import Slot

_MOMENTS = ("date", "time", "datetime")
_LAST_WORD = re.compile(r"(?<!\S)[^\W\d]{1,8} $")


def has_value(slot: Slot) -> bool:
    """Tell whether the slot came to more than its words. `read` leaves the very string only when it fails."""
    return slot.match is not None or slot.value is not slot.text


class TypedValues:
    def __init__(self, model: Model) -> None:
        self._slots, self._language = model.slots, model.language
        self.patterns = compile_patterns([slot.patterns for slot in model.slots])
        self.slots = frozenset(n for n, slot in enumerate(model.slots) if slot.type or slot.patterns)

    def read(self, text: str, number: int, slot: Slot, now: datetime | None) -> Slot:
        """Return the slot with the whole of its value, which stays text if it cannot be read."""
        known, start, end = self._slots[number], slot.start, slot.end
        if slot.match is None:
            start, end = widen_to_pattern(self.patterns.get(number, []), text, start, end)
            if known.type:  # "2" is not all of "2.5"
                start, end = widen_to_numbers(text, start, end)
            heard = text[start:end]
            slot = replace(slot, start=start, end=end, text=heard, value=heard)
        value = values.resolve(known.type, str(slot.value), self._language, now) if known.type else None
        if value is None and known.type in _MOMENTS and (lead := _LAST_WORD.search(text, 0, slot.start)):
            # The tagger may leave out the "in" that makes "ten minutes" a time.
            heard = text[lead.start() : slot.end]
            if (value := values.resolve(str(known.type), heard, self._language, now)) is not None:
                slot = replace(slot, start=lead.start(), text=heard)
        if isinstance(value, int | float) and slot.match is None:
            if known.bounds and not known.bounds[0] <= value <= known.bounds[1]:
                return slot
            value = value if known.scale == 1 else value * known.scale
        return slot if value is None else replace(slot, value=value)

    def is_valid(self, number: int, slot: Slot) -> bool:
        """Tell whether a resolved slot has a value of the kind that its declaration promises."""
        known = self._slots[number]
        if slot.match is not None or known.type:
            return has_value(slot)
        return not known.closed or any(
            pattern.fullmatch(slot.text) for pattern in self.patterns.get(number, ())
        )
