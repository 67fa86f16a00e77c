"""Fits the coefficients of a ranker, of names or of hypotheses, to choices whose right answer is known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Bools, Doubles, Floats, frozen, offsets_of


class Choice(NamedTuple):
    features: Floats  # a row per option
    right: Bools  # all false where it is none of them
    weight: float


def fit_choices(choices: Sequence[Choice], prior: Floats, stiffness: float, *, or_none: bool) -> Floats:
    """Maximize the likelihood of the right answers, with a Gaussian penalty for leaving `prior`.

    With `or_none`, a choice has one more option, which scores 0.
    """
    from scipy.optimize import minimize

    choices = [choice for choice in choices if len(choice.right)]
    if not choices:
        return prior
    features = np.concatenate([choice.features for choice in choices]).astype(np.float64)
    right = np.concatenate([choice.right for choice in choices])
    weights = np.array([choice.weight for choice in choices])
    sizes = [len(choice.right) for choice in choices]
    starts = offsets_of(sizes)[:-1]
    absent = ~np.logical_or.reduceat(right, starts)

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        odds = np.exp(np.clip(features @ coefficients, -60, 60))
        total = np.add.reduceat(odds, starts) + or_none
        wanted = np.add.reduceat(odds * right, starts) + absent
        pull = odds * (np.repeat(weights / total, sizes) - right * np.repeat(weights / wanted, sizes))
        moved = coefficients - prior
        penalty = stiffness * moved @ moved / 2
        return weights @ np.log(total / wanted) + penalty, pull @ features + stiffness * moved

    fitted: Floats = minimize(loss, prior, jac=True, method="L-BFGS-B").x.astype(np.float32)
    return frozen(fitted)
