"""Turns tagged words into values: a catalog's entry, a typed value, or the words as heard."""

import re
from collections.abc import Sequence
from itertools import islice, product

from msgspec.structs import replace

from ...catalog.layers import Catalogs
from ...catalog.matching import SOUNDS_LIKE
from ..decoding.layout import SPAN_ANNOUNCED, SPAN_ENTRIES, SPAN_SLOT
from ..frames import Fault, Frame
from ..model import Model
from ..request import Request
from ..results import Slot
from .names import Names, SoundsLike
from .typed import MENDED, TypedValues

_GAP = re.compile(r"\s+")
_MOST_CUTS = 4


class Resolver:
    """Its methods change a frame in place."""

    def __init__(self, model: Model) -> None:
        self._slots, self._classes = model.slots, model.classes
        self._closed_slots = [
            [slot for slot in own if model.slots[slot].closed] for own in model.slots_by_class()
        ]
        self.names = Names(model)
        self.typed = TypedValues(model)
        self.strict = self.typed.slots | {number for number, slot in enumerate(model.slots) if slot.closed}

    def name(self, frame: Frame, catalogs: Catalogs, misheard: Sequence[SoundsLike] = ()) -> None:
        """Give each slot its catalog's entry, if there is one."""
        slots, shared = frame.slots, []
        for at, (number, start, _, layer, row, fit, count, _) in enumerate(frame.spans):
            if number not in catalogs.slots:
                continue
            if fit == SOUNDS_LIKE:
                found = next(name for name in misheard if name.start == start)
                slots[at] = self.names.by_sound(catalogs, frame.text, found)
                frame.confidence *= sum(share for _, share in found.entries)
            elif count == 1 and row >= 0:
                slots[at] = self.names.only(catalogs.entries(number, layer), row, fit, slots[at])
            else:
                shared.append(at)
        # Names that several entries share come last, so that the other slots can settle them.
        for at in shared:
            number, listed = frame.spans[at][SPAN_SLOT], frame.spans[at][SPAN_ENTRIES] > 0
            slots[at] = self.names.choose(catalogs, number, slots[at], slots, listed=listed)

    def idle_slots(self, frame: Frame, catalogs: Catalogs) -> list[tuple[int, int, int]]:
        """Return the slot and offsets of each span that has no value, and that nothing else speaks for."""
        idle, numbers = [], [span[SPAN_SLOT] for span in frame.spans]
        for at, (number, slot) in enumerate(zip(numbers, frame.slots, strict=True)):
            if self._is_unknown_target(number, slot):
                is_idle = not frame.spans[at][SPAN_ANNOUNCED] and not self._split(frame, catalogs, at)
            else:
                is_idle = numbers.count(number) > 1 and self.typed.is_wordless(number, slot)
            if is_idle:
                idle.append((number, slot.start, slot.end))
        return idle

    def mend(self, frame: Frame, request: Request) -> bool:
        """Read the typed values, and mend spans that their values show to be wrong. Tell if any changed."""
        before = [(slot.start, slot.end) for slot in frame.slots]
        for at in reversed(range(len(before))):
            span = frame.spans[at]
            if self._is_unknown_target(span[SPAN_SLOT], frame.slots[at]) and (
                parts := self._split(frame, request.catalogs, at)
            ):
                frame.spans[at : at + 1] = [(number, *span[1:]) for number, _ in parts]
                frame.slots[at : at + 1] = [slot for _, slot in parts]
        at = 1
        while at < len(frame.slots):
            at += not self._join_title(frame, request.catalogs, at)
        self.typed.read(frame, request.now)
        return before != [(slot.start, slot.end) for slot in frame.slots]

    def check(self, frame: Frame, catalogs: Catalogs) -> None:
        """Rule the reading out unless its values are valid, and go with its words."""
        self.check_values(frame, catalogs)
        grammar = self._classes[frame.number].grammar
        if grammar and not frame.fault and (misfit := grammar.misfit(frame.text, frame.slots)):
            frame.rule_out(Fault("unknown_value", "unfit_value", misfit.slot, str(misfit.value)))
        if not frame.fault and (unit := self.typed.unread_unit(frame)):
            frame.rule_out(Fault("unknown_value", "unknown_words", heard=unit))

    def check_required(self, frame: Frame) -> None:
        known = self._classes[frame.number]
        filled = {*(slot.slot for slot in frame.slots), *(name for name, _ in known.fixed)}
        if not frame.fault and (missing := [name for name in known.required if name not in filled]):
            frame.rule_out(Fault("missing_value", "missing_slot", missing[0]))

    def check_values(self, frame: Frame, catalogs: Catalogs) -> None:
        """Rule the reading out unless each closed or typed slot has one valid value."""
        for span, slot in zip(frame.spans, frame.slots, strict=True):
            number = span[SPAN_SLOT]
            if number in self.strict and (fault := self._fault_of(number, slot, catalogs)):
                return frame.rule_out(fault)
        return None

    def _fault_of(self, number: int, slot: Slot, catalogs: Catalogs) -> Fault | None:
        known = self._slots[number]
        if known.type:
            return self.typed.fault_of(number, slot)
        if self._is_unknown_target(number, slot):
            choices = self.names.completions(catalogs, number, slot.text)
            if len(choices) < 2:
                return Fault("unknown_value", "unknown_value", slot.slot, slot.text)
        elif known.closed and slot.alternatives:
            choices = [str(slot.value), *(other.value for other in slot.alternatives)]
        else:
            return None
        return Fault(
            "ambiguous", "ambiguous_value", slot.slot, slot.text, (*(f'"{name}"' for name in choices),)
        )

    def _is_unknown_target(self, number: int, slot: Slot) -> bool:
        return slot.match is None and self._slots[number].closed and not self.typed.fits_pattern(number, slot)

    def _join_title(self, frame: Frame, catalogs: Catalogs, at: int) -> bool:
        """Take "in the Rain" for more of an unlisted name, unless it is like the targets that are listed."""
        (name, target), (first, second) = frame.slots[at - 1 : at + 1], frame.spans[at - 1 : at + 1]
        unlisted = name.match is None and first[SPAN_SLOT] in catalogs.slots - self.strict
        if not (unlisted and self._is_unknown_target(second[SPAN_SLOT], target)):
            return False
        if self.names.is_like_entries(catalogs, second[SPAN_SLOT], target.text):
            return False
        heard = frame.text[name.start : target.end]
        frame.slots[at - 1 : at + 1] = [
            replace(name, end=target.end, text=heard, value=heard, confidence=MENDED)
        ]
        del frame.spans[at]
        return True

    def _split(self, frame: Frame, catalogs: Catalogs, at: int) -> list[tuple[int, Slot]]:
        """Return two targets that the tagger took for one: "the bedroom fan" is the fan in the bedroom."""
        whole, own = frame.slots[at], frame.spans[at][SPAN_SLOT]
        filled = [span[SPAN_SLOT] for span in frame.spans]
        unfilled = [slot for slot in self._closed_slots[frame.number] if slot not in filled]
        pairs = [pair for other in unfilled for pair in ((other, own), (own, other))]
        for gap, numbers in product(islice(_GAP.finditer(whole.text), _MOST_CUTS), pairs):
            parts = []
            for number, (start, end) in zip(
                numbers, ((0, gap.start()), (gap.end(), len(whole.text))), strict=True
            ):
                heard, name = whole.text[start:end], self._slots[number].name
                part = Slot(name, whole.start + start, whole.start + end, heard, heard, None, None, MENDED)
                parts.append((number, self.names.choose(catalogs, number, part, frame.slots, listed=True)))
            if all(part.match for _, part in parts):
                return parts
        return []
