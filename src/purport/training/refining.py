"""Moves the built-in scorer, the slots' calibration and the threshold toward held-out examples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..data.records import Example
from ..deciding.evidence import SIGNS, Sign
from ..deciding.scorer import CHOICE, DIRECT, FORM, SCOPE, SLOTS, THRESHOLD, Scorer, rescaled
from ..engine.decoding.layout import SPAN_SLOT, TRACED_CLASS, TRACED_ODDS, Curve
from ..engine.frames import Frame, tagged_share
from ..numeric.arrays import Bools, Doubles, Floats, Ints, frozen
from ..numeric.choices import Choices, fit_choices

# Before any held-out evidence.
SLOT_CURVE = Curve(0.5, 0.0)
_REFUSED = 0.02  # of the right readings
_MISSED = 0.1  # of the near misses, some of which are fair requests after all
_LOWEST, _HIGHEST = 0.2, 0.6
_PRIOR_EXAMPLES = 100
_FLATTEST = 0.05  # of a slope
_BROAD_INTENTS, _BROAD_HELD_OUT = 60, 1_000
_SCORE_WEIGHT, _EVEN_SCORE = 5.0, -0.1  # nats for each unit of the classifier's score, and where they start
_STIFFNESS = np.array([50.0, 3.0])  # of a slope and a shift


class Trial(NamedTuple):
    examples: Sequence[Example]
    classes: Ints  # -1 for one to refuse
    frames: list[Frame]
    keys: list[str]  # of the slots, by number

    def confidences(self) -> Doubles:
        return np.array([frame.confidence for frame in self.frames])

    def breadth(self) -> float:
        """Return 1 for a project of many intents and thousands of examples, and about 0 for a small one."""
        wanted = [example.intent for example in self.examples if example.intent]
        return min(len(set(wanted)) / _BROAD_INTENTS, 1) * min(len(wanted) / _BROAD_HELD_OUT, 1)

    def right_class(self) -> Bools:
        return np.array([frame.number for frame in self.frames]) == self.classes  # type: ignore[no-any-return]

    def right_spans(self) -> list[list[bool]]:
        """Tell for each slot that was found whether it is a labelled one."""
        return [
            [
                any(
                    span.start == slot.start
                    and span.end == slot.end
                    and span.slot == self.keys[row[SPAN_SLOT]]
                    for span in example.slots
                )
                for row, slot in zip(frame.spans, frame.slots, strict=True)
            ]
            for example, frame in zip(self.examples, self.frames, strict=True)
        ]

    def right_slots(self) -> Bools:
        pairs = zip(self.examples, self.right_spans(), strict=True)
        return np.array([sum(hits) == len(hits) == len(example.slots) for example, hits in pairs], np.bool_)


def refit_curve(curve: Curve, trial: Trial) -> Curve:
    pairs = zip(trial.frames, trial.right_spans(), strict=True)
    found = [
        (tagged_share(slot), hit)
        for frame, hits in pairs
        for slot, hit in zip(frame.slots, hits, strict=True)
        if slot.match != "sound"
    ]
    shares, right = np.array(found, np.float64).reshape(-1, 2).T
    shares = shares.clip(1e-6, 1 - 1e-6)
    raw = (np.log(shares / (1 - shares)) - curve.shift) / curve.slope
    slope, shift = _fit_line(raw, right > 0, curve)
    return Curve(slope, shift)


def refined(scorer: Scorer, trial: Trial) -> Scorer:
    """Rescale the heads that examples can speak to. They show nothing of strays."""
    choices = []
    for frame, number in zip(trial.frames, trial.classes.tolist(), strict=True):
        if number >= 0 and frame.traces is not None:
            rivals = frame.traces[frame.traces[:, TRACED_CLASS] >= 0]
            odds = np.column_stack([rivals[:, TRACED_ODDS + CHOICE], np.ones(len(rivals), np.float32)])
            choices.append((odds, rivals[:, TRACED_CLASS] == number))
    slope, shift = fit_choices(Choices.among(choices), (1, 0), _STIFFNESS, or_none=True).tolist()
    scorer = rescaled(scorer, CHOICE, max(slope, _FLATTEST), shift)
    judged = trial.right_class() & [frame.fault is None for frame in trial.frames]
    odds = np.array([frame.trace()[TRACED_ODDS:] for frame in trial.frames])
    scorer = rescaled(scorer, SLOTS, *_fit_line(odds[judged, SLOTS], trial.right_slots()[judged], (1, 0)))
    if (trial.classes < 0).any():
        scorer = rescaled(scorer, FORM, *_fit_line(odds[:, FORM], trial.classes >= 0, (1, 0)))
    return _trusting_score(scorer, trial.breadth())


def _trusting_score(scorer: Scorer, breadth: float) -> Scorer:
    """A broad project's classifier has seen much that each intent is not, and tells strays best by itself."""
    weights = scorer.weights.copy()
    weights[[Sign.SCORE, SIGNS], DIRECT + SCOPE] += breadth * _SCORE_WEIGHT * np.array([1, -_EVEN_SCORE])
    return frozen(scorer._replace(weights=weights))


def fit_threshold(held_out: Trial | None, near_misses: Trial, *, encoded: bool) -> float:
    """Return a threshold that refuses few of the right readings, but most of the near misses.

    An untuned encoder tells how like the examples a request is, so a broad project need refuse fewer.
    """
    threshold = THRESHOLD
    if len(near_misses.frames) > 1 / _MISSED:
        threshold = np.clip(np.quantile(near_misses.confidences(), 1 - _MISSED), THRESHOLD, _HIGHEST)
    if held_out:
        right = held_out.confidences()[held_out.right_class() & held_out.right_slots()]
        if (right := right[right > 0]).size:
            trust = len(right) / (len(right) + _PRIOR_EXAMPLES)
            refused = _REFUSED * (1 - encoded * held_out.breadth() / 4)
            threshold += trust * (np.clip(np.quantile(right, refused), _LOWEST, _HIGHEST) - threshold)
    return round(float(threshold), 3)


def _fit_line(odds: Doubles | Floats, right: Bools, prior: Sequence[float]) -> tuple[float, float]:
    choices = Choices.yes_or_no(np.column_stack([odds, np.ones(len(odds))]).astype(np.float32), right)
    slope, shift = fit_choices(choices, prior, _STIFFNESS, or_none=True).tolist()
    return max(slope, _FLATTEST), shift
