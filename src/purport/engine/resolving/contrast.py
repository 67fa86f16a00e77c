"""Reads a request that names a value only to rule it out: "call Ana, not Bo"."""

from collections.abc import Callable

from ...deciding.evidence import Doubt
from ...text.marks import CUES
from ..decoding.layout import DOUBT, DOUBTED_END, DOUBTED_START
from ..frames import Frame

CONTRAST = Doubt.CUES + CUES.index("contrast")


def without_contrast(frame: Frame, read: Callable[[str], Frame]) -> Frame:
    """Return the reading without the contrast, if that has another value in place of the one ruled out."""
    start, end = frame.row[DOUBTED_START], frame.row[DOUBTED_END]
    inside = [slot for slot in frame.slots if start <= slot.start and slot.end <= end]
    if frame.row[DOUBT] != CONTRAST or len(inside) != 1:
        return frame
    other = read(frame.text[:start] + " " * (end - start) + frame.text[end:])
    meant = [slot for slot in other.slots if slot.slot == inside[0].slot]
    if len(meant) != 1 or meant[0].value == inside[0].value or meant[0].start < start < meant[0].end:
        return frame
    other.text = frame.text
    return other
