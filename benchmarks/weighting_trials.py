"""Trains the slot tagger and the intent classifier alone, on catalogs that are indexed and searched once.

A whole engine would spend most of its time on parts that weighting does not touch.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from purport.catalog.index import build_index
from purport.catalog.matching import ROW, SLOT, no_matches
from purport.data.records import Catalog, Evidence, Project, SlotSpec
from purport.engine.decoding.hearing import Ears, hear
from purport.intents.classifier import score_all
from purport.intents.features import intent_features, vectorize
from purport.intents.training import ClassifierTrainer
from purport.languages import language_file
from purport.numeric.arrays import frozen, offsets_of
from purport.numeric.kernels import kernel
from purport.slots.catalog_features import BUCKETS, EVERYTHING, MEMBERSHIP
from purport.slots.tagger import make_workspace, tag
from purport.slots.training import TaggerTrainer
from purport.slots.word_classes import classify_words
from purport.text.hashing import find_all, make_table
from purport.text.language import load_language
from purport.text.lexicon import lexicon_of
from purport.text.strings import pack
from purport.training.declarations import ordered_slots
from purport.training.fillers import Fillers
from purport.training.fitting import PASSES, VARIATION_SHARE
from purport.training.labels import Labels
from purport.training.rows import DRILL, NAME, Hearing, Material, seen_values
from purport.training.variations import Variations
from purport.weighting import weigh_catalogs
from purport.weighting.bags import stacked
from purport.weighting.buckets import bucket_of, fit_edges
from purport.weighting.graph_search import search_graph

from .understanding import rows
from .weighting_data import (
    CATALOGS,
    catalogs_of,
    graph_files,
    is_kept,
    with_junk,
    write_clicks,
    write_queries,
)

SEEDS = 3
SETS = {"Movie": "mit_movie_eng", "SNIPS": "snips"}
_FILE = language_file("en")
_SAMPLE = 10_000  # entries
_POSTED_SLOT, _POSTED_BUCKET, _POSTED_ROW, _CONTINUED = 0, 1, 3, 4


@dataclass(frozen=True)
class Setting:
    name: str
    size: int | None = None  # of the training set
    method: str = "auto"
    catalogs: str | None = "clean"  # or "doubled" with junk
    graph: str | None = None  # how it is searched
    clicks: str | None = None  # see `write_clicks`
    known: float = 1  # the share of names that the evidence keeps
    buckets: int = 5
    plain: bool = False  # no made-up rows, labelled values or word frequencies: the paper's models
    sampled: bool = False  # see `Lists.sampled`
    without: str = ""  # "weights" or "word classes"


class Scores(NamedTuple):
    catalog_f1: float  # over the slots that have a catalog
    slot_f1: float
    intent_error: float


class Lists:
    """A set's catalogs and their index, in which slots are numbered in the catalogs' order."""

    def __init__(self, catalogs, texts):
        self.catalogs, self._texts, language = catalogs, texts, load_language(_FILE)
        sizes = [len(catalog.names) for catalog in catalogs.values()]
        self.starts = offsets_of(sizes)
        blank = [(np.ones(size, np.float32), np.zeros(size, np.uint8)) for size in sizes]
        with patch("purport.catalog.index.build_sounds"):
            numbered = ((at, catalog, *blank[at]) for at, catalog in enumerate(catalogs.values()))
            self.index = build_index(numbered, language, _FILE)
        postings = self.index.keys.postings
        self._entries = self.starts[postings[:, _POSTED_SLOT]] + postings[:, _POSTED_ROW]

    def keys(self, slots, buckets):
        postings = self.index.keys.postings.copy()
        postings[:, _POSTED_SLOT] = np.array([slots[slot] for slot in self.catalogs], int)[
            postings[:, _POSTED_SLOT]
        ]
        postings[:, _POSTED_BUCKET] = np.concatenate([*buckets, [0]])[self._entries]
        return frozen(self.index.keys._replace(postings=postings))

    @cached_property
    def sampled(self):
        """By slot, the entries that need a weight: a random sample, and then those that some row says."""
        language, postings = load_language(_FILE), self.index.keys.postings
        ears = Ears(language, lexicon_of(_FILE), seen_values([], {}, language), self.index.keys)
        matches = hear(ears, pack(self._texts), pack([]), no_matches()).matches
        forms = np.cumsum(np.append(0, 1 - postings[:-1, _CONTINUED]))
        matched = np.isin(self._entries, self.starts[matches[:, SLOT]] + matches[:, ROW])
        said, chosen = np.unique(self._entries[np.isin(forms, forms[matched])]), {}
        for slot, low, high in zip(self.catalogs, self.starts, self.starts[1:], strict=False):
            sample = np.random.default_rng(0).permutation(high - low)[:_SAMPLE]
            chosen[slot] = np.append(sample, np.setdiff1d(said[(low <= said) & (said < high)] - low, sample))
        return chosen


class Searches:
    """Stands in for `search_graph`, and searches for no name twice. The first run's DSSM serves them all."""

    def __init__(self):
        self.known, self._finders, self._graphs = 1, [], []
        self._keys, self._bags = np.zeros(0, np.int64), {}

    def __call__(self, parts, names, matcher, embed):
        if not self._graphs:
            self._graphs = [*parts]
            self._finders = [*map(matcher, self._graphs)]
        new = names.take(np.flatnonzero(find_all(self._rows, names.keys) < 0)) if self._bags else names
        if new.texts:
            finders = iter(self._finders)
            for kind, bags in search_graph(self._graphs, new, lambda _: next(finders)).of(new.keys).items():
                self._bags[kind] = stacked([self._bags[kind], bags]) if kind in self._bags else bags
            self._keys = np.append(self._keys, new.keys)
            self._rows = make_table(self._keys)
        return self

    def of(self, keys):
        found = np.where(is_kept(keys, self.known), find_all(self._rows, keys), -1).astype(np.int64)
        return {kind: bags.take(found) for kind, bags in self._bags.items()}


class Trials:
    def __init__(self, data: Path, scratch: Path):
        self.data, self._scratch, self.searches, self._done = data, scratch, defaultdict(Searches), {}
        self.train = {name: rows(data, key, "train") for name, key in SETS.items()}
        self.test = {name: rows(data, key, "dev") + rows(data, key, "test") for name, key in SETS.items()}
        self.lists, self.evidence = cache(self._lists), cache(self._evidence)

    def scores(self, setting):
        """Return the scores of each seed."""
        if setting not in self._done:
            examples, test = self.train[setting.name][: setting.size], self.test[setting.name]
            self._done[setting] = [self.run(setting, examples, test, seed) for seed in range(SEEDS)]
        return self._done[setting]

    def mean(self, setting):
        return Scores(*np.mean(self.scores(setting), axis=0))

    def run(self, setting, examples, test, seed):
        language, lists = load_language(_FILE), self.lists(setting.name, setting.catalogs)
        declared = {slot: SlotSpec([catalog]) for slot, catalog in lists.catalogs.items()}
        specs = ordered_slots(Project("en", examples, declared), examples)
        labels, (drawn, buckets) = Labels(examples, [*specs]), self._weigh(setting, examples, seed)
        variations = Variations(examples, Fillers(examples, specs, drawn, _FILE, seed), _FILE)
        made_up = ([], [], []) if setting.plain else (variations.of_examples(), [], variations.drills())
        seen = seen_values([] if setting.plain else examples, labels.slots, language)
        hearing = Hearing(
            labels, specs, Ears(language, lexicon_of(_FILE), seen, lists.keys(labels.slots, buckets))
        )
        learned, heard = hearing.rows(Material(examples, *made_up, [], [], []), seed), hearing.hear(test)

        words = None
        if setting.method == "auto" and setting.without != "word classes":
            pairs = zip(lists.index.shelves.values(), drawn.values(), strict=True)
            words = classify_words((replace(shelf.entries, weights=w) for shelf, (_, w) in pairs), language)
        if setting.plain:
            language = language._replace(frequencies=make_table(np.zeros(0, np.int64)))
        trainer = TaggerTrainer(
            learned.heard,
            np.zeros((len(learned.tags), 0), np.float32),
            intents=learned.labels,
            gold_tags=learned.tags,
            slots_by_intent=labels.slots_by_class,
            language=language,
            detail={"auto": EVERYTHING, "none": MEMBERSHIP}.get(setting.method, BUCKETS),
            seed=seed,
            words=words,
        )
        for average in (False, True):
            trainer.study(np.where(learned.kinds == NAME, 0, 1), PASSES // 2, average=average)
        intents = labels.of(test)
        found = {*map(tuple, _tag_all(trainer.result()[0], language, heard, intents).tolist())}
        gold = {*map(tuple, labels.token_spans(test, heard.tokens)[:, 1:].tolist())}
        listed = {labels.slots.get(slot) for slot in CATALOGS[SETS[setting.name]]}
        error = np.nan
        if labels.domains and setting.sampled:
            error = 100 * np.mean(_classify(learned, labels, language, heard) != intents)
        return Scores(_f1(found, gold, listed), _f1(found, gold, range(-1, len(specs))), error)

    def _weigh(self, setting, examples, seed):
        """Return the catalogs to draw names from, with their weights; and each entry's bucket."""
        lists, searches = (
            self.lists(setting.name, setting.catalogs),
            self.searches[setting.name, setting.graph],
        )
        catalogs, searches.known = lists.catalogs, setting.known
        if setting.sampled:
            catalogs = {slot: _some(catalog, lists.sampled[slot]) for slot, catalog in catalogs.items()}
        with patch("purport.weighting.weigh.search_graph", searches):
            weights = weigh_catalogs(
                catalogs,
                examples,
                evidence=self.evidence(
                    setting.name, setting.graph, setting.clicks, setting.size, setting.known
                ),
                method="none" if setting.without == "weights" else setting.method,
                language="en",
                buckets=setting.buckets,
                seed=seed,
            )
        if not setting.sampled:
            return {s: (catalogs[s], w.weight) for s, w in weights.items()}, [
                w.bucket for w in weights.values()
            ]
        drawn, buckets = {}, []
        for slot, (weight, *_) in weights.items():
            drawn[slot] = Catalog(catalogs[slot].names[:_SAMPLE]), weight[:_SAMPLE]
            buckets.append(np.zeros(len(lists.catalogs[slot].names), np.uint8))
            buckets[-1][lists.sampled[slot]] = bucket_of(weight, fit_edges(weight[:_SAMPLE], setting.buckets))
        return drawn, buckets

    def _lists(self, name, kind):
        catalogs = catalogs_of(self.data, SETS[name]) if kind else {}
        texts = [example.text for example in self.train[name] + self.test[name]]
        return Lists(with_junk(self.data, catalogs) if kind == "doubled" else catalogs, texts)

    def _evidence(self, name, graph, clicks, size, known):
        """With a log, the negatives come from it, as in the paper."""
        evidence = Evidence(graph_files(self.data, SETS[name]) if graph else [], graph_search=graph)
        if clicks:
            unseen = self.train[name][size:] if clicks == "simulated" else None
            log = self._scratch / f"{name}-{clicks}-{size}-{known}.tsv"
            evidence.clicks = [write_clicks(self.data, SETS[name], unseen, known, log)]
        elif graph:
            evidence.background = write_queries(self.data, self._scratch / "queries.txt")
        return evidence


def _some(catalog, chosen):
    counts = catalog.counts and [catalog.counts[row] for row in chosen]
    return Catalog([catalog.names[row] for row in chosen], counts=counts)


def _f1(found, gold, slots):
    found, gold = ({span for span in spans if span[0] in slots} for spans in (found, gold))
    return 200 * len(found & gold) / (len(found) + len(gold))


def _classify(learned, labels, language, heard):
    nothing = np.zeros((len(learned.examples), 0), np.float32)
    options = {"labels": learned.labels, "domains": labels.class_domains(), "genuine": learned.genuine}
    shares = np.where(learned.genuine, 1, VARIATION_SHARE * (learned.kinds != DRILL)).astype(np.float32)
    fitted = ClassifierTrainer(learned.heard, language.frequencies, nothing, **options).fit_svm(
        shares, rough=False
    )
    vectors = vectorize(intent_features(heard, language.frequencies), fitted.classifier.vocabulary)
    return score_all(fitted.classifier, vectors, heard.gloss.sentences)[:, : len(labels.classes)].argmax(
        axis=1
    )


@kernel
def _tag_all(tagger, language, heard, intents):
    """Return rows of (slot, first token, end token), given each text's true intent."""
    first, room, size = heard.tokens.first, make_workspace(tagger, heard), 0
    spans = np.empty((len(heard.tokens.rows), 4), np.float32)
    for text in range(len(intents)):
        count, _ = tag(tagger, language, heard, text, intents[text], spans[:0], room, spans[size:])
        for span in spans[size : size + count]:
            span[1], span[2] = span[1] + first[text], span[2] + first[text]
        size += count
    return spans[:size, :3]
