"""An utterance's n-best list, and what the readers of all formats share."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ...errors import DataError
from ..files import read_lines
from ..records import Hypothesis

MAX_DEPTH = 5_000  # hypotheses in a list


class Utterance(Struct, frozen=True):
    id: str | int
    nbest: tuple[Hypothesis, ...]
    document: str | int | None = None
    reference: str | None = None
    graph_scores: tuple[float, ...] = ()  # the share of each score that the recognizer's own model gave


def keyed_lines(path: Path) -> Iterator[tuple[str, str, str]]:
    """Yield each line's place, its first word and the rest."""
    for number, line in enumerate(read_lines(path), 1):
        if fields := line.split(maxsplit=1):
            yield f"{path}:{number}", fields[0], "".join(fields[1:]).strip()


def finite(score: str | float, where: str) -> float:
    try:
        if math.isfinite(number := float(score)):
            return number
    except ValueError:
        pass
    raise DataError(f"{where}: the score {score} is not a finite number. Correct it, or drop the hypothesis.")


def check_depth(depth: int, where: str) -> None:
    if depth > MAX_DEPTH:
        raise DataError(
            f"{where}: the list is past the limit of {MAX_DEPTH:,} hypotheses. Keep the best ones."
        )


def document_of(key: str) -> str | None:
    """Return an id less its last part, which by custom is the utterance's number or its start and end."""
    recording = re.fullmatch(r"(.+?)(?:[-_]\d{5,}[-_]\d{5,}|[-_][^-_]+)", key)
    return recording[1] if recording else None
