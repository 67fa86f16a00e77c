"""Rasa's markup for slots in an example, which Purport's own projects use too."""

import re
from typing import NamedTuple

import msgspec

from ...errors import DataError
from ..records import Span, Value
from .labelled import check_length

_ANNOTATION = re.compile(r"\[([^\[\]]+)\](?:\(([^):]+)(?::([^)]*))?\)|(\{[^}]+\})|(\[\s*\{[^\]]*\]))")


class Label(msgspec.Struct, frozen=True):
    entity: str
    value: Value | None = None
    role: str | int | None = None
    group: str | int | None = None

    @property
    def slot(self) -> str:
        role, group = f".{self.role}" if self.role else "", "" if self.group is None else f"#{self.group}"
        return self.entity.strip() + role + group


class Marked(NamedTuple):
    text: str
    spans: list[Span]
    labels: list[Label]  # one for each span
    surplus: list[Label]  # further labels on words that already have one


def parse_markup(source: str, origin: str) -> Marked:
    """Read `[words](slot)`, `[words](slot:value)`, `[words]{"entity": ...}` and `[words][{...}, {...}]`."""
    check_length(source, origin)
    text, done = "", 0
    spans, labels, surplus = [], [], []
    for found in _ANNOTATION.finditer(source):
        words, entity, value, one, several = found.groups()
        try:
            label, *others = (
                [Label(entity, value and value.strip())]
                if entity
                else msgspec.json.decode(several or f"[{one}]", type=list[Label])
            )
        except (msgspec.DecodeError, RecursionError) as error:
            raise DataError(
                f'{origin}: the label on [{words}] is wrong ({error}). Write it as {{"entity": "name"}}.'
            ) from error
        text += source[done : found.start()]
        meaning = None if label.value == "" else label.value
        spans.append(Span(label.slot, len(text), len(text) + len(words), meaning))
        labels.append(label)
        surplus += others
        text, done = text + words, found.end()
    text += source[done:]
    if re.search(r"\][({]", text):
        raise DataError(f"{origin}: a slot's markup is unfinished or nested. Write it as [words](slot).")
    return Marked(text, spans, labels, surplus)
