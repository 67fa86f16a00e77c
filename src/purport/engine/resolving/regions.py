"""Finds the runs of a request's words that may be a misheard name."""

import numpy as np

from ...numeric.arrays import Bools, Bytes, Doubles, Longs
from ...numeric.kernels import kernel, leaf
from ..decoding.layout import Boxed
from .survey import FROM, HOLDS_NAMES, LISTED, SHARE, SLOT, SURE, TO
from .words import SETTLED, STRANGE, overlaps, spoken_rows

UNTAGGED, JOINED = 0.4, 0.3  # priors of a name where the first pass saw none, or several
REACH = 3  # words that a name may have on each side of those first taken for it
_NEAR = 2  # words
# Columns of a region: its words, the slot that the first pass gave them or -1, the probability of that, and
# the prior of their being one name.
FIRST, END, TAGGED_AS, PROBABILITY, PRIOR = range(5)


@kernel
def find_regions(
    model: Boxed, data: Bytes, spans: Doubles, said: Bytes, bounds: Longs
) -> tuple[Longs, Doubles]:
    """Return the words, and the runs of them to look up. `data` and `spans` are a survey's."""
    words = spoken_rows(model, data, said, bounds)
    most = len(spans) + len(words)
    # A part is a span or a run of strange words. One that is not in doubt has a prior of 0.
    parts, regions = np.empty((most, PRIOR + 1)), np.empty((3 * most, PRIOR + 1))
    loose = np.empty(len(words), np.bool_)
    tagged = _list_spans(words, spans, loose, parts)
    count = _copy(parts[:tagged], regions, 0)
    untagged = parts[tagged : tagged + _list_loose_runs(loose, regions[:count], parts[tagged:])]
    order = np.empty(tagged + len(untagged), np.int64)
    _write_order(parts, order)
    count = _add_joined(parts, order, tagged, regions, count)
    return words, regions[: _copy(untagged, regions, count)]


@leaf
def _write(region: Doubles, first: float, end: float, slot: float, probability: float, prior: float) -> None:
    region[FIRST], region[END], region[TAGGED_AS] = first, end, slot
    region[PROBABILITY], region[PRIOR] = probability, prior


@leaf
def _copy(parts: Doubles, regions: Doubles, count: int) -> int:
    for at in range(len(parts)):
        for column in range(PRIOR + 1):
            regions[count, column] = parts[at, column]
        count += parts[at, PRIOR] > 0
    return count


@leaf
def _words_in(words: Longs, span: Doubles) -> tuple[int, int]:
    first, end = len(words), 0
    for at in range(len(words)):
        if overlaps(words[at], span[FROM], span[TO]):
            first, end = min(first, at), at + 1
    return first, end


@leaf
def _list_spans(words: Longs, spans: Doubles, loose: Bools, parts: Doubles) -> int:
    """Also mark the strange words outside the spans as loose, and the words of sure spans as settled."""
    for at in range(len(words)):
        loose[at] = words[at, STRANGE]
        for place in range(len(spans)):
            loose[at] &= not overlaps(words[at], spans[place, FROM], spans[place, TO])
    count = 0
    for place in range(len(spans)):
        span = spans[place]
        first, end = _words_in(words, span)
        cut_short = span[SHARE] < SURE
        for at in range(max(first - _NEAR, 0), min(end + _NEAR, len(words))):
            cut_short |= loose[at]
        doubtful = span[HOLDS_NAMES] > 0 and (cut_short or span[LISTED] == 0)
        for at in range(first, end):
            words[at, SETTLED] |= not doubtful and span[SHARE] >= SURE
        _write(parts[count], first, end, span[SLOT], span[SHARE], 1.0 * doubtful)
        count += first < end
    return count


@leaf
def _list_loose_runs(loose: Bools, doubtful: Doubles, parts: Doubles) -> int:
    """Leave out those that a doubtful span may stretch over."""
    count = first = 0
    for end in range(1, len(loose) + 1):
        if not loose[end - 1]:
            first = end
        elif end == len(loose) or not loose[end]:
            is_near = False
            for at in range(len(doubtful)):
                is_near |= doubtful[at, FIRST] - _NEAR < end and first < doubtful[at, END] + _NEAR
            _write(parts[count], first, end, -1.0, 0.0, UNTAGGED)
            count += not is_near
    return count


@leaf
def _write_order(parts: Doubles, order: Longs) -> None:
    for part in range(len(order)):
        at = part
        while at and parts[order[at - 1], FIRST] > parts[part, FIRST]:
            order[at], at = order[at - 1], at - 1
        order[at] = part


@leaf
def _add_joined(parts: Doubles, order: Longs, tagged: int, regions: Doubles, count: int) -> int:
    """Add runs of parts. The tagger cuts a title that it does not know at "in", "on" or "by"."""
    for size in range(2, 4):
        for first in range(len(order) - size + 1):
            opening, last = parts[order[first]], first + size - 1
            probability, doubtful, close = 1.0, False, True
            for at in range(first, last + 1):
                part = parts[order[at]]
                probability *= part[PROBABILITY]
                doubtful |= order[at] < tagged and part[PRIOR] > 0
                close &= at == last or parts[order[at + 1], FIRST] - part[END] <= REACH
            end = parts[order[last], END]
            _write(regions[count], opening[FIRST], end, opening[TAGGED_AS], probability, JOINED)
            count += doubtful and close
    return count
