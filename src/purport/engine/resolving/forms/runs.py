"""Finds the runs of a request's words that are listed names, in any of the ways that each may be taken."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ....catalog.lattice import find_paths
from ....catalog.layers import Catalogs, Place
from ....catalog.matching import spoken_keys
from ....text.endings import CASE, NUMBER, SHORTEST, endings_of
from ....text.hashing import find_all
from ....text.strings import pack
from ....text.tokens import WORD, tokenize
from ...model import Model
from .compounds import Way, heads_of, set_apart, tail_of
from .guards import Guards
from .respelling import Change
from .words import FUNCTION_WORD, Word

# In a larger open catalog some title is the plural or the start of any word, so the ranker has to judge.
_SMALL = 10_000


class Run(NamedTuple):
    first: int  # word
    end: int
    stop: int  # the offset at which the name ends
    cost: int
    slot: int
    key: int
    places: list[Place]
    changes: list[Change]


class Runs:
    """`slots` are those to search."""

    def __init__(self, model: Model) -> None:
        self._slots, self._core = model.slots, model.core
        self._endings, self._guards = endings_of(model.language_file), Guards(model)

    def is_small(self, catalogs: Catalogs, slot: int) -> bool:
        shelves = (layer.index.shelves.get(slot) for layer in catalogs.layers)
        return self._slots[slot].closed or sum(len(shelf.entries) for shelf in shelves if shelf) <= _SMALL

    def inflected(self, catalogs: Catalogs, slots: list[int], words: list[Word]) -> Iterator[Run]:
        """Yield the names as heard too, at no cost."""
        ways = [[Way(word.lower, 0), *self._ways_of(words, at)] for at, word in enumerate(words)]
        for first, key, taken, slot, places in self._look_up(catalogs, slots, words, ways):
            run = [*zip(words[first:], taken, strict=False)]
            last, way = run[-1]
            if way.cost and not way.cut:  # an ending that only the words inside a name have
                cost = self._endings.listed_as(last.lower, False).get(way.form)
                run[-1] = last, way._replace(cost=cost or -1)
            if run[-1][1].cost >= 0 and self._is_credible(catalogs, slot, run):
                changes = [change for word, way in run if way.cost for change in _changes(word, way)]
                stop = changes[-1].start if way.cut else last.end
                yield Run(
                    first, first + len(run), stop, sum(w.cost for _, w in run), slot, key, places, changes
                )

    def compounded(self, catalogs: Catalogs, slots: list[int], words: list[Word]) -> Iterator[Run]:
        """Yield the names that end inside a word, and those that a word holds with linking letters."""
        ways = [[Way(word.lower, 0)] for word in words]
        for word, own in zip(words, ways, strict=True):
            if word.loose and word.may_change:
                heads = [*heads_of(word, self._endings)]
                linked = [head for head in heads if head.form != word.lower[: head.cut]]
                own += [*heads, *(Way(f"{head.form} {word.lower[head.cut :]}", CASE) for head in linked)]
        known = partial(self._are_known, catalogs, slots)
        for first, key, taken, slot, places in self._look_up(catalogs, slots, words, ways):
            end, way = first + len(taken), taken[-1]
            word = words[end - 1]
            if not way.cost or any(other.cost for other in taken[:-1]):
                continue
            if not way.cut:
                name = catalogs.identify(slot, places[0])[0]
                if len(name.replace("-", " ").split()) > len(taken):
                    yield Run(first, end, word.end, way.cost, slot, key, places, _changes(word, way))
            elif tail := tail_of(word, way.cut, self._endings, known):
                head = set_apart(word, way)
                yield Run(first, end, head[0].end, way.cost, slot, key, places, [*head, *tail])

    def _look_up(
        self, catalogs: Catalogs, slots: list[int], words: list[Word], ways: list[list[Way]]
    ) -> Iterator[tuple[int, int, list[Way], int, list[Place]]]:
        forms, needed = [[way.form for way in own] for own in ways], [word.loose for word in words]
        for first, key, choices in find_paths(
            catalogs, self._core.language, forms, needed, catalogs.longest(slots)
        ):
            taken = [ways[at][choice] for at, choice in enumerate(choices, first)]
            for slot in slots:
                if found := catalogs.look_up(slot, key):
                    yield first, key, taken, slot, [place for place, _ in found]

    def _ways_of(self, words: list[Word], at: int) -> list[Way]:
        word = words[at]
        if not word.may_change:
            return []
        ways = [Way(*item) for item in self._endings.listed_as(word.lower, True).items()]
        if at + 1 < len(words) and words[at + 1].noun:  # what is owned
            for ending in self._endings.bare_possessives:
                if word.lower.endswith(ending) and len(owner := word.lower.removesuffix(ending)) >= SHORTEST:
                    ways.append(Way(owner, CASE, len(word.lower)))
        return ways

    def _is_credible(self, catalogs: Catalogs, slot: int, run: list[tuple[Word, Way]]) -> bool:
        if any(way.cut and self._guards.is_own_name(word.lower, way.form) for word, way in run):
            return False
        if counted := [form for word, way in run if way.cost >= NUMBER for form in (word.lower, way.form)]:
            alone = len(run) == 1
            return self.is_small(catalogs, slot) and not self._guards.is_personal(
                catalogs, slot, counted, alone=alone
            )
        return True

    def _are_known(self, catalogs: Catalogs, slots: list[int], parts: list[str]) -> list[bool]:
        """Tell for each part of a compound whether it is a name, or a noun of the project's own."""
        language = self._core.language
        tokens, keys = tokenize(pack(parts), language.characters), spoken_keys(parts, language)
        words = tokens.rows[tokens.first[1:] - 1, WORD]
        own = find_all(self._core.habits.table, words) >= 0
        own &= find_all(language.frequencies, words) < FUNCTION_WORD
        return [
            is_own or (held and any(catalogs.look_up(slot, key) for slot in slots))
            for is_own, held, key in zip(own.tolist(), catalogs.may_hold(keys), keys.tolist(), strict=True)
        ]


def _changes(word: Word, way: Way) -> list[Change]:
    return set_apart(word, way) if way.cut else [word.change(0, len(word.lower), way.form)]
