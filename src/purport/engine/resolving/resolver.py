"""Turns tagged words into values: a catalog's entry, a typed value, or the words as heard."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import islice, product

from msgspec.structs import replace

from ...catalog.layers import Place
from ...catalog.matching import SOUNDS_LIKE
from ..decoding.layout import SPAN_ENTRIES, SPAN_SLOT, SpanRow
from ..model import Model
from ..request import Request
from ..results import Slot
from .names import Names, SoundsLike
from .typed import TypedValues

_GAP = re.compile(r"\s+")
_MOST_CUTS = 4


class Resolver:
    def __init__(self, model: Model) -> None:
        self._slots = model.slots
        self._closed_slots = [
            [slot for slot in own if model.slots[slot].closed] for own in model.slots_by_class()
        ]
        self._stand_ins = [model.habits[known.intent or ""].stand_ins for known in model.classes]
        self.names = Names(model)
        self.typed = TypedValues(model)

    def resolve(
        self,
        request: Request,
        text: str,
        decoded_class: int,
        spans: list[SpanRow],
        slots: list[Slot],
        misheard: Sequence[SoundsLike],
    ) -> None:
        """Give values to `slots`, which hold the decoder's `spans` as heard. Both lists change in place."""
        catalogs, shared = request.catalogs, []
        for at, (number, start, _, layer, row, fit, count) in enumerate(spans):
            if number not in catalogs.slots:
                continue
            if fit == SOUNDS_LIKE:
                found = next(name for name in misheard if name.start == start)
                slots[at] = self.names.by_sound(catalogs, text, found)
            elif count == 1 and row >= 0:
                slots[at] = self.names.only(catalogs, number, slots[at], Place(layer, row), fit)
            else:
                shared.append(at)
        # Names that several entries share come last, so that the other slots can settle them.
        for at in shared:
            number, listed = spans[at][SPAN_SLOT], spans[at][SPAN_ENTRIES] > 0
            slots[at] = self.names.choose(catalogs, number, slots[at], slots, listed=listed)
        for at in reversed(shared):
            if slots[at].match is None and self._slots[spans[at][SPAN_SLOT]].closed:
                if slots[at].text.lower() in self._stand_ins[decoded_class]:
                    del slots[at], spans[at]
                else:
                    self._split(request, self._closed_slots[decoded_class], at, spans, slots)
        for at, span in enumerate(spans if self.typed.slots else ()):
            if span[SPAN_SLOT] in self.typed.slots:
                read = self.typed.read(text, span[SPAN_SLOT], slots[at], request.now)
                others = (slot for slot in slots if slot.slot != read.slot)
                if all(other.end <= read.start or read.end <= other.start for other in others):
                    slots[at] = read
        for at in range(len(spans) - 1, 0, -1):
            first, second = slots[at - 1], slots[at]
            if first.match is None and text[first.end : second.start].strip(", ") in ("", "and"):
                number = spans[at][SPAN_SLOT]
                same = spans[at - 1][SPAN_SLOT] == number
                if whole := self._joined(text, number, same, first, second, request.now):
                    slots[at - 1 : at + 1] = [whole]
                    del spans[at - 1]

    def _split(
        self, request: Request, closed: list[int], at: int, spans: list[SpanRow], slots: list[Slot]
    ) -> None:
        """Mend two targets that the tagger took for one: "the bedroom fan" is the fan in the bedroom."""
        whole, own = slots[at], spans[at][SPAN_SLOT]
        unfilled = [slot for slot in closed if all(span[SPAN_SLOT] != slot for span in spans)]
        pairs = [pair for other in unfilled for pair in ((other, own), (own, other))]
        for gap, numbers in product(islice(_GAP.finditer(whole.text), _MOST_CUTS), pairs):
            parts = []
            for number, (start, end) in zip(
                numbers, ((0, gap.start()), (gap.end(), len(whole.text))), strict=True
            ):
                heard, name = whole.text[start:end], self._slots[number].name
                part = Slot(
                    name, whole.start + start, whole.start + end, heard, heard, None, None, whole.confidence
                )
                parts.append(self.names.choose(request.catalogs, number, part, slots, listed=True))
            if all(part.match for part in parts):
                slots[at : at + 1], spans[at : at + 1] = (
                    parts,
                    [(number, *spans[at][1:]) for number in numbers],
                )
                return

    def _joined(
        self, text: str, number: int, same_slot: bool, first: Slot, second: Slot, now: datetime | None
    ) -> Slot | None:
        """Mend a value that the tagger cut in two: "1 hour, 5 minutes", or the title "don't stop"."""
        heard, known = text[first.start : second.end], self._slots[number]
        confidence = min(first.confidence, second.confidence)
        whole = Slot(second.slot, first.start, second.end, heard, heard, None, None, confidence)
        if same_slot and second.start < first.end:  # both grew over one number
            if first.end == second.end:
                return replace(first, confidence=confidence)
            return self.typed.read(text, number, whole, now)
        if same_slot and known.type == "duration":
            whole = self.typed.read(text, number, whole, now)
            return None if whole.value is heard else whole
        is_title = first.text.lower() in ("don't", "don’t", "dont") and not known.closed and not known.type
        return whole if is_title else None
