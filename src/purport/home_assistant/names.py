"""The phrases by which people call a home's things and places: whole names, parts of them, and kinds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum

from ..catalog.matching import spoken_keys
from ..text.language import Language
from ..text.words import rough_words
from .domains import APART, GROUPS, SWITCHED, Kinds, group_of, slot_of
from .home import Home, Place, Thing

_MOST_LETTERS = 200  # of a name that anyone would say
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

    def __init__(self, home: Home, kinds: Kinds, ordinary: Collection[str], language: Language) -> None:
        """`ordinary` has the words that commands are made of, which alone name nothing."""
        self.home, self._ordinary, self._language = home, ordinary, language
        # Each slot's spellings, by key.
        self.catalogs: dict[str, dict[str, str]] = {slot_of(group): {} for group in GROUPS}
        self.places = {"area": self._places("area", home.areas), "floor": self._places("floor", home.floors)}
        self.kinds = {key_of(word) for words in kinds.values() for word in words}
        self.any_player = {*map(key_of, kinds.get("media_player", ()))}  # such as "music"
        self.things: dict[str, dict[Thing, Fit]] = defaultdict(dict)
        self.by_domain: dict[str, list[Thing]] = defaultdict(list)
        for thing in home.things:
            self.by_domain[thing.domain].append(thing)
        called = [
            (phrase, thing, fit) for thing in home.things for phrase, fit in self._phrases(thing, kinds)
        ]
        keys = self._keys(phrase for phrase, _, _ in called)
        for phrase, thing, fit in called:
            key = keys[phrase]
            if key and (fit != Fit.PART or not any(key in places for places in self.places.values())):
                self.things[key].setdefault(thing, fit)
                self.catalogs[slot_of(group_of(thing.domain))].setdefault(key, phrase)
        self.words = {word for catalog in self.catalogs.values() for key in catalog for word in key.split()}
        self.words.update(ordinary)
        self.hidden = {
            key_of(thing.names[0]) for thing in home.hidden if group_of(thing.domain) in _MISTAKABLE
        }

    def slots_in(self, text: str) -> set[str]:
        """Return the slots of the things that have the text's longest name."""
        words = rough_words(text)
        for length in range(min(len(words), _LONGEST), 0, -1):
            keys = (" ".join(words[first : first + length]) for first in range(len(words) - length + 1))
            if found := {
                slot_of(group_of(thing.domain)) for key in keys for thing in self.things.get(key, ())
            }:
                return found
        return set()

    def _phrases(self, thing: Thing, kinds: Kinds) -> Iterator[tuple[str, Fit]]:
        yield from ((name, Fit.WHOLE) for name in thing.names)
        for name in thing.names:
            yield from ((part, Fit.PART) for part in self._parts(name))
        for kind in (f"{thing.domain}.{thing.device_class}", thing.domain):
            for word in kinds.get(kind, ()):
                if thing.domain != "sensor" or key_of(word) not in self._ordinary:  # such as "volume"
                    yield word, Fit.KIND

    def _places(self, slot: str, places: Mapping[str, Place]) -> dict[str, list[Place]]:
        whole = [(name, place) for place in places.values() for name in place.names]
        parts = [(part, place) for name, place in whole for part in self._parts(name)]
        keys, found = self._keys(phrase for phrase, _ in whole + parts), dict[str, list[Place]]()
        catalog = self.catalogs[slot] = {}
        for pairs in (whole, parts):
            own: dict[str, dict[Place, None]] = defaultdict(dict)
            for phrase, place in pairs:
                if key := keys[phrase]:
                    own[key][place] = None
                    catalog.setdefault(key, phrase)
            found = {key: [*meant] for key, meant in own.items()} | found
        return found

    def _keys(self, phrases: Iterable[str]) -> dict[str, str]:
        """Phrases that are said alike share a key, or "Lamp 1" and its alias "Lamp One" would be rivals."""
        distinct, firsts = sorted({*phrases}), dict[int, str]()
        spoken = spoken_keys(distinct, self._language).tolist() if distinct else []
        return {
            phrase: firsts.setdefault(said, key_of(phrase)) if len(phrase) <= _MOST_LETTERS else ""
            for phrase, said in zip(distinct, spoken, strict=True)
        }

    def _parts(self, name: str) -> Iterator[str]:
        words = name.split()
        telling = [
            any(
                len(each) > 2 and each not in self._ordinary and not each.isdigit()
                for each in rough_words(word)
            )
            for word in words
        ]
        for first in range(len(words) if len(words) <= _LONGEST else 0):
            for end in range(first + 1, len(words) + bool(first)):
                if telling[first] and (telling[end - 1] or end == len(words)):
                    yield " ".join(words[first:end])
