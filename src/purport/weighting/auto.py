"""The default method: a few signals, each 0 where there is no evidence, added up by logistic regression.

Every source, from a name's own words to its clicked sites, becomes one signal by the cross-entropy score.
The regression starts from coefficients that hold in general, and moves as far as the seeds warrant.
"""

import numpy as np

from ..arrays import Bools, Doubles, Floats, frozen
from ..text.hashing import Table
from .bags import Lookup, fit_log_ratios
from .classifier import Batch, Classifier
from .scorer import SIGNALS, Profile, lexical_bags, logistic

_USUAL = {"rarity": (2.0, 0.0), "count": (0.3,), "usage": (-1.0,), "wording": (0.7, 0.5), "shape": (0.7,)}
_USUAL_EVIDENCE, _USUAL_BIAS = 0.5, 1.0
_FIRMNESS = 4.0  # of the usual coefficients, in seeds


def learn_profile(
    samples: Batch, is_seed: Bools, usage: Lookup, counts: Doubles, frequencies: Table
) -> tuple[Profile, Floats]:
    """Return what names like the seeds look like, and the signals of the samples, each left out in turn."""
    fits = [fit_log_ratios(bags, is_seed) for bags in lexical_bags(samples.tokens, frequencies)]
    logs = np.log1p(counts[counts > 0]) if counts.any() else np.zeros(1)
    profile = Profile(usage, tuple(ratios for ratios, _ in fits), float(logs.mean()), float(logs.std()) + 0.1)
    signals = profile.signals(samples.tokens, samples.counts, frequencies)
    signals[:, -len(fits) :] = np.column_stack([held_out for _, held_out in fits])
    return profile, signals


def fit_auto(
    samples: Batch, is_seed: Bools, profile: Profile, signals: Floats, frequencies: Table
) -> Classifier:
    fits = {kind: fit_log_ratios(bags, is_seed) for kind, bags in samples.evidence.items()}
    signals = np.column_stack([signals, *(held_out for _, held_out in fits.values())])
    coefficients = regress(signals, is_seed)

    def terms(batch: Batch) -> Floats:
        found = (ratios.means(batch.evidence[kind]) for kind, (ratios, _) in fits.items())
        return (
            np.column_stack([profile.signals(batch.tokens, batch.counts, frequencies), *found])
            * coefficients[:-1]
        )

    topics = [*SIGNALS, *(kind.split()[-1] for kind in fits)]
    return Classifier(topics, terms, signals * coefficients[:-1], float(coefficients[-1]))


def regress(signals: Floats, is_seed: Bools) -> Floats:
    """Return a coefficient per signal and then the bias, with seeds and negatives counting equally in all."""
    usual = [value for values in _USUAL.values() for value in values]
    usual += [_USUAL_EVIDENCE] * (signals.shape[1] - len(usual)) + [_USUAL_BIAS]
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
