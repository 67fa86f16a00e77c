"""Turns held-out scores into calibrated probabilities, and into the threshold for refusing."""

import numpy as np

from ..arrays import Bools, Doubles, Floats, Ints

# Before any held-out evidence, and what that guess is worth in examples.
SHARPNESS, SLOT_SLOPE, SLOT_SHIFT = 5.0, 0.5, 0.0
_PRIOR_EXAMPLES = 20
# Held-out examples from a small project stand for its users poorly, so the threshold keeps within these.
_SVM_THRESHOLDS = (-0.65, -0.35)
_REFUSED_SHARE = 0.025  # of the held-out requests that were understood


def fit_sharpness(scores: Floats, labels: Ints, class_intents: Ints) -> float:
    """Return the softmax scale at which the best intent is as sure, on average, as it is right."""
    best = class_intents[scores.argmax(axis=1)]
    gaps, same = scores - scores.max(axis=1, keepdims=True), class_intents == best[:, None]
    right = (best == class_intents[labels]).sum()
    low, high = 0.5, 40.0
    for _ in range(16):
        middle = np.sqrt(low * high)
        odds = np.exp(np.float32(middle) * gaps)
        surplus = ((odds * same).sum(axis=1) / odds.sum(axis=1)).sum() - right
        low, high = (low, middle) if surplus + 2 * np.log(middle / SHARPNESS) > 0 else (middle, high)
    return float(low)


def fit_threshold(scores: Floats, labels: Ints, *, cosines: bool) -> float:
    understood = scores.max(axis=1)[scores.argmax(axis=1) == labels]
    if cosines:
        return float(np.quantile(understood, _REFUSED_SHARE)) if len(understood) > _PRIOR_EXAMPLES else 0.3
    guess = np.linspace(-0.6, 0.5, _PRIOR_EXAMPLES)
    return float(np.clip(np.quantile(np.concatenate([understood, guess]), _REFUSED_SHARE), *_SVM_THRESHOLDS))


def fit_slot_odds(probabilities: Doubles, right: Bools) -> tuple[float, float]:
    """Return the slope and shift of a logistic fit on the tagger's log odds, by Newton's method."""
    rows = np.column_stack([np.log(probabilities / (1 - probabilities)), np.ones(len(right))])
    prior, stiffness = np.array([SLOT_SLOPE, SLOT_SHIFT]), np.diag([50.0, 3.0])
    fitted = prior.copy()
    for _ in range(25):
        predicted = 0.5 + 0.5 * np.tanh(rows @ fitted / 2)
        curvature = (rows.T * predicted * (1 - predicted)) @ rows + stiffness
        fitted -= 0.5 * np.linalg.solve(
            curvature, rows.T @ (predicted - right) + stiffness @ (fitted - prior)
        )
    return max(float(fitted[0]), 0.05), float(fitted[1])
