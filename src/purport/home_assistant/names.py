"""The phrases by which people call a home's things and places: whole names, parts of them, and kinds."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum

from ..engine.limits import MAX_CHARACTERS
from ..text.words import rough_words
from .domains import APART, GROUPS, SWITCHED, group_of, slot_of
from .home import Home, Place, Thing
from .sentences import Kinds

_LONGEST = 8  # words of a name that is taken apart
_MISTAKABLE = {*SWITCHED, *APART}


class Fit(IntEnum):
    WHOLE = 0
    PART = 1  # "desk" for Hue Desk Lamp
    KIND = 2  # "vacuum" for Roborock


def key_of(phrase: str) -> str:
    return " ".join(rough_words(phrase))


class Names:
    """A phrase goes by its `key_of`, which is also its id in the model's catalogs."""

    def __init__(self, home: Home, kinds: Kinds, ordinary: Collection[str]) -> None:
        """`ordinary` has the words that commands are made of, which alone name nothing."""
        self.home, self._ordinary = home, ordinary
        self.catalogs: dict[str, dict[str, str]] = {slot_of(group): {} for group in GROUPS}  # spellings by key
        self.places = {"area": self._places("area", home.areas), "floor": self._places("floor", home.floors)}
        self.kinds = {key_of(word) for words in kinds.values() for word in words}
        self.things: dict[str, dict[Thing, Fit]] = defaultdict(dict)
        self.by_domain: dict[str, list[Thing]] = defaultdict(list)
        for thing in home.things:
            self.by_domain[thing.domain].append(thing)
            catalog = self.catalogs[slot_of(group_of(thing.domain))]
            for phrase, fit in self._phrases(thing, kinds):
                key = key_of(phrase)
                if key and (fit != Fit.PART or not any(key in places for places in self.places.values())):
                    self.things[key].setdefault(thing, fit)
                    catalog.setdefault(key, phrase[:MAX_CHARACTERS])
        self.hidden = {
            key_of(thing.names[0]) for thing in home.hidden if group_of(thing.domain) in _MISTAKABLE
        }

    def _phrases(self, thing: Thing, kinds: Kinds) -> Iterator[tuple[str, Fit]]:
        yield from ((name, Fit.WHOLE) for name in thing.names)
        for name in thing.names:
            yield from ((part, Fit.PART) for part in self._parts(name))
        for kind in (f"{thing.domain}.{thing.device_class}", thing.domain):
            yield from ((word, Fit.KIND) for word in kinds.get(kind, ()))

    def _places(self, slot: str, places: Mapping[str, Place]) -> dict[str, list[Place]]:
        whole: dict[str, list[Place]] = defaultdict(list)
        parts: dict[str, list[Place]] = defaultdict(list)
        catalog = self.catalogs[slot] = {}
        for place in places.values():
            shorter = [part for name in place.names for part in self._parts(name)]
            for found, phrases in ((whole, place.names), (parts, shorter)):
                for key, phrase in {key_of(phrase): phrase for phrase in phrases if key_of(phrase)}.items():
                    found[key].append(place)
                    catalog.setdefault(key, phrase[:MAX_CHARACTERS])
        return {**parts, **whole}

    def _parts(self, name: str) -> Iterator[str]:
        words = name.split()
        telling = [
            any(len(each) > 2 and each not in self._ordinary and not each.isdigit() for each in rough_words(word))
            for word in words
        ]
        for first in range(len(words) if len(words) <= _LONGEST else 0):
            for end in range(first + 1, len(words) + bool(first)):
                if telling[first] and (telling[end - 1] or end == len(words)):
                    yield " ".join(words[first:end])
