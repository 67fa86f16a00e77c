"""The default method: a few signals, each 0 where there is no evidence, added up by logistic regression.

Each source, from a name's own words to its clicked sites, gives two signals by the cross-entropy score: how
like the seeds the name is, and how like the rest of the catalog, which is mostly right and far larger. The
regression starts from coefficients that hold in general, and moves as far as the seeds warrant.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Doubles, Floats, frozen
from ..text.hashing import Table
from .bags import Bags, Lookup, fit_log_ratios
from .classifier import Batch, Classifier, HeldOut, Labelled
from .scorer import Profile, lexical_bags, logistic

# The topic and usual coefficient of each of `Profile.signals`.
_USUAL = [
    *[("rarity", 2.0), ("rarity", 0.0), ("count", 0.3), ("usage", -1.0)],
    *[("wording", 0.7), ("wording", 0.5), ("shape", 0.7), *[("catalog", 0.5)] * 3],
]
_USUAL_EVIDENCE, _USUAL_BIAS = 0.5, 0.7
_FIRMNESS = 4.0  # of the usual coefficients, in seeds


class _Likeness(NamedTuple):
    """Log ratios of one list of names to another, for each of several kinds of bag."""

    ratios: tuple[Lookup, ...]
    held_out: HeldOut

    @staticmethod
    def learn(names: Labelled, kinds: list[Bags]) -> "_Likeness":
        fits = [fit_log_ratios(bags, names.is_positive) for bags in kinds]
        scores = np.column_stack([held_out for _, held_out in fits])
        return _Likeness(tuple(ratios for ratios, _ in fits), HeldOut.of(names.batch, scores))


class NameSignals:
    """The signals that need no evidence."""

    def __init__(self, lists: list[Labelled], usage: Lookup, counts: Doubles, frequencies: Table) -> None:
        """`lists` are the seeds with their negatives, and the catalog's entries with other names."""
        self._likeness = [_Likeness.learn(one, lexical_bags(one.batch.tokens, frequencies)) for one in lists]
        logs = np.log1p(counts[counts > 0]) if counts.any() else np.zeros(1)
        ratios = tuple(likeness.ratios for likeness in self._likeness)
        self.profile = Profile(usage, ratios, float(logs.mean()), float(logs.std()) + 0.1)
        self._frequencies = frequencies

    def __call__(self, batch: Batch) -> Floats:
        plain, *likenesses = self.profile.signals(batch.tokens, batch.counts, self._frequencies)
        pairs = zip(self._likeness, likenesses, strict=True)
        return np.hstack([plain, *(likeness.held_out.amend(batch, scores) for likeness, scores in pairs)])


def fit_auto(lists: list[Labelled], name_signals: NameSignals) -> Classifier:
    seeds = lists[0]
    kinds = list(seeds.batch.evidence)
    learned = [_Likeness.learn(one, list(one.batch.evidence.values())) for one in lists if kinds]

    def signals(batch: Batch) -> Floats:
        columns = [name_signals(batch)]
        for ratios, held_out in learned:
            scores = [lookup.means(batch.evidence[kind]) for kind, lookup in zip(kinds, ratios, strict=True)]
            columns.append(held_out.amend(batch, np.column_stack(scores)))
        if "types" in kinds:
            columns.append(np.sign(np.diff(batch.evidence["exact types"].starts), dtype=np.float32)[:, None])
        return np.hstack(columns)

    coefficients = regress(signals(seeds.batch), seeds.is_positive)
    topics = [topic for topic, _ in _USUAL] + [kind.removeprefix("exact ") for _ in lists for kind in kinds]
    topics += ["types"] * ("types" in kinds)
    return Classifier(topics, lambda batch: signals(batch) * coefficients[:-1], float(coefficients[-1]))


def regress(signals: Floats, is_seed: Bools) -> Floats:
    """Return a coefficient per signal and then the bias, with seeds and negatives counting equally in all."""
    usual = (
        [value for _, value in _USUAL] + [_USUAL_EVIDENCE] * (signals.shape[1] - len(_USUAL)) + [_USUAL_BIAS]
    )
    rows, coefficients = np.column_stack([signals, np.ones(len(signals))]), np.array(usual)
    seeds = int(is_seed.sum())
    each = min(seeds, len(is_seed) - seeds)
    shares = each / np.where(is_seed, max(seeds, 1), max(len(is_seed) - seeds, 1))
    # Newton's method with the curvature at its largest: one matrix serves every step, and none overshoots.
    step = np.linalg.inv(rows.T * shares @ rows / 4 + _FIRMNESS * np.eye(len(usual)))
    for _ in range(60):
        errors = shares * (logistic(rows @ coefficients) - is_seed)
        coefficients -= step @ (errors @ rows + _FIRMNESS * (coefficients - usual))
    return frozen(coefficients.astype(np.float32))
