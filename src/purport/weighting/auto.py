"""The default method: a few signals, each 0 where there is no evidence, added up by logistic regression.

Each source, from a name's own words to its clicked sites, gives two signals by the cross-entropy score: how
like the seeds the name is, and how like the rest of the catalog, which is mostly right and far larger. The
regression starts from coefficients that hold in general, and moves as far as the seeds warrant.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..numeric.arrays import Bools, Doubles, Floats, frozen
from ..numeric.choices import Choices, fit_choices
from .bags import Bags, Lookup, fit_log_ratios, make_lookup
from .classifier import Batch, Classifier, HeldOut, Labelled
from .scorer import PLAIN, Profile, Words, lexical_bags, likenesses

# The topic and usual coefficient of each of `Profile.signals`.
_USUAL = [
    *[("rarity", 2.0), ("rarity", 0.2), ("count", 0.3), ("usage", -1.3)],
    *[
        ("wording", 0.1),
        ("wording", 0.1),
        ("shape", 0.7),
        ("catalog", 0.1),
        ("catalog", 0.0),
        ("catalog", 0.1),
    ],
    *[("shape", 0.8), ("meaning", 0.3)],
]
# By kind of evidence: of likeness to the seeds, and to the catalog.
_USUAL_OF_EVIDENCE = {
    "types": (0.1, 0.1),
    "exact types": (0.4, 0.4),
    "descriptions": (0.4, 0.1),
    "sites": (0.5, 0.5),
    "snippets": (0.5, 0.5),
}
_USUAL_IN_GRAPH = -0.3  # a name that a graph has, but with no type that fits
_USUAL_BIAS = 0.8
_FIRMNESS = 4.0  # of the usual coefficients, in seeds
_RIDGE = 0.002  # added to the variances of mean vectors
_FEW_SEEDS = 5  # which tell half as much of the direction as very many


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


def _fit_direction(vectors: Floats, is_seed: Bools) -> tuple[Floats, Floats]:
    """Return Fisher's discriminant of the seeds, with a bias; and each name's score, were it left out."""
    seeds, others = int(is_seed.sum()), int((~is_seed).sum())
    if min(seeds, others) < 2:
        return np.zeros(vectors.shape[1] + 1, np.float32), np.zeros(len(vectors), np.float32)
    of_seeds, of_others, centred = (
        vectors[is_seed].mean(0),
        vectors[~is_seed].mean(0),
        vectors - vectors.mean(0),
    )
    spread = centred.T @ centred / len(vectors) + _RIDGE * np.eye(vectors.shape[1])
    inverse = (np.linalg.inv(spread) * seeds / (seeds + _FEW_SEEDS)).astype(np.float32)
    direction, middle = inverse @ (of_seeds - of_others), (of_seeds + of_others) / 2
    pulls = np.where(
        is_seed[:, None], (vectors - of_seeds) / (seeds - 1), (of_others - vectors) / (others - 1)
    )
    held_out = np.einsum("ij,ij->i", (vectors - middle) @ inverse, of_seeds - of_others - pulls)
    return np.append(direction, -middle @ direction), held_out


class NameSignals:
    """The signals that need no evidence."""

    def __init__(self, lists: list[Labelled], usage: Lookup, counts: Doubles, words: Words) -> None:
        """`lists` are the seeds with their negatives, and the catalog's entries with other names."""
        self._likeness = _Likeness(
            lists, lambda batch: lexical_bags(batch.tokens, words.language.frequencies)
        )
        seeds, is_seed = lists[0]
        direction, scores = _fit_direction(words.mean_vectors(seeds.tokens), is_seed)
        self._meanings, self._words = HeldOut.of(seeds, scores), words
        logs = np.log1p(counts[counts > 0]) if counts.any() else np.zeros(1)
        spread = float(logs.mean()), float(logs.std()) + 0.1
        self.profile = Profile(usage, self._likeness.ratios, *spread, frozen(direction))

    def __call__(self, batch: Batch) -> Floats:
        signals = self.profile.signals(batch.tokens, batch.keys, batch.counts, self._words)
        self._likeness.amend(batch, signals[:, PLAIN:-2])
        self._meanings.amend(batch, signals[:, -1])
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

    usual = [_USUAL_OF_EVIDENCE[kind][side] for side in (0, 1) for kind in kinds]
    usual += [_USUAL_IN_GRAPH] * ("types" in kinds)
    coefficients = regress(signals(seeds.batch), seeds.is_positive, usual)
    topics = [topic for topic, _ in _USUAL] + [kind.removeprefix("exact ") for kind in 2 * kinds]
    topics += ["types"] * ("types" in kinds)
    return Classifier(topics, lambda batch: signals(batch) * coefficients[:-1], float(coefficients[-1]))


def regress(signals: Floats, is_seed: Bools, of_evidence: Sequence[float] = ()) -> Floats:
    """Return a coefficient per signal and then the bias, with seeds and negatives counting equally in all."""
    usual = [*(value for _, value in _USUAL), *of_evidence, _USUAL_BIAS]
    seeds = int(is_seed.sum())
    each = min(seeds, len(is_seed) - seeds)
    shares = each / np.where(is_seed, max(seeds, 1), max(len(is_seed) - seeds, 1))
    rows = np.column_stack([signals, np.ones(len(signals))])
    return fit_choices(Choices.yes_or_no(rows, is_seed, shares), usual, _FIRMNESS, or_none=True)
