"""Writes lessons in the format of purport.yml, for the project to take them over."""

import json
import re
from collections.abc import Sequence
from typing import Any

import yaml

from ..data.records import Span
from ..engine.edits.lessons import Lesson
from ..engine.engine import Engine
from .wordings import in_force

_MARKUP = re.compile(r"\][({]|\] \(|\{[\w:.]+\}")


def export_lessons(engine: Engine) -> str:
    """Return a project file with the lessons that are in force. Comments name any that it cannot express."""
    project: dict[str, Any] = {}
    notes = []
    for lesson in in_force(engine.model, engine.lessons):
        refused = lesson.intent is None and bool(engine.intents)
        if not _can_be_written(lesson, refused):
            notes.append(f"# Left out, as this format cannot express it: {json.dumps(lesson.text)}\n")
        elif refused:
            project.setdefault("negatives", []).append(lesson.text)
        else:
            home = (
                project.setdefault("intents", {}).setdefault(lesson.intent, {}) if lesson.intent else project
            )
            extras = {
                key: value for key, value in (("context", lesson.context), ("fixed", lesson.fixed)) if value
            }
            text = marked_up(lesson.text, _with_added_names(lesson))
            home.setdefault("examples", []).append({"text": text, **extras} if extras else text)
    return "".join(notes) + yaml.safe_dump(project, allow_unicode=True, sort_keys=False, width=10_000)


def marked_up(text: str, spans: Sequence[Span]) -> str:
    for span in sorted(spans, key=lambda span: -span.start):
        label = span.slot if span.value is None else f"{span.slot}:{span.value}"
        if re.search("[():]", f"{span.slot}{span.value}") or not isinstance(span.value, str | None):
            label = json.dumps({"entity": span.slot, "value": span.value}, ensure_ascii=False)
            label = "{" + label[1:-1].replace("}", r"\u007d") + "}"
        else:
            label = f"({label})"
        text = f"{text[: span.start]}[{text[span.start : span.end]}]{label}{text[span.end :]}"
    return text


def _with_added_names(lesson: Lesson) -> list[Span]:
    """A label with a value lists that value."""
    added = {(naming.slot, naming.name) for naming in lesson.names}
    return [
        Span(span.slot, span.start, span.end, words)
        if span.value is None and (span.slot, words) in added
        else span
        for span in lesson.slots
        for words in [lesson.text[span.start : span.end]]
    ]


def _can_be_written(lesson: Lesson, refused: bool) -> bool:
    if refused:
        return not lesson.context
    bracketed = any(re.search(r"[\[\]]", lesson.text[span.start : span.end]) for span in lesson.slots)
    return not bracketed and not _MARKUP.search(lesson.text)
