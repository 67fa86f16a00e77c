"""Weights every entry of every catalog: draws samples, gathers evidence, fits a method, and buckets."""

import logging
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ..arrays import Bytes, Doubles, Floats, Longs, frozen
from ..data.click_totals import sum_clicks
from ..data.queries import read_queries
from ..data.records import Catalog, Evidence, Example
from ..errors import DataError, suggest
from ..text.hashing import find_all, make_table
from ..text.language import Language, base_code, load_language
from ..text.tokens import tokens_of
from .auto import fit_auto, learn_profile, regress
from .bags import Lookup
from .buckets import bucket_of, fit_edges
from .classifier import Batch, Classifier
from .evidence import Sources, keep_clicks
from .names import BATCH, batches, keys_of
from .paper import fit_click_score, fit_svm
from .samples import NEGATIVES_PER_SEED, Names, Phrases, Samples, distinct, draw_samples
from .scorer import Scorer, clean_counts, logistic, uniform_scorer

log = logging.getLogger(__name__)

Method = Literal["auto", "none", "clicks", "paper"]


class Weights(NamedTuple):
    """A value per row of a catalog, and the means to weight later rows."""

    weight: Floats
    bucket: Bytes  # 0 is the likeliest junk
    reason: Bytes  # places in REASONS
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
    encoder: Any = None,
) -> dict[str, Weights]:
    """Return the weights of each slot's catalog. An encoder re-ranks graph search."""
    _check(method, evidence, buckets)
    if method == "none" or not catalogs:
        return {slot: _uniform(len(catalog.names), buckets) for slot, catalog in catalogs.items()}
    code, phrases = base_code(language), Phrases(examples, negatives)
    keys = {slot: keys_of(catalog.names) for slot, catalog in catalogs.items()}
    background, clicks = distinct(read_queries(evidence.background) if evidence.background else []), None
    if evidence.clicks:
        values = phrases.values().keys
        wanted = np.concatenate([*keys.values(), phrases.keys, values, background.keys])
        clicks, logged = keep_clicks(
            sum_clicks(evidence.clicks, evidence.spark),
            wanted,
            NEGATIVES_PER_SEED * len(values) + 100,
        )
        # The click score compares the seeds with queries that the log has clicks for.
        background = _background_with_log(background, logged, clicks.table)
    samples = {
        slot: draw_samples(slot, keys[slot], phrases, background, method == "auto", code, seed)
        for slot in catalogs
    }
    if method == "clicks":
        evidence = Evidence(search=evidence.search)
    names = chain(
        *(catalog.names for catalog in catalogs.values()), *(s.names.texts for s in samples.values())
    )
    sources = Sources(evidence, names, clicks, code, encoder and encoder.sentence_vectors)
    weigher = _Weigher(method, sources, load_language(language), buckets)
    return {
        slot: weigher.weigh(slot, catalog, keys[slot], samples[slot], phrases.usage(slot))
        for slot, catalog in catalogs.items()
    }


def _check(method: str, evidence: Evidence, buckets: int) -> None:
    if method not in get_args(Method):
        raise DataError(f"There is no weighting method {method!r}. {suggest(method, get_args(Method))}")
    if method == "clicks" and not (evidence.clicks or evidence.search):
        raise DataError("Weighting by clicks needs some. Give --clicks or --search, or use --weighting auto.")
    if not 1 <= buckets <= 255:
        raise DataError(f"There cannot be {buckets} buckets. Choose from 1 to 255.")


def _background_with_log(background: Names, logged: Names, clicked: Longs) -> Names:
    covered = np.flatnonzero(find_all(clicked, background.keys) >= 0)
    if 2 * len(covered) > len(background.keys):
        return background
    return distinct(background.texts[: max(len(logged.texts), 1000)] + logged.texts)


def _uniform(size: int, buckets: int) -> Weights:
    top = np.full(size, buckets - 1, np.uint8)
    return frozen(Weights(np.ones(size, np.float32), top, np.zeros_like(top), uniform_scorer(buckets)))


class _Weigher(NamedTuple):
    method: Method
    sources: Sources
    language: Language
    buckets: int

    def weigh(self, slot: str, catalog: Catalog, keys: Longs, samples: Samples, usage: Lookup) -> Weights:
        seeds, frequencies = int(samples.is_seed.sum()), self.language.frequencies
        if self.method != "auto" and min(seeds, len(samples.is_seed) - seeds) < 2:
            log.warning(
                "Slot %r has too few seeds or negatives for %r weighting, and gets none.", slot, self.method
            )
            return _uniform(len(keys), self.buckets)
        if len(keys) > BATCH:
            log.info("Weighting %s entries of %s, from %s seeds", f"{len(keys):,}", slot, f"{seeds:,}")
        counts = clean_counts(catalog.counts, len(keys))
        known = self._describe(
            samples.names.texts, np.append(counts, 0)[find_all(make_table(keys), samples.names.keys)]
        )
        profile, signals = learn_profile(known, samples.is_seed, usage, counts, frequencies)
        if self.method == "auto":
            classifier = fit_auto(known, samples.is_seed, profile, signals, frequencies)
        else:
            classifier = (fit_svm if self.method == "paper" else fit_click_score)(known, samples.is_seed)
        weight, reason = self._apply(
            classifier, catalog.names, counts, find_all(make_table(samples.names.keys), keys)
        )

        # Only `auto` gives weights that mean the same in every catalog.
        span = (0, 1) if self.method == "auto" or not len(keys) else (weight.min(), weight.max())
        ends = frozen(np.array([0, 1], np.float32))
        scorer = Scorer(
            profile, regress(signals, samples.is_seed), ends, ends, fit_edges(weight, self.buckets, *span)
        )
        if len(keys) and (self.sources or self.method != "auto"):
            spread = slice(None, None, len(keys) // BATCH + 1)
            scorer = scorer.matched_to(weight[spread], catalog.names[spread], counts[spread], self.language)
        return frozen(Weights(weight, bucket_of(weight, scorer.edges), reason, scorer))

    def _describe(self, names: Sequence[str], counts: Doubles) -> Batch:
        tokens = tokens_of(names)
        return Batch(tokens, counts, self.sources.find(names, tokens))

    def _apply(
        self, classifier: Classifier, names: list[str], counts: Doubles, samples: Any
    ) -> tuple[Floats, Bytes]:
        """Score the entries. One that is among the samples is scored as an unseen one would be."""
        weight, reason = np.empty(len(names), np.float32), np.empty(len(names), np.uint8)
        for batch in batches(len(names)):
            terms = classifier.terms(self._describe(names[batch], counts[batch]))
            seen = samples[batch] >= 0
            terms[seen] = classifier.held_out[samples[batch][seen]]
            weight[batch], reason[batch] = (
                logistic(terms.sum(axis=1) + classifier.bias),
                classifier.main_reasons(terms),
            )
        return weight, reason
