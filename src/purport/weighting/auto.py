"""The default method: a few signals, each 0 where there is no evidence, added up by logistic regression.

Each source, from a name's own words to its clicked sites, gives two signals by the cross-entropy score: how
like the seeds the name is, and how like the rest of the catalog, which is mostly right and far larger. The
regression starts from coefficients that hold in general, and moves as far as the seeds warrant.
"""

from collections.abc import Callable

import numpy as np

from ..numeric.arrays import Bools, Doubles, Floats
from ..numeric.choices import Choices, fit_choices
from ..text.hashing import Table
from .bags import Bags, Lookup, fit_log_ratios, make_lookup
from .classifier import Batch, Classifier, HeldOut, Labelled
from .scorer import PLAIN, Profile, lexical_bags, likenesses

# The topic and usual coefficient of each of `Profile.signals`.
_USUAL = [
    *[("rarity", 2.0), ("rarity", 0.0), ("count", 0.3), ("usage", -1.0)],
    *[("wording", 0.7), ("wording", 0.5), ("shape", 0.7), *[("catalog", 0.5)] * 3],
]
_USUAL_EVIDENCE, _USUAL_BIAS = 0.5, 0.7
_FIRMNESS = 4.0  # of the usual coefficients, in seeds


class _Likeness:
    """Log ratios for each kind of bag: of the seeds to their negatives, and of the entries to other names."""

    def __init__(self, lists: list[Labelled], bags_in: Callable[[Batch], list[Bags]]) -> None:
        columns, self._held_out = [], []
        for batch, is_positive in lists:
            ratios, scores = zip(*(fit_log_ratios(bags, is_positive) for bags in bags_in(batch)), strict=True)
            columns.append(ratios)
            self._held_out.append(HeldOut.of(batch, np.column_stack(scores)))
        self.ratios = tuple(map(make_lookup, *columns))

    def amend(self, batch: Batch, scores: Floats) -> Floats:
        """Give the names that were learned from their held-out `likenesses`, in place."""
        for held_out, half in zip(self._held_out, np.hsplit(scores, 2), strict=True):
            held_out.amend(batch, half)
        return scores


class NameSignals:
    """The signals that need no evidence."""

    def __init__(self, lists: list[Labelled], usage: Lookup, counts: Doubles, frequencies: Table) -> None:
        """`lists` are the seeds with their negatives, and the catalog's entries with other names."""
        self._likeness = _Likeness(lists, lambda batch: lexical_bags(batch.tokens, frequencies))
        logs = np.log1p(counts[counts > 0]) if counts.any() else np.zeros(1)
        self.profile = Profile(usage, self._likeness.ratios, float(logs.mean()), float(logs.std()) + 0.1)
        self._frequencies = frequencies

    def __call__(self, batch: Batch) -> Floats:
        signals = self.profile.signals(batch.tokens, batch.keys, batch.counts, self._frequencies)
        self._likeness.amend(batch, signals[:, PLAIN:])
        return signals


def fit_auto(lists: list[Labelled], name_signals: NameSignals) -> Classifier:
    seeds = lists[0]
    kinds = list(seeds.batch.evidence)
    learned = _Likeness(lists, lambda batch: list(batch.evidence.values())) if kinds else None

    def signals(batch: Batch) -> Floats:
        columns = [name_signals(batch)]
        if learned:
            columns.append(learned.amend(batch, likenesses(learned.ratios, batch.evidence.values())))
        if "types" in kinds:  # whether the graph has the very name
            columns.append(np.sign(np.diff(batch.evidence["exact types"].starts), dtype=np.float32)[:, None])
        return np.hstack(columns)

    coefficients = regress(signals(seeds.batch), seeds.is_positive)
    topics = [topic for topic, _ in _USUAL] + [kind.removeprefix("exact ") for kind in 2 * kinds]
    topics += ["types"] * ("types" in kinds)
    return Classifier(topics, lambda batch: signals(batch) * coefficients[:-1], float(coefficients[-1]))


def regress(signals: Floats, is_seed: Bools) -> Floats:
    """Return a coefficient per signal and then the bias, with seeds and negatives counting equally in all."""
    of_evidence = [_USUAL_EVIDENCE] * (signals.shape[1] - len(_USUAL))
    usual = [*(value for _, value in _USUAL), *of_evidence, _USUAL_BIAS]
    seeds = int(is_seed.sum())
    each = min(seeds, len(is_seed) - seeds)
    shares = each / np.where(is_seed, max(seeds, 1), max(len(is_seed) - seeds, 1))
    rows = np.column_stack([signals, np.ones(len(signals))])
    return fit_choices(Choices.yes_or_no(rows, is_seed, shares), usual, _FIRMNESS, or_none=True)
