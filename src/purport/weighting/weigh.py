"""Weights every entry of every catalog: draws samples, gathers evidence, fits a method, and buckets."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from time import monotonic
from typing import Literal, NamedTuple, get_args

import numpy as np
from threadpoolctl import threadpool_limits

from ..data.evidence.click_totals import sum_clicks
from ..data.evidence.queries import read_queries
from ..data.records import Catalog, Evidence, Example, GraphSearch
from ..encoder import Encoder
from ..errors import DataError, suggest
from ..languages import base_code, language_file
from ..numeric.arrays import Bytes, Doubles, Floats, Longs, frozen
from ..text.hashing import find_all
from ..text.language import load_language
from ..text.meanings import meanings_of
from ..text.tokens import tokens_of
from .auto import NameSignals, fit_auto, regress
from .buckets import bucket_of, fit_edges
from .classifier import Batch, Labelled
from .evidence import BagsByName, Pages, Sources, keep_clicks
from .graph_search import Matcher, search_graph
from .names import BATCH, batches, keys_of, name_keys
from .paper import fit_clicks_alone, fit_svm, rescaled
from .phrases import Names, Phrases, distinct
from .samples import NEGATIVES_PER_SEED, Sampler, Samples
from .scorer import Scorer, Words, clean_counts, logistic, uniform_scorer

log = logging.getLogger(__name__)

Method = Literal["auto", "none", "clicks", "paper"]

_MOST_RERANKED = 20_000  # entries; each takes the encoder about 2 ms
_PROGRESS = 10  # seconds between reports


class Weights(NamedTuple):
    """A value per row of a catalog, and the means to weight later rows."""

    weight: Floats
    bucket: Bytes  # 0 is the likeliest junk
    reason: Bytes  # places in classifier.REASONS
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
    encoder: Encoder | None = None,
) -> dict[str, Weights]:
    """Return the weights of each slot's catalog. An encoder re-ranks graph search."""
    _check(method, evidence, buckets)
    if method == "none" or not catalogs:
        return {slot: _uniform(len(catalog.names), buckets) for slot, catalog in catalogs.items()}
    code, phrases = base_code(language), Phrases(examples, negatives)
    entries = {slot: Names(catalog.names, keys_of(catalog.names)) for slot, catalog in catalogs.items()}
    graph_search = evidence.graph_search or ("dssm" if method == "paper" else "trigrams")
    pages = Pages() if graph_search == "dssm" and (evidence.graphs or evidence.sparql) else None
    background, clicks = _read_logs(evidence, phrases, [names.keys for names in entries.values()], pages)
    sampler = Sampler(entries, phrases, background, code, seed)
    seeds = {slot: sampler.seeds(slot, mixed=method == "auto") for slot in catalogs}
    typical = {slot: sampler.entries(slot) for slot in catalogs}

    used = Evidence(search=evidence.search) if method == "clicks" else evidence
    if encoder and used.graphs and sum(len(catalog.names) for catalog in catalogs.values()) > _MOST_RERANKED:
        log.info("Over %s entries, the encoder does not re-rank graph search.", f"{_MOST_RERANKED:,}")
        encoder = None
    matcher = Matcher(graph_search, pages.queries() if pages else (), seed)
    search = partial(search_graph, matcher=matcher, embed=encoder.sentence_vectors if encoder else None)
    asked, sources = [*entries.values(), *(one.names for one in seeds.values())], Sources(clicks)
    sources.consult(used, asked, [one.names for one in typical.values()], code, search)
    words = Words(load_language(language_file(language)), meanings_of(code))
    weigher = _Weigher(method, sources, sampler, phrases, words, buckets)
    with threadpool_limits(1, "blas"):  # the products are small, and further threads only spin between them
        return {slot: weigher.weigh(slot, catalogs[slot], [seeds[slot], typical[slot]]) for slot in catalogs}


def _check(method: str, evidence: Evidence, buckets: int) -> None:
    if method not in get_args(Method):
        raise DataError(f"There is no weighting method {method!r}. {suggest(method, get_args(Method))}")
    if evidence.graph_search not in (None, *(searches := get_args(GraphSearch))):
        raise DataError(f"There is no graph search {evidence.graph_search!r}. Choose from {searches}.")
    if method == "clicks" and not (evidence.clicks or evidence.search):
        raise DataError("Weighting by clicks needs some. Give --clicks or --search, or use --weighting auto.")
    if not 1 <= buckets <= 255:
        raise DataError(f"There cannot be {buckets} buckets. Choose from 1 to 255.")


def _read_logs(
    evidence: Evidence, phrases: Phrases, entries: list[Longs], pages: Pages | None
) -> tuple[Names, BagsByName | None]:
    """Return the background queries, and the clicks of every name that may be looked up."""
    background = distinct(read_queries(evidence.background) if evidence.background else [])
    if not evidence.clicks:
        return background, None
    values = phrases.values().keys
    wanted = np.concatenate([*entries, phrases.keys, values, background.keys])
    totals = sum_clicks(evidence.clicks, evidence.spark)
    totals = pages.watching(totals) if pages else totals
    clicks, logged = keep_clicks(totals, wanted, NEGATIVES_PER_SEED * len(values) + 1000)
    if not len(clicks.bags.keys):
        raise DataError(f"{evidence.clicks[0]}: no row has both a query and a URL. Check the log.")
    if 2 * (find_all(clicks.table, background.keys) >= 0).sum() <= len(background.keys):
        # The click score compares the seeds with queries that have clicks.
        background = distinct([*background.texts[: max(len(logged.texts), 1000)], *logged.texts])
    return background, clicks


def _uniform(size: int, buckets: int) -> Weights:
    top = np.full(size, buckets - 1, np.uint8)
    return frozen(Weights(np.ones(size, np.float32), top, np.zeros_like(top), uniform_scorer(buckets)))


class _Weigher(NamedTuple):
    method: Method
    sources: Sources
    sampler: Sampler
    phrases: Phrases
    words: Words
    buckets: int

    def weigh(self, slot: str, catalog: Catalog, samples: list[Samples]) -> Weights:
        """`samples` are the seeds with their negatives, and some of the entries with other names."""
        drawn = samples[0]
        names, size, count = catalog.names, len(catalog.names), int(drawn.is_positive.sum())
        if self.method != "auto" and min(count, len(drawn.is_positive) - count) < 2:
            log.warning("%r has too few seeds or negatives for %r, and gets no weights.", slot, self.method)
            return _uniform(size, self.buckets)
        if size > BATCH:
            log.info("Weighting %s entries of %s, from %s seeds.", f"{size:,}", slot, f"{count:,}")
        counts = clean_counts(catalog.counts, size)
        seeds, _ = lists = [self._label(slot, one, counts) for one in samples]
        _warn_of_idle_evidence(slot, seeds)
        signals = NameSignals(lists, self.phrases.usage(slot), counts, self.words)
        if self.method == "auto":
            classifier = fit_auto(lists, signals)
        else:
            classifier = fit_svm(seeds) if self.method == "paper" else fit_clicks_alone(seeds)

        scores, reason = np.empty(size, np.float32), np.empty(size, np.uint8)
        told = monotonic()
        for batch in batches(size):
            if monotonic() > told + _PROGRESS:
                log.info("Weighted %d%% of %s.", 100 * batch.start // size, slot)
                told = monotonic()
            scores[batch], reason[batch] = classifier.judge(self._describe(names[batch], counts[batch]))

        weight = logistic(scores) if self.method == "auto" else rescaled(scores)
        edges, ends = fit_edges(weight, self.buckets), frozen(np.array([0, 1], np.float32))
        scorer = Scorer(signals.profile, regress(signals(seeds.batch), seeds.is_positive), ends, ends, edges)
        if size and (self.sources or self.method != "auto"):
            some = slice(None, None, size // BATCH + 1)
            scorer = scorer.matched_to(weight[some], names[some], counts[some], self.words)
        return frozen(Weights(weight, bucket_of(weight, edges), reason, scorer))

    def _label(self, slot: str, samples: Samples, counts: Doubles) -> Labelled:
        """Describe the samples, each with its count if it is an entry."""
        rows = find_all(self.sampler.rows[slot], samples.names.keys)
        known = np.zeros(len(rows))
        known[rows >= 0] = counts[rows[rows >= 0]]
        return Labelled(self._describe(samples.names.texts, known), samples.is_positive)

    def _describe(self, names: Sequence[str], counts: Doubles) -> Batch:
        tokens = tokens_of(names)
        keys = name_keys(tokens)
        return Batch(tokens, keys, counts, self.sources.find(keys))


def _warn_of_idle_evidence(slot: str, seeds: Labelled) -> None:
    for kind, source in (("types", "graph has no type"), ("sites", "logs and searches have no clicks")):
        bags = seeds.batch.evidence.get(kind)
        if bags and seeds.is_positive.any() and not bags.totals()[seeds.is_positive].any():
            log.warning("The %s for any seed of %r, and will help it little.", source, slot)
