"""Finds the gaps between words where one command may end and the next begin, without reading any part.

A gap's worth is a weighted sum of measures of the words around it, and of their place in the whole's reading.
"""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ...deciding.habits import CLOSED, KNOWN, TEXT, TYPED, habit_key
from ...numeric.arrays import Floats, Longs
from ...numeric.kernels import kernel, leaf
from ...text.hashing import find
from ...text.language import zipf
from ...text.links import PAUSE
from ...text.marks import CORRECTS, DETERMINER, JOINS, cue_bit
from ..decoding.layout import SPAN_END, SPAN_ENTRIES, SPAN_SLOT, SPAN_START, Boxed, Core
from ..decoding.seams import CLOSES, OPENS, edge_shares
from ..nbest.class_ngram import END, NO_CONTEXT, STRUCTURAL, ClassNgram, log_ratio, uses_of
from .words import BEGINS, ENDS, IDLE, KEY, LINK, MARKS, REACHING_CUES, TELLS

_CONDITION = cue_bit("condition")
_NEAR = 6  # words on each side that speak for a gap


class Measure(IntEnum):
    JOINED = 0
    PAUSED = auto()
    LONG_JOINT = auto()  # "and then"
    ENDING_FIT = auto()  # these three are by the class n-gram
    BEGINNING_FIT = auto()
    ONGOING_FIT = auto()
    IN_SLOT = auto()  # as the whole was read
    IN_VALUE = auto()
    IN_TEXT = auto()
    SLOT_BEFORE = auto()
    SLOT_AFTER = auto()
    SLOT_AGAIN = auto()
    ARTICLE_AFTER = auto()
    FEW_BEFORE = auto()  # each of these three comes for the words before the gap, and then for those after
    TELLING_BEFORE = auto()
    FOREIGN_BEFORE = auto()
    FEW_AFTER = auto()
    TELLING_AFTER = auto()
    FOREIGN_AFTER = auto()
    LOG_INTENTS = auto()
    LOG_EXAMPLES = auto()


MEASURES = len(Measure)
# A gap's row has its measures, its worth, the end of the words before it and the first word after it.
WORTH, WORDS_END, WORDS_START = range(MEASURES, MEASURES + 3)


class _Words(NamedTuple):
    rows: Longs
    holders: Longs  # each word's span, or -1
    spans: Longs  # the decoder's
    number: int  # the class of the whole


@kernel
def find_gaps(model: Boxed, rows: Longs, spans: Longs, number: int, cutting: tuple[Longs, Floats]) -> Floats:
    """`number` is the class of the whole. `cutting` is each slot's n-gram key, and each measure's weight."""
    core, ngram, (classes, weights) = model.content[0], model.content[1], cutting
    words = _Words(rows, np.empty(len(rows), np.int64), spans, number)
    gaps = np.zeros((len(rows), WORDS_START + 1), np.float32)
    count = _list_gaps(core, ngram, words, gaps)
    for at in range(count):
        gap = gaps[at]
        _measure_words(core, words, gap)
        _measure_slots(core, words, gap)
        _measure_wording(core, ngram, words, classes, gap)
        for measure in range(MEASURES):
            gap[WORTH] += weights[measure] * gap[measure]
    return gaps[:count]


@leaf
def _list_gaps(core: Core, ngram: ClassNgram, words: _Words, gaps: Floats) -> int:
    rows, holders, span = words.rows, words.holders, 0
    for at in range(len(rows)):
        while span < len(words.spans) and words.spans[span, SPAN_END] <= rows[at, BEGINS]:
            span += 1
        holders[at] = (
            span if span < len(words.spans) and words.spans[span, SPAN_START] < rows[at, ENDS] else -1
        )
    count = end = cues = 0  # since the last joining word or pause: "I don't want you to" reaches on
    for at in range(1, len(rows)):
        link, before = rows[at, LINK], rows[at - 1]
        if not before[LINK] & JOINS:
            end = at
        if end == at - 1:
            cues = 0
        cues |= before[REACHING_CUES] & ~(_CONDITION * _is_value(core, words, at - 1))  # that time is a value
        blocked = cues != 0 and (end < at or not link & PAUSE)
        if link & PAUSE or (end < at and not link & JOINS):
            cues = 0
        if blocked or not end or link & JOINS or (link | rows[end - 1, LINK]) & CORRECTS:
            continue
        # Polite words may come before the opening.
        opening = max(edge_shares(ngram, rows[at, KEY])[0], edge_shares(ngram, rows[_verb(rows, at), KEY])[0])
        closing = edge_shares(ngram, rows[end - 1, KEY])[1]
        in_value = holders[end - 1] == holders[at] and _is_value(core, words, at)
        begins, ends = opening > OPENS and not before[IDLE], closing > CLOSES and holders[at - 1] < 0
        if end < at or link & PAUSE or (not in_value and (begins or ends)):
            gap, count = gaps[count], count + 1
            gap[WORDS_END], gap[WORDS_START], gap[Measure.IN_VALUE.value] = end, at, in_value
            gap[Measure.JOINED.value], gap[Measure.LONG_JOINT.value] = end < at, end + 1 < at
            gap[Measure.PAUSED.value] = (link | rows[end, LINK]) & PAUSE != 0
    return count


@leaf
def _verb(rows: Longs, at: int) -> int:
    """Return the first word from here on that is not idle, or else the last."""
    while at + 1 < len(rows) and rows[at, IDLE]:
        at += 1
    return at


@leaf
def _slot(words: _Words, at: int) -> int:
    return int(words.spans[words.holders[at], SPAN_SLOT]) if words.holders[at] >= 0 else -1


@leaf
def _is_value(core: Core, words: _Words, at: int) -> bool:
    if words.holders[at] < 0:
        return False
    kind = core.habits.slot_kinds[_slot(words, at)]
    return bool(kind in (TYPED, CLOSED) or words.spans[words.holders[at], SPAN_ENTRIES] > 0)


@leaf
def _measure_words(core: Core, words: _Words, gap: Floats) -> None:
    rows, end, start = words.rows, int(gap[WORDS_END]), int(gap[WORDS_START])
    gap[Measure.ARTICLE_AFTER.value] = rows[start, MARKS] & DETERMINER != 0
    for side in range(2):
        said = telling = foreign = 0
        for step in range(_NEAR):
            at = start + step if side else end - 1 - step
            if at < 0 or at == len(rows):
                break
            said += 1 - rows[at, IDLE]
            if rows[at, TELLS]:
                telling += words.holders[at] < 0
                foreign += find(core.habits.table, habit_key(KNOWN, words.number, rows[at, KEY])) < 0
        first = Measure.FEW_AFTER.value if side else Measure.FEW_BEFORE.value
        gap[first], gap[first + 1] = 2 / (1 + said), telling / (1 + telling)
        gap[first + 2] = foreign / (1 + said)
    gap[Measure.LOG_INTENTS.value] = np.log(len(core.habits.intents)) / 4


@leaf
def _measure_slots(core: Core, words: _Words, gap: Floats) -> None:
    last, start = int(gap[WORDS_END]) - 1, int(gap[WORDS_START])
    before, after = words.holders[last], words.holders[_verb(words.rows, start)]
    if before >= 0 and before == words.holders[start]:
        gap[Measure.IN_SLOT.value] = 1
        gap[Measure.IN_TEXT.value] = core.habits.slot_kinds[_slot(words, last)] == TEXT
    else:
        gap[Measure.SLOT_BEFORE.value], gap[Measure.SLOT_AFTER.value] = before >= 0, after >= 0
        if before >= 0 and after >= 0:
            gap[Measure.SLOT_AGAIN.value] = words.spans[before, SPAN_SLOT] == words.spans[after, SPAN_SLOT]


@leaf
def _measure_wording(core: Core, ngram: ClassNgram, words: _Words, classes: Longs, gap: Floats) -> None:
    """The words before the gap count as the slots that they fill. Those after it may be misread as slots."""
    rows, end, start = words.rows, int(gap[WORDS_END]), int(gap[WORDS_START])
    earlier = before = END
    for at in range(end):
        if words.holders[at] < 0:
            earlier, before = before, rows[at, KEY]
        elif at == 0 or words.holders[at - 1] != words.holders[at]:
            earlier, before = before, classes[_slot(words, at)]
    gap[Measure.ENDING_FIT.value] = log_ratio(ngram, earlier, before, END, STRUCTURAL) / 4
    anew = END, END
    for at in range(end, min(start + 3, len(rows))):
        key, background = rows[at, KEY], 10 ** (zipf(core.language.frequencies, rows[at, KEY]) / 10 - 9)
        gap[Measure.ONGOING_FIT.value] += log_ratio(ngram, earlier, before, key, background) / 8
        earlier, before = before, key
        if at >= start:
            gap[Measure.BEGINNING_FIT.value] += log_ratio(ngram, anew[0], anew[1], key, background) / 8
            anew = anew[1], key
    gap[Measure.LOG_EXAMPLES.value] = np.log(1 + uses_of(ngram, NO_CONTEXT, END)) / 8
