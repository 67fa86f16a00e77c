"""Finds the project's own words that a recognizer has turned into others: "play something buy"."""

from math import exp

import numpy as np

from ...catalog.sounds.alignment import ROW, SOUND, whole_edges
from ...catalog.sounds.ranker import find_alikes
from ..decoding.layout import SPAN_SLOT
from ..frames import Frame
from ..model import Model, OwnWords
from .forms.respelling import Change
from .regions import NO_WORD_SLIP, SAME_SOUND, Word, has_nonword, words_of

_MOST = 2  # words of a request
_BESIDE_TITLE = 1.2  # in sounds
_NATS = 0.2  # that a sound costs the reading
_WHOLE = whole_edges(1)


def find_slips(frame: Frame, model: Model, own: OwnWords) -> tuple[list[Change], float]:
    """Return an own word for each strange word outside the slots, or for none, and how likely that is."""
    sounds, frequencies = model.index.sounds, model.core.language.frequencies
    strange = [
        word
        for word in words_of(frame.text, model.core, sounds)
        if (word.strange or word.other_act)
        and all(slot.end <= word.start or word.end <= slot.start for slot in frame.slots)
    ]
    changes, total = [], 0.0
    for word in strange if len(strange) <= _MOST else ():
        said = np.frombuffer(word.said + b" ", np.uint8)
        spans, features = find_alikes(own.sounds, frequencies, said, 0, len(word.said), _WHOLE, sounds)
        costs = sorted(zip(features[:, SOUND].tolist(), spans[:, ROW].tolist(), strict=True))
        tied = len(costs) > 1 and costs[1][0] - costs[0][0] < SAME_SOUND / 2
        if not costs or tied or costs[0][0] > _farthest(frame, model, word):
            if word.strange:
                return [], 0
            continue
        changes.append(Change(word.start, word.end, own.words[costs[0][1]]))
        total += SAME_SOUND + costs[0][0]
    return changes, exp(-_NATS * total)


def _farthest(frame: Frame, model: Model, word: Word) -> float:
    """A real word may be meant, as in "call Tom" for "call mom", unless a long listed name is there too."""
    if word.other_act:
        return 0
    named = zip(frame.spans, frame.slots, strict=True)
    if any(
        slot.match and " " in slot.text and not model.slots[span[SPAN_SLOT]].closed for span, slot in named
    ):
        return _BESIDE_TITLE
    return NO_WORD_SLIP if has_nonword([word], model.core) else SAME_SOUND
