"""Gathers what graphs, click logs and live search say about names."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..data.evidence.click_query import Rows
from ..data.evidence.click_totals import site_of
from ..data.evidence.searxng import search
from ..data.evidence.sparql import look_up
from ..data.records import Evidence
from ..numeric.arrays import Floats, Longs
from ..text.hashing import Table, find_all, make_table, number_keys
from ..text.tokens import WORD, Tokens, tokens_of
from .bags import Bags, collect, joined, label_keys
from .graph import Embed, Graph, build_graph, summed
from .graph_cache import load_graph
from .names import keys_of
from .near_names import Hits
from .phrases import Names, distinct


class BagsByName(NamedTuple):
    table: Table
    bags: Bags

    def of(self, keys: Longs) -> Bags:
        return self.bags.take(find_all(self.table, keys).astype(np.int64))


def by_name(names: Longs, keys: Longs, amounts: Floats | None = None) -> BagsByName:
    numbers, known = number_keys(names)
    return BagsByName(make_table(known), collect(len(known), numbers, keys, amounts))


def keep_clicks(totals: Iterable[Rows], wanted: Longs, size: int) -> tuple[BagsByName, Names]:
    """Return the clicks by site of the wanted names and of a random `size` of the rest; and that sample.

    The sample is of the queries with the smallest keys, so all of a query's rows are kept or none.
    """
    table, bound = make_table(wanted), np.iinfo(np.int64).max
    columns = [(wanted[:0], wanted[:0], np.zeros(0, np.float32))]
    sample: dict[int, str] = {}
    for rows in totals:
        keys = keys_of([row[0] for row in rows])
        is_wanted = find_all(table, keys) >= 0
        sampled = ~is_wanted & (keys <= bound) & (keys != 0)
        for at in np.flatnonzero(sampled).tolist():
            sample[keys.item(at)] = rows[at][0]
        if len(sample) > 2 * size:
            sample = dict(sorted(sample.items())[:size])
            bound = max(sample)
        kept = [rows[at] for at in np.flatnonzero(is_wanted | sampled).tolist()]
        sites = label_keys([site_of(row[1]) for row in kept])
        columns.append((keys[is_wanted | sampled], sites, np.array([row[2] for row in kept], np.float32)))
    clicks = by_name(*map(np.concatenate, zip(*columns, strict=True)))
    return clicks, distinct([sample[key] for key in sorted(sample)[:size]])


class Sources:
    """The user's evidence, open for look-ups. `names` are all that will be looked up."""

    def __init__(
        self,
        evidence: Evidence,
        names: Iterable[str],
        clicks: BagsByName | None,
        language: str,
        embed: Embed | None,
    ) -> None:
        asked = list(names) if evidence.sparql or evidence.search else []
        self._embed = embed
        self._graphs: list[Graph] = [load_graph(evidence.graphs, language)] if evidence.graphs else []
        if evidence.sparql:
            self._graphs.append(build_graph(look_up(evidence.sparql, asked, language)))
        self._clicks = [clicks] if clicks else []
        self._snippets = None
        if evidence.search:
            sites, self._snippets = _search_all(evidence.search, distinct(asked), language)
            self._clicks.append(sites)

    def __bool__(self) -> bool:
        return bool(self._graphs or self._clicks)

    def find(self, names: Sequence[str], tokens: Tokens, keys: Longs) -> dict[str, Bags]:
        """Return what each kind of evidence says of the names."""
        parts: dict[str, list[Bags]] = {}
        for graph in self._graphs:
            hits = graph.search(names, tokens, self._embed)
            exact = Hits(hits.found, np.floor(hits.similarities))
            parts.setdefault("types", []).append(summed(graph.types, hits))
            parts.setdefault("exact types", []).append(summed(graph.types, exact))
            parts.setdefault("descriptions", []).append(summed(graph.descriptions, hits))
        if self._clicks:
            parts["sites"] = [clicks.of(keys) for clicks in self._clicks]
        if self._snippets:
            parts["snippets"] = [self._snippets.of(keys)]
        return {kind: joined(bags) for kind, bags in parts.items()}


def _search_all(url: str, names: Names, language: str) -> tuple[BagsByName, BagsByName]:
    """Return the sites of each name's results, a click each, and the other words of their snippets."""
    sites, words = [], []
    for name, results in zip(names.texts, search(url, names.texts, language), strict=True):
        sites.append(label_keys([site_of(address) for address, _ in results]))
        tokens = tokens_of([name, *(snippet[:500] for _, snippet in results)])
        words.append(np.setdiff1d(tokens.rows[:, WORD], tokens.rows[: tokens.first[1], WORD]))

    def gathered(keys: list[Longs]) -> BagsByName:
        return by_name(np.repeat(names.keys, [*map(len, keys)]), np.concatenate([names.keys[:0], *keys]))

    return gathered(sites), gathered(words)
