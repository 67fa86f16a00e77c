"""Tells which rows are the same request, and so which lessons count."""

from collections.abc import Sequence
from typing import Protocol

from ..engine.edits.lessons import Lesson
from ..engine.model import Model
from ..text.tokens import folded_words


class Said(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def context(self) -> str: ...


def wordings(rows: Sequence[Said]) -> list[tuple[str, ...]]:
    """Return each row's context and words, without their case and punctuation."""
    return [
        (row.context, *words) for row, words in zip(rows, folded_words(r.text for r in rows), strict=True)
    ]


def in_force(trained: Model, lessons: Sequence[Lesson]) -> list[Lesson]:
    """Leave out the lessons that name what the project no longer has, and those that a later one corrects."""
    intents, slots = {known.intent for known in trained.classes}, {slot.key for slot in trained.slots}
    usable = [
        lesson
        for lesson in lessons
        if trained.schooling
        and (lesson.intent is None or lesson.intent in intents or (lesson.new and None not in intents))
        and slots.issuperset(span.slot for span in lesson.slots)
    ]
    return [*dict(zip(wordings(usable), usable, strict=True)).values()]
