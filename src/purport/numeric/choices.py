"""The one logistic fitter: coefficients for choices whose right answers are known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arrays import Bools, Doubles, Floats, Longs, frozen, offsets_of

_MOST_STEPS = 200
_SETTLED = 1e-6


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
    features, right, sizes, weights = choices.features.astype(np.float64), *choices[1:]
    starts = offsets_of(sizes)[:-1]
    absent = ~np.logical_or.reduceat(right, starts)

    penalty = np.broadcast_to(stiffness, start.shape)

    def measure(coefficients: Doubles) -> tuple[float, Doubles, Doubles]:
        """Return the loss, and each option's probability among all of its choice and among the right ones."""
        odds = np.exp(np.clip(features @ coefficients, -60, 60))
        total = np.add.reduceat(odds, starts) + or_none
        wanted = np.add.reduceat(odds * right, starts) + absent
        loss = weights @ np.log(total / wanted) + penalty @ (coefficients - start) ** 2 / 2
        return loss, odds / np.repeat(total, sizes), odds * right / np.repeat(wanted, sizes)

    # Newton's method. Importing SciPy's optimizers would take longer than all of a small project's fitting.
    fitted, each = start, np.repeat(weights, sizes)
    loss, shares, due = measure(fitted)
    for _ in range(_MOST_STEPS):
        slope = (each * (shares - due)) @ features + penalty * (fitted - start)
        # With several right options this overstates the curvature, which keeps every step downhill.
        means = np.add.reduceat(shares[:, None] * features, starts)
        curvature = (each * shares * features.T) @ features - (weights * means.T) @ means + np.diag(penalty)
        step = np.linalg.lstsq(curvature, slope)[0]
        while np.abs(step).max() > _SETTLED and (tried := measure(fitted - step))[0] > loss:
            step /= 2
        if not np.abs(step).max() > _SETTLED:
            break
        fitted, (loss, shares, due) = fitted - step, tried
    return frozen(fitted.astype(np.float32))
