"""Fits the ranker's coefficients to words whose right entry, or lack of one, is known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Doubles, Floats, frozen, offsets_of


class Hearing(NamedTuple):
    features: Floats  # a row per entry found
    right: Bools  # all false where the name is none of them
    weight: float


def fit_ranker(hearings: Sequence[Hearing], prior: Floats, stiffness: float) -> Floats:
    """Maximize the likelihood of the right answers, with a Gaussian penalty for leaving `prior`."""
    from scipy.optimize import minimize

    hearings = [hearing for hearing in hearings if len(hearing.right)]
    if not hearings:
        return prior
    features = np.concatenate([hearing.features for hearing in hearings]).astype(np.float64)
    right = np.concatenate([hearing.right for hearing in hearings])
    weights = np.array([hearing.weight for hearing in hearings])
    sizes = [len(hearing.right) for hearing in hearings]
    starts = offsets_of(sizes)[:-1]
    absent = ~np.logical_or.reduceat(right, starts)

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        odds = np.exp(np.clip(features @ coefficients, -60, 60))
        total, wanted = np.add.reduceat(odds, starts) + 1, np.add.reduceat(odds * right, starts) + absent
        pull = odds * (np.repeat(weights / total, sizes) - right * np.repeat(weights / wanted, sizes))
        moved = coefficients - prior
        return weights @ np.log(
            total / wanted
        ) + stiffness * moved @ moved / 2, pull @ features + stiffness * moved

    fitted: Floats = minimize(loss, prior, jac=True, method="L-BFGS-B").x.astype(np.float32)
    return frozen(fitted)
