"""Puts names into a request as they are listed, and takes the reading of that back to the words heard."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from ...decoding.layout import DOUBTED_END, DOUBTED_START, SPAN_END, SPAN_SLOT, SPAN_START
from ...frames import Frame
from ...results import MAX_ALTERNATIVES, Alternative, Slot


class Change(NamedTuple):
    start: int
    end: int
    text: str  # never empty, so that each offset has one way back


class Form(NamedTuple):
    """Words that are a name in another form. Offsets are those of the name alone."""

    start: int
    end: int
    changes: list[Change]
    entries: dict[int, list[tuple[str, str]]]  # by slot, the names and ids that fit equally well
    misleads: bool = False  # as heard it would match the wrong entry, so it is changed in any case


def read_as_listed(first: Frame, forms: list[Form], read: Callable[[str], Frame]) -> Frame | None:
    """Return the reading with the forms that the tagger then takes for names, if there are any."""
    for _ in range(2):
        changes = sorted(change for form in forms for change in form.changes)
        second = read_changed(first.text, changes, read)
        taken = [form for form in forms if form.misleads or any(_takes(s, form) for s in second.slots)]
        if len(taken) == len(forms):
            for form in forms:
                _settle(second, form)
            return second
        if not (forms := taken):
            break
    return None


def read_changed(text: str, changes: list[Change], read: Callable[[str], Frame]) -> Frame:
    """Read the text with the changes, and give the reading the offsets and words of the text itself."""
    changed = text
    for start, end, new in reversed(changes):
        changed = changed[:start] + new + changed[end:]
    return _restored(read(changed), text, changes)


def _takes(slot: Slot, form: Form) -> bool:
    if not form.entries:  # a possessive, whose owner may be misheard or unlisted
        return slot.end == form.end
    return slot.match is not None and slot.start <= form.start and form.end <= slot.end


def _settle(frame: Frame, form: Form) -> None:
    """Name the other entries that the words are as much a form of."""
    for at, (span, slot) in enumerate(zip(frame.spans, frame.slots, strict=True)):
        if not _takes(slot, form):
            continue
        with_ending = frame.text[slot.start : form.changes[-1].end]
        if slot.match == "sound" and _letters(str(slot.value)) == _letters(with_ending):
            # "Robert's" is not Roberts, however alike they sound.
            frame.slots[at] = replace(slot, value=slot.text, id=None, match=None, alternatives=())
        rivals = [entry for entry in form.entries.get(span[SPAN_SLOT], ()) if entry[1] != slot.id]
        if rivals and not slot.alternatives and (slot.start, slot.end) == (form.start, form.end):
            share = slot.confidence / (1 + len(rivals))
            others = tuple(Alternative(*entry, share) for entry in rivals[:MAX_ALTERNATIVES])
            frame.slots[at] = replace(slot, confidence=share, alternatives=others)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _restored(frame: Frame, text: str, changes: list[Change]) -> Frame:
    def back(offset: int) -> int:
        for start, end, new in changes:
            if offset <= start:
                break
            offset = max(offset - len(new), start) + end - start
        return offset

    def moved(row: tuple[int, ...], first: int, last: int) -> tuple[int, ...]:
        return (*row[:first], back(row[first]), back(row[last]), *row[last + 1 :])

    for at, slot in enumerate(frame.slots):
        start, end = back(slot.start), back(slot.end)
        heard = text[start:end]
        touched = any(change.start <= end and start <= change.end for change in changes)
        frame.slots[at] = replace(
            slot,
            start=start,
            end=end,
            text=heard,
            value=heard if slot.match is None and slot.value == slot.text else slot.value,
            match="spoken" if touched and slot.match == "exact" else slot.match,
        )
    frame.spans = [moved(span, SPAN_START, SPAN_END) for span in frame.spans]
    frame.text, frame.row = text, moved(frame.row, DOUBTED_START, DOUBTED_END)
    return frame
