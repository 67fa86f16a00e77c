"""Weighs the entries that a gap may hold against its being some name that is not listed.

They come from the search, and from the sound index. Each is then checked against the frames themselves.
"""

from collections.abc import Iterable
from itertools import chain
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from ...catalog.layers import Place
from ...catalog.sounds.alignment import SOUND
from ...catalog.sounds.index import MAX_LETTERS
from ...numeric.arrays import Doubles
from ...text.wordings import other_wordings
from ..model import Model
from .class_model import ClassModel
from .hearing import Hearing
from .lexicons import Stocked
from .sketches import Gap

# What counts towards an entry's log odds. These are fitted by scripts/fit_hearing.py.
FITTED = {
    "frames": 0.137,  # their log probability for the entry, less that for the words heard
    "root of the loss": -0.51,  # where that is below zero
    "heard": -0.168,  # the log probability of the words heard, in the language
    "spelled": -0.243,  # that of the entry's words: a recognizer spells common ones right
    "sounds": 0.147,  # the log odds by sound alone, on average over several spellings of the frames
    "distance": -1.684,  # in sounds, from the nearest of those
    "short list": -1.059,  # which is likelier to lack the name than to be a better guess at it
    "bias": 0.149,
}
# Generated speech says nothing of what people ask for, or of how they shorten names.
ASSUMED = {"standing": 0.4, "reworded": -1.0}
WEIGHTS = np.array([*(FITTED | ASSUMED).values()])
_UNLIKE, _FAR = -8.0, 3.0  # the log odds and the distance of an entry that sounds nothing like a spelling
_USUAL_CATALOG, _SHORT_LIST = 20_000, 1_000
_MOST_STANDING, _MOST_FORMS = 3.0, 16


class Name(NamedTuple):
    slot: int
    place: Place
    text: str  # the name, alias or other wording that fits best


class Names:
    def __init__(self, model: Model, classes: ClassModel, stocked: Stocked, hearing: Hearing) -> None:
        self._model, self._classes, self._stocked, self._hearing = model, classes, stocked, hearing
        self._file = model.language_file
        self._alikes: dict[tuple[int, str], dict[Place, tuple[float, float]]] = {}
        self._forms: dict[tuple[int, Place], tuple[list[str], int]] = {}

    def describe(self, gap: Gap, found: Iterable[Place]) -> tuple[list[Name], Doubles]:
        """Return the entries that were `found` or that sound alike, with a row each for the WEIGHTS."""
        slot, start, end = gap
        readings = self._hearing.words(start, end)
        spellings = dict.fromkeys([self._hearing.letters(start, end), *map(" ".join, readings)])
        alikes = [self._sound_alikes(slot, spelling) for spelling in spellings]
        places = [place for place in dict.fromkeys(chain(found, *alikes)) if self.is_listed(slot, place)]
        forms = [self.forms(slot, place) for place in places]
        texts = [" ".join(readings[0]), *(text for own, _ in forms for text in own)]
        fits = iter(self._hearing.of_names(texts, start, end).tolist())
        unlisted, heard = next(fits), self._classes.background(readings[0])
        size = min(max(self._stocked.catalogs.size(slot), 1), _USUAL_CATALOG)
        shortness = min(log(_USUAL_CATALOG / size, _USUAL_CATALOG / _SHORT_LIST), 1)
        names, rows = [], []
        for place, (own, named) in zip(places, forms, strict=True):
            fit, best = max((next(fits) - unlisted, -at) for at in range(len(own)))
            odds, distances = zip(*(each.get(place, (_UNLIKE, _FAR)) for each in alikes), strict=True)
            spelled = self._classes.background(self._classes.spoken([own[-best]]))
            standing = min(self._stocked.logprob(slot, place) + log(size), _MOST_STANDING)
            by_sound = sum(odds) / len(odds), min(distances)
            rows.append(
                (fit, sqrt(max(-fit, 0)), heard, spelled, *by_sound, shortness, 1, standing, -best >= named)
            )
            names.append(Name(slot, place, own[-best]))
        return names, np.array(rows).reshape(-1, len(WEIGHTS))

    def is_listed(self, slot: int, place: Place) -> bool:
        return (slot, place.row) not in self._stocked.catalogs.layers[place.layer].removed

    def forms(self, slot: int, place: Place) -> tuple[list[str], int]:
        """Return an entry's name and aliases and then their other wordings, and where those start."""
        if (slot, place) not in self._forms:
            entries = self._stocked.catalogs.entries(slot, place.layer)
            named = [entries.names.get(place.row), *entries.aliases_of(place.row)[:_MOST_FORMS]]
            others = [" ".join(text.split()) for name in named for text in other_wordings(name, self._file)]
            self._forms[slot, place] = named + others[:_MOST_FORMS], len(named)
        return self._forms[slot, place]

    def _sound_alikes(self, slot: int, text: str) -> dict[Place, tuple[float, float]]:
        """Return the log odds and the distance of the entries that sound like the text."""
        if not 0 < len(text) <= MAX_LETTERS:
            return {}
        if (slot, text) not in self._alikes:
            found = self._stocked.catalogs.like_text(slot, text, self._model.core.language)
            measured = [
                (max(float(features @ self._model.ranker), _UNLIKE), min(features.item(SOUND), _FAR), place)
                for place, features in found
            ]
            self._alikes[slot, text] = {place: (odds, distance) for odds, distance, place in sorted(measured)}
        return self._alikes[slot, text]
