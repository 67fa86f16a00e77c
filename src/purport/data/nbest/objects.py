"""Reads n-best lists that are JSON objects: our own, and Vosk's results."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ...errors import DataError
from ..files import read_text
from ..records import Hypothesis
from .utterances import Utterance, check_depth, finite

_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


class _Alternative(Struct):
    text: str | None
    score: float | None = None
    confidence: float | None = None  # Vosk's name for its log score


class _Object(Struct):
    id: str | int | None = None
    document: str | int | None = None
    reference: str | None = None
    nbest: list[_Alternative | str] | None = None
    alternatives: list[_Alternative | str] | None = None
    text: str | None = None
    partial: str | None = None


def read_objects(path: Path) -> list[Utterance]:
    utterances: list[Utterance] = []
    for where, value in _values(path):
        try:
            row = msgspec.convert(value, _Object, strict=False)
            msgspec.json.encode(row)  # half of an escaped surrogate pair could never be written out
        except (msgspec.ValidationError, UnicodeError) as error:
            raise DataError(f"{where}: {error}. Correct this n-best list.") from error
        if row.partial is None:
            name = len(utterances) + 1 if row.id is None else row.id
            utterances.append(Utterance(name, _hypotheses(row, where), row.document, row.reference))
    return utterances


def _hypotheses(row: _Object, where: str) -> tuple[Hypothesis, ...]:
    listed = row.alternatives if row.nbest is None else row.nbest
    if listed is None and row.text is not None:
        listed = [row.text]
    if not listed:
        raise DataError(f'{where}: the n-best list is empty. Give "nbest" a hypothesis; "" is silence.')
    check_depth(len(listed), where)
    nbest = []
    for item in (_Alternative(item) if isinstance(item, str) else item for item in listed):
        score = item.confidence if item.score is None else item.score
        nbest.append(Hypothesis((item.text or "").strip(), score and finite(score, where)))
    return tuple(nbest)


def _values(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield objects that stand one to a line, over several lines as Vosk prints them, or in an array."""
    text, decoder = read_text(path), json.JSONDecoder()
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too long or too deep")
            raise DataError(f"{path}:{line}: this is not valid JSON ({cause}). Correct it.") from error
        yield f"{path}:{line}", value
