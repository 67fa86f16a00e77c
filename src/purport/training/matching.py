"""Gives a model the automaton of its project's templates."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import inf

import numpy as np
from msgspec.structs import replace

from ..catalog.layers import Catalogs, Layer
from ..catalog.matching import spoken_keys
from ..data.projects.wordings import leaves
from ..data.records import Blank, Example, Group, Project, Wording
from ..engine.limits import MAX_CHARACTERS
from ..engine.model import Model
from ..engine.templates.automaton import (
    FAVOURED_COST,
    FREE,
    LETTER_COST,
    LISTED_COST,
    NAME,
    OVERRULED,
    VALUE,
    Automaton,
)
from ..engine.templates.matcher import TemplateMatcher
from ..engine.templates.pieces import letter_keys, phrase_keys
from ..engine.templates.proposing import SETTING
from ..engine.templates.typed import thousandths
from ..numeric.arrays import frozen
from ..text.hashing import Table, make_table
from ..text.tokens import tokens_of
from ..text.wordings import other_wordings
from ..values import TYPES
from .automata import NodeWriter
from .labels import Labels, sorted_fixed

_LETTER, _BLANK, _NOTHING = 1, 2, 4  # what a wording may begin or end with


def with_automaton(model: Model, project: Project, labels: Labels) -> Model:
    """A template with a context is left to the classifier, which knows like contexts too."""
    classes = [labels.classes.get((each.intent, sorted_fixed(each.fixed))) for each in project.templates]
    wordings = [
        (template.wording, number)
        for template, number in zip(project.templates, classes, strict=True)
        if number is not None and not template.context
    ]
    if not wordings:
        return model
    automaton = _compile(model, project, wordings)
    if texts := disputed(model, automaton, [*project.examples, *map(Example, project.negatives)], labels):
        automaton = _compile(model, project, [*((text, OVERRULED) for text in texts), *wordings])
    return replace(model, automaton=automaton)


def disputed(model: Model, automaton: Automaton, examples: Sequence[Example], labels: Labels) -> list[str]:
    """Return the examples and negatives that a template would read otherwise than they are labelled."""
    patterns = [slot.patterns for slot in model.slots]
    matcher = TemplateMatcher(automaton, model.core.language, model.language_file, patterns)
    catalogs, texts = Catalogs((Layer(model.index),)), []
    for example, number in zip(examples, labels.of(examples).tolist(), strict=True):
        if len(example.text) <= MAX_CHARACTERS and matcher.match(example.text, catalogs, guessing=True):
            spans = [(labels.slots[span.slot], span.start, span.end) for span in example.slots]
            found = [
                (m.number, [span[:3] for span in m.spans]) for m in matcher.match(example.text, catalogs)
            ]
            if found and found != [(number, spans)] and not example.context:
                texts.append(example.text)
    return texts


def _compile(model: Model, project: Project, wordings: Sequence[tuple[Wording, int]]) -> Automaton:
    blanks = _Blanks(model)
    writer = NodeWriter(cache(blanks.fillings))
    writer.write(wordings)
    skip_words = sorted({word for words in {each.skip_words for each in project.templates} for word in words})
    edges: dict[int, tuple[int, int, bool]] = {}
    used = {part for wording, _ in wordings for part in leaves(wording) if isinstance(part, Blank)}
    targets = {blank.slot for blank in used if blank.target}
    settings = {slot.key for slot in model.slots if slot.closed and targets and slot.key not in targets}
    return frozen(
        Automaton(
            np.array(writer.nodes, np.int64),
            np.array(writer.branches, np.int32),
            np.array(writer.letters, np.int32),
            np.array(blanks.rows, np.int64).reshape(-1, LETTER_COST + 1),
            blanks.phrases(),
            make_table(letter_keys(tokens_of(skip_words))),
            np.array([SETTING if slot.key in settings else slot.closed for slot in model.slots], np.int32),
            glued=any(_edges(wording, edges)[2] for wording, _ in wordings),
            contextual=any(each.context for rows in (project.examples, project.templates) for each in rows),
        )
    )


class _Blanks:
    def __init__(self, model: Model) -> None:
        self._model, self._numbers = model, {slot.key: at for at, slot in enumerate(model.slots)}
        self.rows: list[tuple[int, ...]] = []
        self._said: dict[int, set[str]] = defaultdict(set)  # by list, and by ~slot

    def fillings(self, blank: Blank) -> list[tuple[int, int] | str]:
        """A slot with a catalog takes no wildcard, unless favoured: the tagger knows where a name ends."""
        number = self._numbers.get(blank.slot or "", -1)
        if blank.numbers:
            return [self._way(VALUE, number, TYPES.index("number"), bounds=blank.numbers)]
        if number < 0:
            return [words for words, _ in blank.phrases] or [self._way(FREE, number)]
        cost = FAVOURED_COST if blank.favoured else LISTED_COST
        if blank.phrases:
            own = len(self.rows) + 1
            for owner in (own, ~number):
                self._said[owner].update(words for words, _ in blank.phrases)
            return [self._way(NAME, number, own, cost=cost)]
        slot, name = self._model.slots[number], self._way(NAME, number, cost=cost)
        if slot.type:
            return [name, self._way(VALUE, number, TYPES.index(slot.type), bounds=slot.bounds)]
        is_listed = slot.closed or slot.patterns or (slot.scorer and not blank.favoured)
        return [name] if is_listed else [name, self._way(FREE, number)]

    def _way(
        self,
        step: int,
        slot: int,
        own: int = 0,
        *,
        bounds: Sequence[float] | None = None,
        cost: int = LISTED_COST,
    ) -> tuple[int, int]:
        least, most, *stride = map(thousandths, bounds or (-inf, inf))
        self.rows.append((slot, own, least, most, max([*stride, 1]), cost))
        return step, len(self.rows) - 1

    def phrases(self) -> Table:
        file = self._model.language_file
        forms = cache(lambda words: [words, *other_wordings(words, file)])
        pairs = [
            (owner, form)
            for owner, said in self._said.items()
            for words in sorted(said)
            for form in forms(words)
        ]
        spoken = spoken_keys([form for _, form in pairs], self._model.core.language)
        return make_table(phrase_keys(np.array([owner for owner, _ in pairs], np.int64), spoken))


def _edges(wording: Wording, known: dict[int, tuple[int, int, bool]]) -> tuple[int, int, bool]:
    """Return what a wording may begin and end with, and whether a blank in it may be part of a word."""
    if isinstance(wording, str):
        first, last = (_LETTER * end.isalpha() if end else _NOTHING for end in (wording[:1], wording[-1:]))
        return first, last, False
    if not isinstance(wording, Group):
        return _BLANK, _BLANK, False
    if id(wording) not in known:
        first, last, glued = _edges(wording.parts[0], known)
        for begins, ends, inside in (_edges(part, known) for part in wording.parts[1:]):
            glued |= inside
            if wording.kind == "any":
                first, last = first | begins, last | ends
            else:
                glued |= bool(last & ~_NOTHING and begins & ~_NOTHING and (last | begins) & _BLANK)
                first = first & ~_NOTHING | begins if first & _NOTHING else first
                last = ends & ~_NOTHING | last if ends & _NOTHING else ends
        known[id(wording)] = first, last, glued
    return known[id(wording)]
