"""Gathers what graphs, click logs and live search say about names."""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..data.evidence.click_query import Rows
from ..data.evidence.click_totals import site_of
from ..data.evidence.searxng import search
from ..data.evidence.sparql import look_up
from ..data.records import Evidence
from ..numeric.arrays import Floats, Longs
from ..text.hashing import Table, find_all, make_table, number_keys
from ..text.tokens import WORD, tokens_of
from .bags import Bags, collect, joined, label_keys
from .graph import Graph, build_graph
from .graph_cache import graph_parts
from .graph_rows import columns_of, gathered
from .graph_search import Findings
from .names import keys_of
from .phrases import Names, distinct, united

Search = Callable[[Iterable[Graph], Names], Findings]

_PAGES, _QUERIES_PER_PAGE = 50_000, 6  # that the DSSM learns from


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


class Pages:
    """Notes some of the queries that led to each of a random sample of pages."""

    def __init__(self) -> None:
        self._queries: dict[int, list[tuple[float, str]]] = {}
        self._bound = np.iinfo(np.int64).max

    def watching(self, totals: Iterable[Rows]) -> Iterator[Rows]:
        for rows in totals:
            keys = label_keys([row[1] for row in rows])
            for at in np.flatnonzero(keys <= self._bound).tolist():
                queries = self._queries.setdefault(keys.item(at), [])
                insort(queries, (-rows[at][2], rows[at][0]))
                del queries[_QUERIES_PER_PAGE:]
            if len(self._queries) > 2 * _PAGES:
                self._queries = dict(sorted(self._queries.items())[:_PAGES])
                self._bound = max(self._queries)
            yield rows

    def queries(self) -> list[list[str]]:
        return [[query for _, query in queries] for _, queries in sorted(self._queries.items())[:_PAGES]]


class Sources:
    """What the user's evidence says of all the names that will be looked up."""

    def __init__(self, clicks: BagsByName | None) -> None:
        self._graphs: list[Findings] = []
        self._clicks = [clicks] if clicks else []
        self._snippets: BagsByName | None = None

    def __bool__(self) -> bool:
        return bool(self._graphs or self._clicks)

    def consult(
        self, evidence: Evidence, asked: list[Names], others: list[Names], language: str, search: Search
    ) -> None:
        """Search the graphs for all the names, but send only the `asked` to a service."""
        graphs = [graph_parts(evidence.graphs, language)] if evidence.graphs else []
        if evidence.sparql:
            entities = look_up(evidence.sparql, [text for part in asked for text in part.texts], language)
            graphs.append(iter([build_graph(gathered(columns_of(entities)))]))
        self._graphs = [search(parts, united([*asked, *others])) for parts in graphs]
        if evidence.search:
            sites, self._snippets = _search_all(evidence.search, united(asked), language)
            self._clicks.append(sites)

    def find(self, keys: Longs) -> dict[str, Bags]:
        """Return what each kind of evidence says of the names."""
        parts: dict[str, list[Bags]] = {}
        for findings in self._graphs:
            for kind, bags in findings.of(keys).items():
                parts.setdefault(kind, []).append(bags)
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

    def by_query(keys: list[Longs]) -> BagsByName:
        return by_name(np.repeat(names.keys, [*map(len, keys)]), np.concatenate([names.keys[:0], *keys]))

    return by_query(sites), by_query(words)
