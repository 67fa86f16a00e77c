"""Reads labelled examples from JSON Lines, and checks those of any format."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from ...errors import DataError
from ..json_lines import decode_lines
from ..records import Example, Hypothesis, Span, Value
from ..requests import flatten_context

MAX_EXAMPLE = 10_000  # characters


class _Span(Struct):
    slot: str
    start: int
    end: int
    value: Value | UnsetType | None = UNSET


class _Row(Struct):
    text: str
    intent: str | int | None = None
    domain: str | int | None = None
    slots: list[_Span] | None = None
    fixed: dict[str, Value] | None = None
    context: str | dict[str, str | None] | None = None
    asr: str | None = None
    nbest: tuple[Hypothesis, ...] | None = None
    # A file may use these keys for something else, so any shape but a list of labels or texts is ignored.
    intents: Any = None
    previous: Any = None


def read_json_lines(path: Path) -> list[Example]:
    rows, lines = decode_lines(path, _Row)
    return [_example(row, f"{path}:{line}") for row, line in zip(rows, lines, strict=True)]


def _example(row: _Row, origin: str) -> Example:
    spans = [
        Span(span.slot, span.start, span.end, None if span.value is UNSET else span.value, span.value is None)
        for span in row.slots or ()
    ]
    intents = tuple(name.strip() for name in _strings(row.intents) if name.strip())
    intent = intents[0] if row.intent is None and intents else row.intent
    example = labelled(
        row.text,
        spans,
        origin,
        intent=None if intent is None else str(intent),
        domain=None if row.domain is None else str(row.domain),
        fixed=tuple(sorted(row.fixed.items())) if row.fixed else (),
        context=flatten_context(row.context),
        nbest=row.nbest or (() if row.asr is None else (Hypothesis(row.asr),)),
    )
    if len(intents) > 1:
        example = replace(example, intent=None, intents=intents)
    return replace(example, previous=_strings(row.previous)) if row.previous else example


def _strings(given: object) -> tuple[str, ...]:
    if isinstance(given, list) and all(type(item) in (str, int) for item in given):
        return tuple(map(str, given))
    return ()


def labelled(
    text: str,
    spans: list[Span],
    origin: str,
    *,
    intent: str | None = None,
    domain: str | None = None,
    fixed: tuple[tuple[str, Value], ...] = (),
    context: str = "",
    nbest: tuple[Hypothesis, ...] = (),
) -> Example:
    """Return an example whose spans are in order, inside the text, apart, and free of outer spaces."""
    check_length(text, origin)
    slots = sorted((_trimmed(span, text, origin) for span in spans), key=lambda span: span.start)
    for left, right in pairwise(slots):
        if right.start < left.end:
            raise DataError(
                f"{origin}: the slots {left.slot!r} ({left.start} to {left.end}) and {right.slot!r} "
                f"({right.start} to {right.end}) overlap. Give each word one slot at most."
            )
    intent, domain = (intent or "").strip() or None, (domain or "").strip() or None
    return Example(text, intent, domain, tuple(slots), fixed, context, nbest, origin)


def check_length(text: str, origin: str) -> None:
    if len(text) > MAX_EXAMPLE:
        raise DataError(f"{origin}: this is over the limit of {MAX_EXAMPLE:,} characters. Shorten it.")


def _trimmed(span: Span, text: str, origin: str) -> Span:
    words = text[span.start : span.end]
    if not 0 <= span.start < span.end <= len(text) or words.isspace():
        raise DataError(
            f"{origin}: the slot {span.slot!r}, from {span.start} to {span.end}, must cover some of the "
            f"text's {len(text)} characters and no more. Count code points from 0, and exclude the end."
        )
    if not span.slot.strip():
        raise DataError(f"{origin}: the slot on {words!r} has no name. Give it one.")
    start = span.end - len(words.lstrip())
    return Span(span.slot.strip(), start, start + len(words.strip()), span.value, span.unlisted)
