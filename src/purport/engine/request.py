"""What stays the same for all the texts of one call."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np
from msgspec import Struct

from ..catalog.layers import Catalogs
from ..errors import RequestError, suggest
from ..numeric.arrays import Bools
from .model import Model


class Request(Struct, frozen=True, gc=False):
    catalogs: Catalogs
    allowed: Bools  # by class; empty when all are
    threshold: float
    refuse: bool = True
    now: datetime | None = None
    traced: bool = False  # frames keep their evidence


def allowed_classes(model: Model, intents: Iterable[str]) -> Bools:
    chosen = {intents} if isinstance(intents, str) else set(intents)
    if not chosen:
        raise RequestError(
            "The list of allowed intents is empty. Name one, or leave the list out.", "intents"
        )
    known = [each.intent for each in model.classes if each.intent is not None]
    for name in chosen.difference(known):
        raise RequestError(
            f"The model has no intent {name!r}. {suggest(str(name), dict.fromkeys(known))}", "intents"
        )
    return np.array([each.intent in chosen for each in model.classes])


def checked_threshold(threshold: float) -> float:
    if not isinstance(threshold, int | float) or not 0 <= threshold <= 1:
        raise RequestError(f"The threshold must be a number from 0 to 1, not {threshold!r}.", "threshold")
    return threshold
