"""Turns a reading's evidence into four log odds, whose probabilities multiply to its confidence.

Each comes from a small network of its own over all the evidence.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Floats, frozen
from ..numeric.kernels import leaf
from ..numeric.lanes import WIDTH, add_product, load, splat, store
from ..text.marks import CUE_COUNT
from .evidence import DOUBTS, SIGNS, Doubt, Sign

# It is a request for this project; no near miss of one; of this class among its rivals; with these slots.
HEADS = 4
SCOPE, FORM, CHOICE, SLOTS = range(HEADS)
HIDDEN = WIDTH
DIRECT = HEADS * HIDDEN  # the column of `weights` from which the evidence reaches the heads directly
THRESHOLD = 0.5  # before any held-out examples
_CERTAIN = 30.0  # log odds
BUILT_IN = Path(__file__).with_name("scorers.npz")

_DOUBT_OF = np.full(SIGNS, -1)  # the doubt that a sign raises, if it has a name
_DOUBT_OF[Sign.STRANGEST : Sign.CUES] = Doubt.WORDS
_DOUBT_OF[[Sign.NEEDED_SLOT, Sign.USUAL_ALL, Sign.FOR_TARGET]] = Doubt.MISSING, Doubt.ALL, Doubt.TARGET
_DOUBT_OF[[Sign.ENDING_ACT, Sign.OPPOSITE_ACT, Sign.BOTH_ACTS]] = Doubt.OPPOSITE
_DOUBT_OF[Sign.CUES : Sign.LENGTH] = Doubt.CUES + np.arange(CUE_COUNT)
EVERY_DOUBT = DOUBTS


class Scorer(NamedTuple):
    weights: Floats  # (signs + 1, DIRECT + WIDTH), with the biases last
    outputs: Floats  # (heads, hidden)


@cache
def built_in(*, encoded: bool) -> Scorer:
    with np.load(BUILT_IN, allow_pickle=False) as stored:
        return frozen(Scorer(stored["weights"][int(encoded)], stored["outputs"][int(encoded)]))


def rescaled(scorer: Scorer, head: int, slope: float, shift: float) -> Scorer:
    """Return the scorer with a head's log odds multiplied and then shifted."""
    weights, outputs = scorer.weights.copy(), scorer.outputs.copy()
    weights[:, DIRECT + head] *= slope
    outputs[head] *= slope
    weights[SIGNS, DIRECT + head] += shift
    return frozen(Scorer(weights, outputs))


def without_intents(scorer: Scorer) -> Scorer:
    """Return a scorer for a project in which only the slots can be wrong."""
    for head in (SCOPE, FORM, CHOICE):
        scorer = rescaled(scorer, head, 0, _CERTAIN)
    return scorer


def by_scores_alone() -> Scorer:
    """Return a scorer for a model that lacks its examples' words, and so has little other evidence."""
    weights = np.zeros((SIGNS + 1, DIRECT + WIDTH), np.float32)
    weights[[Sign.SCORE, SIGNS], DIRECT + SCOPE] = 8, 1
    weights[Sign.CUES : Sign.LENGTH, DIRECT + FORM], weights[SIGNS, DIRECT + FORM] = -8, 5
    weights[[Sign.MARGIN, SIGNS], DIRECT + CHOICE] = 5, 1
    weights[Sign.TAGGING, DIRECT + SLOTS] = 4
    return frozen(Scorer(weights, np.zeros((HEADS, HIDDEN), np.float32)))


@leaf
def log_odds(scorer: Scorer, signs: Floats, room: Floats, heads: Floats, doubt: int) -> None:
    """Write each head's log odds. Of the signs that raise a doubt only those of `doubt` count; -1 is none."""
    width = DIRECT + WIDTH
    for column in range(0, width, WIDTH):
        store(room, column, load(scorer.weights, SIGNS * width + column))
    for sign in range(SIGNS):
        if signs[sign] != 0 and (doubt == EVERY_DOUBT or _DOUBT_OF[sign] < 0 or _DOUBT_OF[sign] == doubt):
            for column in range(0, width, WIDTH):
                row = load(scorer.weights, sign * width + column)
                store(room, column, add_product(load(room, column), row, splat(signs[sign])))
    for head in range(HEADS):
        total = room[DIRECT + head]
        for unit in range(HIDDEN):
            value = room[head * HIDDEN + unit]
            total += scorer.outputs[head, unit] * value / (np.float32(1) + abs(value))
        heads[head] = total


@leaf
def probability(odds: float) -> float:
    return 1 / (1 + np.exp(-min(max(odds, -_CERTAIN), _CERTAIN)))  # type: ignore[no-any-return]


@leaf
def costliest(scorer: Scorer, signs: Floats, room: Floats, heads: Floats, choice: float) -> int:
    """Return the doubt that by itself lowers the confidence the most. `choice` is that head's probability."""
    log_odds(scorer, signs, room, heads, -1)
    scope, slots = probability(heads[SCOPE]), probability(heads[SLOTS])
    if scope < 0.25:  # then it matters little what else is wrong with it
        return Doubt.SCOPE.value
    doubt, kept = Doubt.SCOPE.value if scope < 0.8 else Doubt.SLOTS.value, scope * probability(heads[FORM])
    for other, share in ((Doubt.CHOICE.value, choice), (Doubt.SLOTS.value, slots)):
        doubt, kept = (other, share) if share < kept else (doubt, kept)
    without, raised = scope * slots * probability(heads[FORM]), 0
    for sign in range(SIGNS):
        if signs[sign] > 0.1 and _DOUBT_OF[sign] >= 0:
            raised |= 1 << _DOUBT_OF[sign]
    for other in range(DOUBTS):
        if raised >> other & 1:
            log_odds(scorer, signs, room, heads, other)
            share = probability(heads[SCOPE]) * probability(heads[FORM]) * probability(heads[SLOTS]) / without
            # Where a phrase alone is ground enough, it says more than that some word is unknown.
            share *= 0.1 if other >= Doubt.OPPOSITE.value and share < THRESHOLD else 1
            doubt, kept = (other, share) if share < kept else (doubt, kept)
    return doubt
