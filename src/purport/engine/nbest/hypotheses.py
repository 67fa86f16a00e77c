"""Takes a recognizer's alternatives in the forms that callers have them."""

from collections.abc import Iterable, Mapping
from itertools import islice
from math import isfinite
from typing import Any

from msgspec import ValidationError, convert

from ...data.records import Hypothesis
from ...errors import RequestError
from ..limits import MAX_HYPOTHESES

HypothesisLike = Hypothesis | str | Mapping[str, Any] | tuple[str, float | None]


def as_hypotheses(given: Iterable[HypothesisLike]) -> list[Hypothesis]:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise RequestError('Give a list of hypotheses, each a text or {"text": ..., "score": ...}.', "nbest")
    hypotheses = []
    for number, one in enumerate(islice(given, MAX_HYPOTHESES + 1), 1):
        try:
            if isinstance(one, str):
                one = Hypothesis(one)
            elif isinstance(one, tuple | list):
                one = Hypothesis(*one)
            elif not isinstance(one, Hypothesis):
                one = convert(one, Hypothesis, from_attributes=True)
            if one.score is not None and not isfinite(one.score):
                raise ValueError(f"its score is {one.score}")
        except (ValidationError, TypeError, ValueError, OverflowError) as error:
            raise RequestError(
                f"Hypothesis {number} needs a text, and a finite score or none: {error}.", "nbest"
            ) from error
        hypotheses.append(one)
    if len(hypotheses) > MAX_HYPOTHESES:
        raise RequestError(f"A list may have at most {MAX_HYPOTHESES:,} hypotheses. Send the best.", "nbest")
    return hypotheses or [Hypothesis("")]
