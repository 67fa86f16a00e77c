"""Searches one utterance with the class model, and gathers the entries that each gap may hold."""

import numpy as np

from ...catalog.layers import Place
from ...numeric.arrays import Doubles
from ..model import Model
from .class_model import ClassModel
from .hearing import Hearing
from .lexicons import Stocked
from .names import Names
from .sketches import Gap, Sketch, filled, parts_of

_PATHS, _MOST_GAPS = 6, 16


class Utterance:
    def __init__(self, model: Model, classes: ClassModel, stocked: Stocked, hearing: Hearing) -> None:
        self.classes, self.hearing, self.length = classes, hearing, len(hearing.frames)
        self._names = Names(model, classes, stocked, hearing)
        # A closed slot gets no benefit of the doubt: a room that it lacks must not become one that it has.
        self._open = {n for n in stocked.catalogs.slots if not (model.slots[n].closed or model.slots[n].type)}
        self._found: dict[Gap, list[Place]] = {}
        self.sketches: dict[Sketch, float] = {}  # with the scores of their wordings
        # Once without the catalogs, so that their names cannot crowd out one that they lack.
        for lexicon in (classes.free, stocked.lexicon)[: 1 + bool(stocked.stocks)]:
            for path in hearing.search(lexicon, _PATHS):
                self._add([*parts_of(path, classes, stocked, self.length)])
        self.candidates = {gap: self._names.describe(gap, found) for gap, found in self._found.items()}

    def as_heard(self, gap: Gap) -> tuple[str, ...]:
        return self.hearing.words(gap.start, gap.end)[0]

    def measure(self, sketches: list[Sketch]) -> Doubles:
        """Return a row for each sketch, with its gaps as heard: its scores by the frames and the language."""
        spoken = [self.classes.spoken(filled(sketch, self.as_heard)) for sketch in sketches]
        return np.column_stack([self.hearing.of_sentences(spoken), [*map(self.classes.background, spoken)]])

    def _add(self, parts: list[tuple[Gap | None, list[str] | Place]]) -> None:
        sketch: list[str | Gap] = []
        wording: list[str | int] = []
        for gap, fill in parts:
            if gap and gap.slot in self._open and (gap in self._found or len(self._found) < _MOST_GAPS):
                self._found.setdefault(gap, []).extend([fill] if isinstance(fill, Place) else [])
                sketch.append(gap)
                wording.append(gap.slot)
            elif isinstance(fill, list):
                sketch += fill
                wording += [gap.slot] if gap else fill
            elif gap and self._names.is_listed(gap.slot, fill):
                forms = self._names.forms(gap.slot, fill)[0]
                sketch.append(forms[self.hearing.of_names(forms, gap.start, gap.end).argmax()])
                wording.append(gap.slot)
            else:
                return
        score = self.classes.wording(wording)
        self.sketches[tuple(sketch)] = max(self.sketches.get(tuple(sketch), score), score)
