"""Weights every entry of every catalog."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Bools, Bytes, Doubles, Floats, frozen
from ..data.records import Catalog, Evidence, Example
from ..text.hashing import find_all, make_table
from ..text.language import load_language
from ..text.tokens import tokens_of
from .bags import fit_log_ratios
from .buckets import bucket_of, fit_edges
from .names import batches, keys_of
from .samples import Phrases, label, negatives_for
from .scorer import Profile, Scorer, clean_counts, lexical_bags, logistic

Method = Literal["auto", "none", "clicks", "paper"]
_PRIOR = np.array([2.0, 0.5, 0.3, -1.0, 0.5, 0.5, 0.5, 1.0])


class Weights(NamedTuple):
    weight: Floats
    bucket: Bytes  # 0 is the likeliest junk
    scorer: Scorer


def weigh_catalogs(
    catalogs: Mapping[str, Catalog],
    examples: Sequence[Example],
    *,
    evidence: Evidence,
    method: Method,
    language: str,
    negatives: Sequence[str] = (),
    buckets: int = 5,
    seed: int = 0,
) -> dict[str, Weights]:
    """Return the weights of each slot's catalog."""
    if not catalogs:
        return {}
    frequencies = load_language(language).frequencies
    phrases = Phrases(examples, negatives)
    weighed = {}
    for slot, catalog in catalogs.items():
        random = np.random.default_rng(seed)
        keys, counts = keys_of(catalog.names), clean_counts(catalog.counts, len(catalog.names))
        table = make_table(keys)
        seeds = phrases.seeds(slot, random)
        listed = find_all(table, phrases.keys) >= 0
        drawn = [phrases.draw(allowed, negatives_for(seeds) // 2, random) for allowed in (listed, ~listed)]
        samples = label(seeds, drawn)
        tokens = tokens_of(samples.names.texts)
        fits = [fit_log_ratios(bags, samples.is_seed) for bags in lexical_bags(tokens, frequencies)]
        logs = np.log1p(counts[counts > 0]) if counts.any() else np.zeros(1)
        likeness = tuple(ratios for ratios, _ in fits)
        profile = Profile(phrases.usage(slot), likeness, float(logs.mean()), float(logs.std()) + 0.1)
        known = profile.signals(
            tokens, np.append(counts, 0)[find_all(table, samples.names.keys)], frequencies
        )
        known[:, -len(fits) :] = np.stack([held_out for _, held_out in fits], axis=1)
        coefficients = _fit(known, samples.is_seed).astype(np.float32)
        sample_of = find_all(make_table(samples.names.keys), keys)
        weight = np.ones(len(keys), np.float32)
        for batch in batches(len(keys)) if method != "none" else ():
            signals = profile.signals(tokens_of(catalog.names[batch]), counts[batch], frequencies)
            signals[sample_of[batch] >= 0] = known[sample_of[batch][sample_of[batch] >= 0]]
            weight[batch] = logistic(signals @ coefficients[:-1] + coefficients[-1])
        edges = fit_edges(weight, buckets, 0, 1)
        plain = np.array([0, 1], np.float32)
        scorer = Scorer(profile, coefficients, plain, plain if method != "none" else plain**0, edges)
        weighed[slot] = frozen(Weights(weight, bucket_of(weight, edges), scorer))
    return weighed


def _fit(signals: Floats, is_seed: Bools) -> Doubles:
    rows = np.column_stack([signals, np.ones(len(signals))])
    shares = np.where(is_seed, 1, is_seed.sum() / max((~is_seed).sum(), 1))
    coefficients = _PRIOR.copy()
    for _ in range(30):
        chances = logistic(rows @ coefficients)
        gradient = rows.T @ (shares * (chances - is_seed)) + 4 * (coefficients - _PRIOR)
        coefficients -= np.linalg.solve(rows.T * shares @ rows / 4 + 4 * np.eye(len(_PRIOR)), gradient)
    return coefficients
