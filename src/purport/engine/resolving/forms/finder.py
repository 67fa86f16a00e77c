"""Chooses the words of a request to put as they are listed."""

from collections.abc import Iterator
from itertools import pairwise

from ....catalog.layers import Catalogs
from ....text.endings import endings_of
from ...decoding.layout import SPAN_SLOT
from ...frames import Frame
from ...model import Model
from .respelling import Change, Form
from .runs import Run, Runs
from .words import Word, words_of

_LONGEST = 400  # characters of a request


class FormFinder:
    def __init__(self, model: Model) -> None:
        self._slots, self._core = model.slots, model.core
        self._endings, self._runs = endings_of(model.language_file), Runs(model)

    def has_owner(self, frame: Frame) -> bool:
        """Tell whether a slot ends in or before a possessive. "Robert's" matches Roberts exactly."""
        endings = self._endings.marked_possessives
        return any(
            slot.match and (slot.text.endswith(endings) or frame.text.startswith(endings, slot.end))
            for slot in frame.slots
        )

    def find(self, frame: Frame, catalogs: Catalogs) -> list[Form]:
        slots = [slot for slot in catalogs.slots if not self._slots[slot].type]
        small = [slot for slot in slots if self._runs.is_small(catalogs, slot)]
        marked = any(ending in frame.text.lower() for ending in self._endings.marked_possessives)
        searched = slots if marked or self._endings.inflects else small
        if not searched or len(frame.text) > _LONGEST:
            return []
        words = words_of(frame, self._core, slots)
        owners = [*self._owners(frame, words)] if marked else []
        for at in owners:
            words[at] = words[at]._replace(loose=True)
        inflected = [*self._runs.inflected(catalogs, searched, words)]
        runs = self._longest(frame, words, inflected, owners, catalogs)
        heads = [slot for slot in small if self._endings.compounds or self._slots[slot].closed]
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
