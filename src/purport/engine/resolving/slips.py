"""Finds the project's own words that a recognizer has turned into others: "play something buy"."""

from math import exp
from typing import Any

import numpy as np

from ...catalog.sounds.alignment import NEVER, ROW, SOUND
from ...catalog.sounds.index import SoundIndex
from ...catalog.sounds.ranker import closest
from ...catalog.sounds.rules import Phonetics, phonetics, say_packed
from ...numeric.arrays import Bytes, Doubles, Floats, Longs
from ...numeric.kernels import kernel, leaf
from ..decoding.layout import SPAN_SLOT, Boxed
from ..model import Model, OwnWords
from .forms.respelling import Change
from .survey import FROM, TO, Survey
from .words import (
    BEGINS,
    ENDS,
    NO_WORD_SLIP,
    NONWORD,
    OTHER_ACT,
    SAID_FROM,
    SAID_TO,
    SAME_SOUND,
    STRANGE,
    overlaps,
    spoken_rows,
)

_MOST = 2  # words of a request
_BESIDE_TITLE = 1.2  # in sounds
_NATS = 0.2  # that a sound costs the reading


def find_slips(surveyed: Survey, model: Model, boxed: Boxed, own: OwnWords) -> tuple[list[Change], float]:
    """Return an own word for each strange word outside the slots, or for none, and how likely that is."""
    frame, sounds, has_title = surveyed.frame, model.index.sounds, False
    for span, slot in zip(frame.spans, frame.slots):  # noqa: B905
        has_title |= bool(slot.match) and " " in slot.text and not model.slots[span[SPAN_SLOT]].closed
    said, bounds = say_packed(surveyed.data, model.core.language, sounds)
    found = _slips(
        boxed, surveyed.data, surveyed.spans, said, bounds, own.sounds, phonetics(sounds), has_title
    )
    changes, total = [], 0.0
    for start, end, row, cost in found.tolist():
        changes.append(Change(int(start), int(end), own.words[int(row)]))
        total += SAME_SOUND + cost
    return changes, exp(-_NATS * total)


@kernel
def _slips(
    model: Boxed,
    data: Bytes,
    spans: Doubles,
    said: Bytes,
    bounds: Longs,
    index: SoundIndex,
    phonetic: Phonetics,
    has_title: bool,
) -> Doubles:
    """Return each slip's offsets, the row of its own word, and what it costs in sounds."""
    words, frequencies = spoken_rows(model, data, said, bounds), model.content[0].language.frequencies
    suspects, slips, count = np.empty(len(words), np.int64), np.empty((_MOST, 4)), 0
    suspects = suspects[: _list_suspects(words, spans, suspects)]
    whole = np.zeros((2, 2), np.float32)
    whole[0, 1] = whole[1, 0] = NEVER
    start: Any = np.int64(0)
    for at in range(len(suspects) if len(suspects) <= _MOST else 0):
        word = words[suspects[at]]
        letters = said[word[SAID_FROM] : word[SAID_TO] + 1]
        alikes, features = closest(index, phonetic, frequencies, letters, start, len(letters) - 1, whole)
        best = _clear_best(features)
        if best >= 0 and features[best, SOUND] <= _farthest(word, has_title):
            slips[count, 0], slips[count, 1] = word[BEGINS], word[ENDS]
            slips[count, 2], slips[count, 3] = alikes[best, ROW], features[best, SOUND]
            count += 1
        elif word[STRANGE]:
            return slips[:0]
    return slips[:count]


@leaf
def _list_suspects(words: Longs, spans: Doubles, suspects: Longs) -> int:
    count = 0
    for at in range(len(words)):
        suspects[count], is_suspect = at, words[at, STRANGE] != 0 or words[at, OTHER_ACT] != 0
        for span in range(len(spans)):
            is_suspect &= not overlaps(words[at], spans[span, FROM], spans[span, TO])
        count += is_suspect
    return count


@leaf
def _clear_best(features: Floats) -> int:
    """Return the row that sounds most alike, or -1 if there is none or another is as close."""
    best, least, second = -1, np.inf, np.inf
    for at in range(len(features)):
        second = min(second, max(least, features[at, SOUND]))
        if features[at, SOUND] < least:
            best, least = at, features[at, SOUND]
    return -1 if second - least < SAME_SOUND / 2 else best


@leaf
def _farthest(word: Longs, has_title: bool) -> float:
    """A real word may be meant, as in "call Tom" for "call mom", unless a long listed name is there too."""
    if word[OTHER_ACT]:
        return 0.0
    if has_title:
        return _BESIDE_TITLE
    return NO_WORD_SLIP if word[NONWORD] else SAME_SOUND
