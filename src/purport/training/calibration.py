"""Turns held-out scores into calibrated probabilities, and into the threshold for refusing."""

import numpy as np

from ..engine.decoding.layout import Curve
from ..numeric.arrays import Bools, Doubles, Floats, Ints

# Before any held-out evidence, and what that guess is worth in examples.
SHARPNESS, DOUBT, SLOT_CURVE = 5.0, -0.6, Curve(0.5, 0.0)
_DOUBTS = np.linspace(-1.2, 0.6, 37)
_PRIOR_EXAMPLES = 20
# Held-out examples from a small project stand for its users poorly, so the threshold keeps within these.
_SVM_THRESHOLDS, _ENCODER_THRESHOLDS = (-0.65, -0.35), (-0.65, -0.25)
_REFUSED_SHARE = 0.025  # of the held-out requests that were understood


def fit_confidence(scores: Floats, labels: Ints, class_intents: Ints) -> tuple[float, float, Curve]:
    """Return the softmax's scale, its score for "none of these", and the curve that then fits best."""
    top, best = scores.max(axis=1), class_intents[scores.argmax(axis=1)]
    same, right = class_intents == best[:, None], best == class_intents[labels]
    fits = []
    for sharpness in np.geomspace(2, 40, 40).tolist():
        odds = np.exp(np.float32(sharpness) * (scores - top[:, None]))
        none = np.exp((sharpness * (_DOUBTS - top[:, None])).clip(max=50))
        sure = (odds * same).sum(axis=1)[:, None] / (odds.sum(axis=1)[:, None] + none)
        loss = -np.log(np.where(right[:, None], sure, 1 - sure).clip(0.005, 0.995)).sum(axis=0)
        loss += 10 * np.log(sharpness / SHARPNESS) ** 2 + 10 * (_DOUBTS - DOUBT) ** 2
        fits.append((loss.min(), sharpness, float(_DOUBTS[loss.argmin()]), sure[:, loss.argmin()].copy()))
    _, sharpness, doubt, sure = min(fits)
    # With hardly an error to learn from, a curve would only make a doubtful request look safe.
    curve = Curve(1.0, 0.0)
    return sharpness, doubt, refit_curve(curve, sure, right) if (~right).sum() >= _PRIOR_EXAMPLES else curve


def fit_threshold(scores: Floats, labels: Ints, *, cosines: bool, encoded: bool) -> float:
    understood = scores.max(axis=1)[scores.argmax(axis=1) == labels]
    if cosines:
        return float(np.quantile(understood, _REFUSED_SHARE)) if len(understood) > _PRIOR_EXAMPLES else 0.3
    bounds = _ENCODER_THRESHOLDS if encoded else _SVM_THRESHOLDS
    guess = np.linspace(-0.6, 0.5, _PRIOR_EXAMPLES)
    return float(np.clip(np.quantile(np.concatenate([understood, guess]), _REFUSED_SHARE), *bounds))


def refit_curve(curve: Curve, probabilities: Doubles, right: Bools) -> Curve:
    """Refit the curve that gave these probabilities, by Newton's method."""
    probabilities = probabilities.clip(1e-6, 1 - 1e-6)
    log_odds = (np.log(probabilities / (1 - probabilities)) - curve.shift) / curve.slope
    rows = np.column_stack([log_odds, np.ones(len(right))])
    prior, stiffness = np.array(curve), np.diag([50.0, 3.0])
    fitted = prior.copy()
    for _ in range(25):
        predicted = 0.5 + 0.5 * np.tanh(rows @ fitted / 2)
        curvature = (rows.T * predicted * (1 - predicted)) @ rows + stiffness
        fitted -= 0.5 * np.linalg.solve(
            curvature, rows.T @ (predicted - right) + stiffness @ (fitted - prior)
        )
    return Curve(max(float(fitted[0]), 0.05), float(fitted[1]))
