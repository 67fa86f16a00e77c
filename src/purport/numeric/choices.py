"""The one logistic fitter: coefficients for choices whose right answers are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Bools, Doubles, Floats, Longs, frozen, offsets_of


class Choices(NamedTuple):
    features: Floats  # a row per option, with each choice's options together
    right: Bools  # all false in a choice where it is none of them
    sizes: Longs
    weights: Doubles

    @classmethod
    def among(cls, choices: Sequence[tuple[Floats, Bools]]) -> "Choices":
        """Take each choice's features and right options."""
        features, right = (
            zip(*choices, strict=True) if choices else ([np.zeros((0, 0))], [np.zeros(0, np.bool_)])
        )
        sizes = np.array([len(options) for options in right if len(options)], np.int64)
        return cls(np.concatenate(features), np.concatenate(right), sizes, np.ones(len(sizes)))

    @classmethod
    def yes_or_no(cls, features: Floats | Doubles, right: Bools, weights: Doubles | None = None) -> "Choices":
        """Take choices of one option each, which with `or_none` is logistic regression."""
        weights = np.ones(len(right)) if weights is None else weights
        return cls(features.astype(np.float32), right, np.ones(len(right), np.int64), weights)


def fit_choices(
    choices: Choices, prior: Sequence[float] | Floats, stiffness: float | Doubles, *, or_none: bool
) -> Floats:
    """Maximize the likelihood of the right answers, with a Gaussian penalty for leaving `prior`.

    With `or_none`, a choice has one more option, which scores 0.
    """
    start = np.array(prior, np.float64)
    if not len(choices.sizes):
        return frozen(start.astype(np.float32))
    from scipy.optimize import minimize

    features, right, sizes, weights = choices.features.astype(np.float64), *choices[1:]
    starts = offsets_of(sizes)[:-1]
    absent = ~np.logical_or.reduceat(right, starts)

    def loss(coefficients: Doubles) -> tuple[float, Doubles]:
        odds = np.exp(np.clip(features @ coefficients, -60, 60))
        total = np.add.reduceat(odds, starts) + or_none
        wanted = np.add.reduceat(odds * right, starts) + absent
        pull = odds * (np.repeat(weights / total, sizes) - right * np.repeat(weights / wanted, sizes))
        moved = coefficients - start
        return weights @ np.log(
            total / wanted
        ) + stiffness * moved @ moved / 2, pull @ features + stiffness * moved

    fitted: Floats = minimize(loss, start, jac=True, method="L-BFGS-B").x.astype(np.float32)
    return frozen(fitted)
