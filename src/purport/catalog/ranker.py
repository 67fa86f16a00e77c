"""Judges whether some words are a misheard catalog entry, or a name that the catalog lacks.

An entry's score is its log odds against "none of them", so a softmax over the entries and a zero gives each
its probability. Coefficients are a plain array, which a model stores and training may refine.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Floats, Longs, frozen
from ..kernels import kernel
from ..text.hashing import Table
from .sound import SoundIndex, shortlist
from .sound_match import DIFFERENCES, FORM, compare
from .sound_rules import Phonetics

FEATURES = (*DIFFERENCES, "bias", "catalog size", "margin", "weight", "popularity")
BIAS, SIZE, MARGIN, WEIGHT, POPULARITY = range(len(DIFFERENCES), len(FEATURES))
# Fitted by scripts/fit_ranker.py.
_FITTED = {
    "sound": -0.57,
    "sound share": -0.18,
    "sound in changed words": -0.32,
    "same sound": 0.61,
    "spelling": -0.21,
    "spelling share": -0.68,
    "spelling in changed words": -0.65,
    "length": 0.21,
    "kept words": 0.2,
    "lost words": 0.55,
    "new words": 0.12,
    "rarest lost word": 0.24,
    "rarest new word": -0.34,
    "word count": 0.09,
    "only added": -0.0,
    "only dropped": -0.08,
    "same spelling": 0.19,
    "bias": -0.4,
    "catalog size": 0.04,
    "margin": 2.41,
}
# Generated speech says nothing of what people ask for, so these two are cautious guesses.
_ASSUMED = {"weight": 1.0, "popularity": 0.25}
_SHORTLIST = 64
# A short list is likelier to lack the name than to be a better guess at it.
_SMALL_CATALOG = 1000


class Alikes(NamedTuple):
    spans: Longs  # ROW, FIRST_WORD, END_WORD
    features: Floats


def built_in() -> Floats:
    return frozen(np.array([(_FITTED | _ASSUMED).get(name, 0) for name in FEATURES], np.float32))


@kernel
def find_alikes(
    index: SoundIndex,
    phonetic: Phonetics,
    frequencies: Table,
    said: Bytes,
    start: int,
    end: int,
    edges: Floats,
) -> Alikes:
    """Return the entries that sound like said[start:end], or like a nearby run that `edges` allows."""
    forms = shortlist(index, phonetic, said, start, end, _SHORTLIST)
    spans, features = compare(index, phonetic, frequencies, forms, said, edges, len(FEATURES))
    for at in range(len(spans)):
        spans[at, FORM] = index.rows[spans[at, FORM]]
    return Alikes(spans, features)


@kernel
def describe_rivalry(rows: Longs, features: Floats, catalog_size: int) -> None:
    """Fill in the features that depend on the catalog and on the other entries found."""
    for at in range(len(rows)):
        margin = 2.0
        for other in range(len(rows)):
            if rows[other] != rows[at]:
                margin = min(margin, features[other, 0] - features[at, 0])
        features[at, BIAS], features[at, MARGIN] = 1, max(margin, -1.0)
        features[at, SIZE] = np.log(max(catalog_size, _SMALL_CATALOG) / _SMALL_CATALOG)
