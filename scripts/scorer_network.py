"""Fits one head of the scorer: a small network whose output is monotonic in the evidence."""

import numpy as np
from scipy.optimize import minimize

from purport.deciding.evidence import AGAINST, FOR, SIGNS
from purport.deciding.scorer import HIDDEN

DECAY, STEPS = 3e-4, 250


def fit_head(signs, present, right, weights, free=()):
    """Return the weights into the hidden units and then the output, biases last, and those out of them.

    `signs` is (requests, options, signs). Each request has one more option, which scores 0 and is right where
    no other is. The `free` signs may count either way.
    """
    rows = np.concatenate([signs[present], np.ones((present.sum(), 1))], axis=1, dtype=np.float32)
    centre = np.append(rows[:, :-1].mean(axis=0), 0).astype(np.float32)
    rows -= centre
    weights, right = weights / weights.sum(), right.astype(np.float32)
    decay = np.append(np.full(SIGNS, DECAY), 0)[:, None]

    def unpacked(values):
        return values[:-HIDDEN].reshape(SIGNS + 1, HIDDEN + 1), values[-HIDDEN:]

    def loss(values):
        inner, outer = unpacked(values)
        sums = rows @ inner.astype(np.float32)
        damping = 1 / (1 + np.abs(sums[:, :HIDDEN]))
        hidden = sums[:, :HIDDEN] * damping
        scores = np.full(present.shape, -50.0)
        scores[present] = (hidden @ outer.astype(np.float32) + sums[:, HIDDEN]).clip(-50, 50)
        total = 1 + np.exp(scores).sum(axis=1)
        cost = weights @ (np.log(total) - (right * scores).sum(axis=1))
        pull = (weights[:, None] * (np.exp(scores) / total[:, None] - right))[present].astype(np.float32)
        back = np.column_stack([pull[:, None] * outer.astype(np.float32) * damping**2, pull])
        cost += ((decay * inner**2).sum() + DECAY * outer @ outer) / 2
        return cost, np.append(rows.T @ back + decay * inner, pull @ hidden + DECAY * outer)

    limits = [
        (0 if sign in FOR and sign not in free else None, 0 if sign in AGAINST else None)
        for sign in range(SIGNS + 1)
    ]
    bounds = [limit for limit in limits for _ in range(HIDDEN + 1)] + [(0, None)] * HIDDEN
    start = np.random.default_rng(0).normal(0, 0.3, len(bounds))
    start[-HIDDEN:] = 0.3
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": STEPS}).x
    inner, outer = unpacked(fitted)
    inner[-1] -= centre @ inner
    return inner, outer
