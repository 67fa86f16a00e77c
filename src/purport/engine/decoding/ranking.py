"""Picks the classes that get a reading, and ranks the intents once the scorer has judged those."""

from typing import NamedTuple

import numpy as np

from ...deciding.evidence import Sign
from ...deciding.scorer import CHOICE
from ...numeric.arrays import Doubles, Floats, Ints, Longs
from ...numeric.kernels import leaf
from .layout import EXACT, PROBABILITIES, RANKED, RANKING, TRACED_ODDS, UNMATCHED, Hints

_CLOSE = 0.6  # a class that scores this near the best gets a reading too
_SHARPNESS = 5.0  # nats per unit of score
_WIDEST_MARGIN = 2.0
_OWN, _OTHERS = 1.0, -1.0  # the scores that the classifier aims at for an example
_LEAD = _CLOSE + 0.1  # so that no other class gets a reading


class Contest(NamedTuple):
    """Room for the classes that compete for one text."""

    scores: Doubles  # by class; -inf if it is not allowed
    odds: Doubles  # by class, and in the end their probabilities
    by_intent: Doubles
    rivals: Longs  # the classes that get a reading, best first


@leaf
def open_contest(contest: Contest, given: Floats, hints: Hints, text: int) -> int:
    """Score the classes and list the rivals. Return how many there are."""
    scores = contest.scores
    best = best_allowed = -np.inf
    for at in range(len(scores)):
        scores[at] = given[at] + (hints.class_scores[text, at] if len(hints.class_scores) else 0)
    if hints.wording != UNMATCHED:
        _favour(scores, hints.number, hints.wording == EXACT)
    for at in range(len(scores)):
        best = max(best, scores[at])
        if len(hints.allowed) and not hints.allowed[at]:
            scores[at] = -np.inf
        best_allowed = max(best_allowed, scores[at])
    for at in range(len(scores)):
        contest.odds[at] = np.exp(np.float32(_SHARPNESS * (scores[at] - best_allowed)))
        scores[at] -= best - best_allowed  # a plain request for an excluded intent is none for the next best
    for count in range(RANKED):
        rival = -1
        for at in range(len(scores)):
            if contest.odds[at] >= np.exp(-_SHARPNESS * _CLOSE) and (rival < 0 or scores[at] > scores[rival]):
                taken = False
                for earlier in range(count):
                    taken |= contest.rivals[earlier] == at
                rival = rival if taken else at
        contest.rivals[count] = max(rival, 0)
        if rival < 0:
            return max(count, 1)
    return RANKED


@leaf
def _favour(scores: Doubles, number: int, exact: bool) -> None:
    """Score a class whose template fits as if the text were its example, or with a wildcard as the best."""
    own = _OWN if exact else scores[number]
    for score in scores:
        own = max(own, score)
    for at in range(len(scores)):
        scores[at] = own if at == number else min(scores[at], _OTHERS if exact else own - _LEAD)


@leaf
def weigh_score(contest: Contest, intents: Ints, number: int, signs: Floats) -> None:
    own, total, others = contest.scores[number], 0.0, 0.0
    margin = class_margin = _WIDEST_MARGIN
    for at in range(len(intents)):
        total += contest.odds[at]
        if intents[at] != intents[number]:
            margin, others = min(margin, own - contest.scores[at]), others + contest.odds[at]
        elif at != number:
            class_margin = min(class_margin, own - contest.scores[at])
    signs[Sign.SCORE.value], signs[Sign.SHARE.value] = min(own, 1.5), contest.odds[number] / total
    signs[Sign.INTENT_SHARE.value] = 1 - others / total
    signs[Sign.MARGIN.value], signs[Sign.CLASS_MARGIN.value] = margin, min(class_margin, margin)


@leaf
def choose(contest: Contest, intents: Ints, traces: Floats) -> int:
    """Give each class and intent its probability, from the rivals' traces. Return the rival that wins."""
    odds, by_intent, rivals = contest.odds, contest.by_intent, contest.rivals
    for rival in range(len(traces)):
        odds[rivals[rival]] = 0
    rest = 1e-300
    for at in range(len(odds)):
        rest, by_intent[at] = rest + odds[at], -1
    total = 1.0 * (rest > 1e-300)  # the odds that it is none of the rivals
    for at in range(len(odds)):
        odds[at] /= rest
    for rival in range(len(traces)):
        odds[rivals[rival]] = np.exp(min(max(traces[rival, TRACED_ODDS + CHOICE], -30), 30))
        total += odds[rivals[rival]]
    for at in range(len(odds)):
        odds[at] /= total
        if contest.scores[at] > -np.inf:
            by_intent[intents[at]] = max(by_intent[intents[at]], 0) + odds[at]
    best = 0
    for rival in range(1, len(traces)):
        this, that = rivals[rival], rivals[best]
        lead = by_intent[intents[this]] - by_intent[intents[that]]
        if lead > 0 or (lead == 0 and odds[this] > odds[that]):
            best = rival
    return best


@leaf
def write_ranking(by_intent: Doubles, intent: int, scale: float, row: Longs, scores: Doubles) -> None:
    """List the winning intent and the next best, with their probabilities times `scale`."""
    most = by_intent[intent]
    for place in range(RANKED):
        row[RANKING + place] = intent if by_intent[intent] >= 0 else -1
        scores[PROBABILITIES + place], by_intent[intent] = scale * min(by_intent[intent], most), -1
        for at in range(len(by_intent)):
            intent = at if by_intent[at] > by_intent[intent] else intent
