"""Reads background queries: one a line, or a table's query column."""

from itertools import islice
from pathlib import Path
from random import Random

from ...errors import DataError
from ..files import read_lines, suffix_of
from ..tables import TABLES, read_table
from ..tables.headers import find_header

MOST_QUERIES = 300_000  # a longer list is sampled
_HEADINGS = {"query": ("queries", "top queries", "search query", "search term", "keyword", "text", "name")}


def read_queries(path: Path) -> list[str]:
    if suffix_of(path) in TABLES or _is_tabbed(path):
        lines = iter(read_table(path, _HEADINGS, ["query"], bare=["query", "count"]).columns["query"])
    else:
        lines = read_lines(path)
    stream, random = filter(str.strip, lines), Random(0)
    queries = list(islice(stream, MOST_QUERIES))
    for seen, query in enumerate(stream, MOST_QUERIES + 1):
        if (place := int(random.random() * seen)) < MOST_QUERIES:
            queries[place] = query
    if not queries:
        raise DataError(f"{path}:1: there are no queries here. Write one on each line.")
    return queries


def _is_tabbed(path: Path) -> bool:
    """Spreadsheets save tab-separated tables as .txt too. A pipe cannot be looked at first."""
    header = find_header(read_lines(path), _HEADINGS, ["query"]) if path.is_file() else None
    return header is not None and header.separator == "\t" and len(header.names) > 1
