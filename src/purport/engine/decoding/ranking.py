"""Ranks a text's intents by their scores, and by how well the closest few account for its slots."""

from typing import NamedTuple

import numpy as np

from ...numeric.arrays import Doubles, Floats, Ints, Longs
from ...numeric.kernels import leaf
from .layout import PROBABILITIES, RANKED, RANKING, Curve, Hints

_CLOSE = 3.0  # a class this near the best, in nats, gets its slots tagged too
_MOST_NATS = 50.0


class Contest(NamedTuple):
    """Room for the classes that compete for one text."""

    by_class: Doubles  # log odds against the best, and later the odds themselves
    by_intent: Doubles
    rivals: Longs  # the classes that are tagged, best first
    spans: Longs  # how many each of them found
    taggings: Doubles  # the log probability of that tagging
    evidence: Doubles  # and what it adds to the class's log odds


@leaf
def open_contest(contest: Contest, scores: Floats, hints: Hints, text: int, sharpness: float) -> float:
    """Give each class its log odds. Return how firmly the request is in scope."""
    odds = contest.by_class
    best = best_allowed = -np.inf
    for at in range(len(odds)):
        odds[at] = scores[at] + (hints.class_scores[text, at] if len(hints.class_scores) else 0)
        best = max(best, odds[at])
        if len(hints.allowed) and not hints.allowed[at]:
            odds[at] = -np.inf
        best_allowed = max(best_allowed, odds[at])
    for at in range(len(odds)):
        odds[at] = (odds[at] - best_allowed) * sharpness
    # A request that plainly asks for an excluded intent is not a request for the next best.
    return best_allowed - (best - best_allowed) / 2


@leaf
def choose_rivals(contest: Contest) -> int:
    """List the classes that are close to the best, and return how many."""
    odds = contest.by_class
    for count in range(RANKED):
        best = -1
        for at in range(len(odds)):
            if odds[at] >= -_CLOSE and (best < 0 or odds[at] > odds[best]):
                taken = False
                for earlier in range(count):
                    taken |= contest.rivals[earlier] == at
                best = best if taken else at
        contest.rivals[count] = max(best, 0)
        if best < 0:
            return max(count, 1)
    return RANKED


@leaf
def decide(contest: Contest, count: int, intents: Ints, doubt: float, row: Longs, scores: Doubles) -> int:
    """Weigh in the evidence of `count` rivals, write the ranking, and return which of them won.

    `doubt` is the log odds of "none of these".
    """
    by_class, by_intent, rivals, _, _, evidence = contest
    weakest = np.inf
    for rival in range(count):
        weakest = min(weakest, evidence[rival])
    for rival in range(count):
        by_class[rivals[rival]] += min(evidence[rival] - weakest, _MOST_NATS)
    total = np.exp(min(doubt, _MOST_NATS) + min(evidence[0] - weakest, _MOST_NATS))
    for at in range(len(by_class)):
        by_intent[at] = -1
    for at in range(len(by_class)):
        if by_class[at] > -np.inf:
            by_class[at] = np.exp(by_class[at])
            by_intent[intents[at]] = max(by_intent[intents[at]], 0) + by_class[at]
            total += by_class[at]

    best = 0
    for rival in range(1, count):
        this, that = rivals[rival], rivals[best]
        lead = by_intent[intents[this]] - by_intent[intents[that]]
        if lead > 0 or (lead == 0 and by_class[this] > by_class[that]):
            best = rival
    intent = intents[rivals[best]]
    for place in range(RANKED):
        row[RANKING + place] = intent if by_intent[intent] >= 0 else -1
        scores[PROBABILITIES + place], by_intent[intent] = by_intent[intent] / total, -1
        for at in range(len(by_intent)):
            intent = at if by_intent[at] > by_intent[intent] else intent
    return best


@leaf
def calibrated(probability: float, curve: Curve) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    log_odds = curve.slope * np.log(probability / (1 - probability)) + curve.shift
    return 1 / (1 + np.exp(-log_odds))  # type: ignore[no-any-return]


@leaf
def calibrate_ranking(probabilities: Doubles, curve: Curve) -> None:
    """Calibrate the best, and keep the others in proportion and the total within 1."""
    total = 1e-300
    for probability in probabilities:
        total += max(probability, 0)
    scale = min(calibrated(probabilities[0], curve) / max(probabilities[0], 1e-300), 1 / total)
    for place in range(len(probabilities)):
        probabilities[place] *= scale
