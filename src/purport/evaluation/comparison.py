"""Compares two models on the same examples, and one model at several thresholds."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from ..engine.results import Result
from ..errors import DataError
from .metrics import Evaluation, score
from .summary import headline
from .trials import Trial
from .verdicts import Verdict, judge

_CHANCE = 0.05


class Comparison(Struct, frozen=True):
    other: Evaluation
    fixed: list[int]  # the numbers of the examples that only this model gets wholly right, from 0
    broken: list[int]  # and those that only the other does
    p_value: float  # of so uneven a split, if the two were equally good

    @property
    def verdict(self) -> str:
        counts = f"This model fixes {len(self.fixed):,} and breaks {len(self.broken):,}"
        if self.p_value >= _CHANCE:
            return f"{counts}, which could be chance (p = {self.p_value:.2f})."
        better = "better" if len(self.fixed) > len(self.broken) else "worse"
        return f"{counts}, so it is {better} (p = {self.p_value:.2g})."


class Tally(NamedTuple):
    """What one threshold does. The first three count the examples in scope, the last those outside it."""

    right: int
    refused: int
    wrong: int
    strays_acted_on: int


def compare(trial: Trial, other: Trial) -> Comparison:
    """Tell how a trial differs from another model's, with a sign test on the examples that they split."""
    from scipy.special import bdtr  # scipy.stats takes half a second to import

    pairs = [(own.frame_right, theirs.frame_right) for own, theirs in paired(trial, other)]
    fixed, broken = (
        [at for at, pair in enumerate(pairs) if pair == split] for split in ((True, False), (False, True))
    )
    chance = min(2 * bdtr(min(len(fixed), len(broken)), len(fixed) + len(broken), 0.5), 1)
    return Comparison(
        score(other.examples, other.results, trial.intents | other.intents), fixed, broken, float(chance)
    )


def paired(trial: Trial, other: Trial) -> list[tuple[Verdict, Verdict]]:
    """An intent that either model has is in scope for both, or else losing an intent would be no loss."""
    if [example.text for example in trial.examples] != [example.text for example in other.examples]:
        raise DataError("The two trials have different examples. Run both models on the same test.")
    intents = trial.intents | other.intents
    own, theirs = (judge(each.examples, each.results, intents) for each in (trial, other))
    return [*zip(own, theirs, strict=True)]


def side_by_side(other: Evaluation, own: Evaluation) -> list[tuple[str, str, str]]:
    theirs, ours = headline(other), headline(own)
    return [(name, theirs.get(name, "–"), ours.get(name, "–")) for name in ours | theirs]


def tally(trial: Trial, results: Sequence[Result]) -> Tally:
    verdicts = judge(trial.examples, results, trial.intents)
    inside = [verdict for verdict in verdicts if verdict.in_scope is not False]
    right, refused = sum(v.frame_right for v in inside), sum(bool(v.result.refusal) for v in inside)
    strays = sum(not v.result.refusal for v in verdicts if v.in_scope is False)
    return Tally(right, refused, len(inside) - right - refused, strays)
