"""Brings a language model of format 1 up to date. It scores as it did."""

import numpy as np
from msgspec.structs import replace

from ..numeric.arrays import frozen
from .cache import FEATURES, TRAITS
from .predictor import Predictor
from .semantics import Semantics


def upgraded(semantics: Semantics | None) -> Semantics | None:
    """Give a predictor that knows no syntactic roles empty ones, and leave the n-grams their full power."""
    if (
        semantics is None
        or not isinstance(part := semantics.part, Predictor)
        or part.traits.shape[1] == TRAITS
    ):
        return semantics
    traits = frozen(np.pad(part.traits, ((0, 0), (0, TRAITS - part.traits.shape[1]))))
    inner = frozen(np.pad(part.recall.inner, ((0, FEATURES - len(part.recall.inner)), (0, 0))))
    part = replace(part, traits=traits, recall=part.recall._replace(inner=inner))
    return Semantics(part, frozen(np.pad(semantics.weights, (0, 1))))
