"""Judges whether some words are a misheard catalog entry, or a name that the catalog lacks.

An entry's score is its log odds against "none of them", so a softmax over the entries and a zero gives each
its probability. Coefficients are a plain array, which a model stores and training may refine.
"""

from typing import Any, NamedTuple

import numpy as np

from ...languages import Sounds
from ...numeric.arrays import Bytes, Floats, Longs, frozen
from ...numeric.kernels import kernel
from ...text.hashing import Table
from .alignment import DIFFERENCES, EDGES, FARTHEST, LENGTH, ROW, SOUND, compare
from .index import SoundIndex, shortlist
from .rules import Phonetics, phonetics

FEATURES = (*DIFFERENCES, "bias", "catalog size", "margin", "room", "weight", "popularity")
BIAS, SIZE, MARGIN, ROOM, WEIGHT, POPULARITY = range(len(DIFFERENCES), len(FEATURES))
# Fitted by scripts/fit_ranker.py.
_FITTED = {
    "sound": -0.88,
    "sound share": 1.495,
    "sound in changed words": 0.087,
    "same sound": 0.365,
    "spelling": 0.104,
    "spelling share": -1.652,
    "spelling in changed words": -2.623,
    "length": -0.182,
    "kept words": 0.642,
    "lost words": 0.207,
    "new words": 0.004,
    "rarest lost word": 1.252,
    "rarest new word": 0.279,
    "word count": 0.63,
    "only added": 1.543,
    "only dropped": -0.111,
    "same spelling": 0.993,
    "bias": -0.93,
    "catalog size": -0.011,
    "margin": 0.923,
    "room": 0.894,
}
# Generated speech says nothing of the tagger's slips or of what people ask for, so these are set by hand.
ASSUMED = {"edges": -1.5, "weight": 2.0, "popularity": 0.25}
_SHORTLIST = 32
# A short list is likelier to lack the name than to be a better guess at it.
_SMALL_CATALOG = 1000
_WIDTH = len(FEATURES)


class Searchable(NamedTuple):
    """One catalog, as a search by sound takes it."""

    sounds: SoundIndex
    phonetic: Phonetics
    weights: Floats
    counts: Floats
    usual: tuple[float, float]  # see `usual_standing`


def built_in() -> Floats:
    return frozen(np.array([(_FITTED | ASSUMED).get(name, 0) for name in FEATURES], np.float32))


def find_alikes(
    index: SoundIndex,
    frequencies: Table,
    said: Bytes,
    start: int,
    end: int,
    edges: Floats,
    own: Sounds | None = None,
) -> tuple[Longs, Floats]:
    """Return the entries that sound like said[start:end], or like a nearby run that `edges` allows.

    Each has a row of (ROW, FIRST_WORD, END_WORD), and one of features with its DIFFERENCES filled in.
    """
    return closest(index, phonetics(own), frequencies, said, start, end, edges)


@kernel
def closest(
    index: SoundIndex,
    phonetic: Phonetics,
    frequencies: Table,
    said: Bytes,
    start: int,
    end: int,
    edges: Floats,
) -> tuple[Longs, Floats]:
    """As `find_alikes`."""
    wanted: Any = np.int64(_SHORTLIST)
    width: Any = np.int64(_WIDTH)
    forms = shortlist(index, phonetic, said, start, end, wanted)
    return compare(index, phonetic, frequencies, forms, said, edges, width)


@kernel
def described_alikes(
    catalog: Searchable, frequencies: Table, said: Bytes, start: int, end: int, edges: Floats
) -> tuple[Longs, Floats]:
    """As `find_alikes`, with all the features filled in."""
    spans, features = closest(catalog.sounds, catalog.phonetic, frequencies, said, start, end, edges)
    describe_rivalry(spans, features, len(catalog.weights))
    for at in range(len(spans)):
        popularity = np.log1p(catalog.counts[spans[at, ROW]]) - catalog.usual[1]
        features[at, WEIGHT] = catalog.weights[spans[at, ROW]] - catalog.usual[0]
        features[at, POPULARITY] = min(max(popularity, -3), 3)
    return spans, features


@kernel
def describe_rivalry(spans: Longs, features: Floats, catalog_size: int) -> None:
    """Fill in the features that depend on the catalog and on the other entries found."""
    for at in range(len(spans)):
        cost = features[at, SOUND] + features[at, EDGES]
        margin = room = min(FARTHEST * np.exp(features[at, LENGTH]) - cost, 2.0)  # to the nearest two rivals
        for other in range(len(spans)):
            if spans[other, ROW] != spans[at, ROW]:
                lead = max(features[other, SOUND] + features[other, EDGES] - cost, -1.0)
                margin, room = min(margin, lead), min(room, max(margin, lead))
        features[at, BIAS], features[at, MARGIN], features[at, ROOM] = 1, margin, room
        features[at, SIZE] = np.log(max(catalog_size, _SMALL_CATALOG) / _SMALL_CATALOG)


def usual_standing(weights: Floats, counts: Floats) -> tuple[float, float]:
    """Return a catalog's mean weight and mean log count."""
    return (float(weights.mean()), float(np.log1p(counts).mean())) if len(weights) else (0.0, 0.0)
