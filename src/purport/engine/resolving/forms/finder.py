"""Chooses the words of a request to put as they are listed."""

from collections.abc import Iterator
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from ....catalog.layers import Catalogs
from ....text.endings import endings_of
from ...decoding.layout import SPAN_SLOT, Boxed
from ...frames import Frame
from ...model import Model
from ..survey import Survey
from .respelling import Change, Form
from .runs import Run, Runs
from .sieve import Search, may_have_forms, rewrites_of
from .words import Word, words_of

_LONGEST = 400  # characters of a request


class FormFinder:
    def __init__(self, model: Model, boxed: Boxed) -> None:
        self._slots, self._boxed = model.slots, boxed
        self._searches: WeakKeyDictionary[Catalogs, tuple[Search, Search]] = WeakKeyDictionary()
        self._endings, self._runs = endings_of(model.language_file), Runs(model)

    def has_owner(self, frame: Frame) -> bool:
        """Tell whether a slot ends in or before a possessive. "Robert's" matches Roberts exactly."""
        endings = self._endings.marked_possessives
        return any(
            slot.match and (slot.text.endswith(endings) or frame.text.startswith(endings, slot.end))
            for slot in frame.slots
        )

    def find(self, surveyed: Survey, catalogs: Catalogs) -> list[Form]:
        text = surveyed.frame.text
        marked = ("'" in text or "’" in text) and any(
            map(text.lower().__contains__, self._endings.marked_possessives)
        )
        search = (self._searches.get(catalogs) or self._plan(catalogs))[marked or self._endings.inflects]
        if len(search.slots) and len(text) <= _LONGEST:
            rewrites = rewrites_of(self._endings)
            for layer in catalogs.layers:
                if may_have_forms(
                    self._boxed, surveyed.data, surveyed.spans, layer.index.keys, rewrites, search
                ):
                    return self._forms(
                        surveyed.frame, words_of(surveyed, self._boxed), catalogs, search, marked
                    )
        return []

    def _plan(self, catalogs: Catalogs) -> tuple[Search, Search]:
        """Return the search of the small catalogs, and that of all."""
        slots = [slot for slot in catalogs.slots if not self._slots[slot].type]
        small = [slot for slot in slots if self._runs.is_small(catalogs, slot)]
        heads = np.array(
            [slot for slot in small if self._endings.compounds or self._slots[slot].closed], np.int64
        )
        few, every = (
            Search(np.array(each, np.int64), heads, catalogs.longest(each)) for each in (small, slots)
        )
        return self._searches.setdefault(catalogs, (few, every))

    def _forms(
        self, frame: Frame, words: list[Word], catalogs: Catalogs, search: Search, marked: bool
    ) -> list[Form]:
        searched, heads = search.slots.tolist(), search.heads.tolist()
        owners = [*self._owners(frame, words)] if marked else []
        for at in owners:
            words[at] = words[at]._replace(loose=True)
        inflected = [*self._runs.inflected(catalogs, searched, words)]
        runs = self._longest(frame, words, inflected, owners, catalogs)
        taken = {at for tied in runs for at in range(tied[0].first, tied[0].end)}
        rest = [word._replace(loose=False) if at in taken else word for at, word in enumerate(words)]
        if heads and any(word.loose for word in rest):
            found = [run for run in self._runs.compounded(catalogs, heads, rest) if run.end - 1 not in taken]
            compounds = self._longest(frame, words, found, owners, catalogs)
            runs = [a for a in runs if not any(_overlap(a[0], b[0]) for b in compounds)] + compounds

        forms = [self._form(catalogs, words, tied) for tied in runs if tied[0].changes]
        for at in owners:
            owner, ending = words[at : at + 2]
            ends = [tied[0].end for tied in runs if tied[0].first <= at < tied[0].end]
            if ends == [at + 1] or not (ends or self._is_inside(frame, words, at + 1, at + 2)):
                misleads = any(run.end == at + 2 and not run.cost for run in inflected)
                forms.append(Form(owner.start, owner.end, [Change(owner.end, ending.end, " ")], {}, misleads))
        return forms

    def _owners(self, frame: Frame, words: list[Word]) -> Iterator[int]:
        """Yield the words before a possessive, but not the "what" of "what's"."""
        for at, (word, ending) in enumerate(pairwise(words)):
            is_marked = frame.text[word.end : ending.end].lower() in self._endings.marked_possessives
            if is_marked and (word.strange or word.slot >= 0):
                yield at

    def _longest(
        self, frame: Frame, words: list[Word], runs: list[Run], owners: list[int], catalogs: Catalogs
    ) -> list[list[Run]]:
        """Return the longest runs that do not overlap, each with those that fit the same words as well."""
        heard = {(run.first, run.end, run.slot) for run in runs if not run.cost}
        runs = [
            run
            for run in runs
            if not (run.cost and (run.first, run.end, run.slot) in heard)
            and not self._swallows_possessive(catalogs, words, run, runs, owners)
            and not self._is_cut_short(frame, words, run, owners)
        ]
        chosen: list[list[Run]] = []
        for run in sorted(
            runs, key=lambda run: (run.first - run.end, not self._slots[run.slot].closed, run.cost)
        ):
            rival = next((tied for tied in chosen if _overlap(run, tied[0])), None)
            if rival is None:
                chosen.append([run])
            elif (run.first, run.end, run.cost) == (rival[0].first, rival[0].end, rival[0].cost):
                rival.append(run)
        return chosen

    def _swallows_possessive(
        self, catalogs: Catalogs, words: list[Word], run: Run, runs: list[Run], owners: list[int]
    ) -> bool:
        """Tell whether the run is Roberts for "Robert's calendar". An entry "Robert's" is as heard."""
        if run.end - 2 not in owners:
            return False
        entries = [catalogs.entries(run.slot, layer).entry(row) for layer, row in run.places]
        names = (name.lower() for entry in entries for name in (entry.name, *entry.aliases))
        if any(ending in name for name in names for ending in self._endings.marked_possessives):
            return False
        owns = run.end < len(words) and words[run.end].noun
        return owns or any((other.first, other.end + 1) == (run.first, run.end) for other in runs)

    def _is_cut_short(self, frame: Frame, words: list[Word], run: Run, owners: list[int]) -> bool:
        """Tell whether the run is only a part of what seems to be one unlisted or misheard name."""
        last = run.end - (run.end - 1 not in owners)
        return not self._slots[run.slot].closed and (
            self._is_inside(frame, words, run.first, run.first - 1)
            or self._is_inside(frame, words, last, last + 1)
        )

    def _is_inside(self, frame: Frame, words: list[Word], at: int, beside: int) -> bool:
        """Tell whether an open slot's unresolved span runs on from one word to a strange one beside it."""
        place = words[at].slot
        if place < 0 or not 0 <= beside < len(words) or frame.slots[place].match:
            return False
        is_open = not self._slots[frame.spans[place][SPAN_SLOT]].closed
        return is_open and words[beside].slot == place and words[beside].strange

    def _form(self, catalogs: Catalogs, words: list[Word], tied: list[Run]) -> Form:
        entries: dict[int, list[tuple[str, str]]] = {}
        best = tied[0]
        for run in tied:
            # Entries with the same key are told apart when the request is read again.
            rivals = [catalogs.identify(run.slot, place) for place in run.places if run.key != best.key]
            entries[run.slot] = [*dict.fromkeys([*entries.get(run.slot, ()), *rivals])]
        return Form(words[best.first].start, best.stop, best.changes, entries)


def _overlap(one: Run, other: Run) -> bool:
    return one.first < other.end and other.first < one.end
