"""A reading as the kernels take it that look for what it has missed."""

import numpy as np
from msgspec import Struct

from ...numeric.arrays import Bytes, Doubles
from ...text.strings import pack
from ..decoding.layout import SPAN_ENTRIES, SPAN_SLOT
from ..frames import Frame, tagged_share

SURE = 0.7  # an exact match that the tagger is less sure of gets a second look
# Columns of Survey.spans: the slot and offsets, the confidence in the span, whether the slot holds names,
# whether the words have an entry, and whether they have that or are spelled like several.
SLOT, FROM, TO, SHARE, HOLDS_NAMES, RESOLVED, LISTED = range(7)
_NO_SPANS = np.zeros((0, LISTED + 1))


class Survey(Struct, frozen=True, gc=False):
    frame: Frame
    data: Bytes  # its text, packed
    spans: Doubles


def survey(frame: Frame, named: list[bool]) -> Survey:
    """`named` marks the slots that hold names."""
    rows = []
    for span, slot in zip(frame.spans, frame.slots):  # noqa: B905
        number, resolved = span[SPAN_SLOT], slot.match is not None
        listed = resolved or span[SPAN_ENTRIES] > 0
        rows.append((number, slot.start, slot.end, tagged_share(slot), named[number], resolved, listed))
    return Survey(frame, pack((frame.text,)), np.array(rows, np.float64) if rows else _NO_SPANS)
