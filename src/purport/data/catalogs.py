"""Reads a catalog: a name on each line, or a table with a name column."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

import numpy as np

from ..errors import DataError
from ..text.strings import Texts, indexed, pack
from .files import read_tidy_runs, suffix_of
from .records import Catalog, Entry, SlotSpec
from .tables import TABLES, read_table
from .tables.cells import ITEM_BREAK
from .tables.headers import HEADER_LINES, find_header

_NAMES = ("entry", "title", "label", "value", "display name", "friendly name", "names", "entity", "text")
_HEADINGS = {
    "id": ("entity id", "identifier", "uri", "key", "qid"),
    "aliases": ("alias", "synonyms", "synonym", "aka", "alternate names", "other names"),
    "count": ("counts", "frequency", "freq", "popularity", "plays", "play count"),
}


def read_catalog(path: Path, slot: str = "") -> Catalog:
    """Read a catalog. Its name column may also be called after the `slot`, or after the file."""
    stem = path.name.partition(".")[0]
    own = [word for base in (slot, stem.removesuffix("s")) if base for word in (base, f"{base} name")]
    headings = {"name": (*_NAMES, *own), **_HEADINGS}
    if suffix_of(path) in (".xls", ".xlsx", ".ods", ".yml", ".yaml"):
        raise DataError(f"{path}: a catalog is a list of names or a table. Save it as CSV or JSON Lines.")
    if suffix_of(path) not in TABLES:
        runs, lines = read_tidy_runs(path), list[str]()
        while len(lines) < 2 * HEADER_LINES and (run := next(runs, None)):
            lines += run
        header = find_header(lines, headings, ["name"])
        # Spreadsheets save tab-separated tables as .txt too.
        if not header or len(header.names) == 1 or (header.separator != "\t" and header.line > 1):
            return _filled(Catalog(_listed(chain([lines], runs)), origin=str(path)))

    table = read_table(path, headings, ["name"], bare=["name", "count"])
    if "count" in table.columns and table.columns["name"][-1:] in (["Total"], ["TOTAL"], ["Grand Total"]):
        *counts, last = table.counts("count")
        if len(counts) > 1 and last == sum(counts):  # a spreadsheet's closing row
            table.columns = {name: cells[:-1] for name, cells in table.columns.items()}
    columns = dict(table.columns)
    names = columns.pop("name")
    if "" in names:
        raise DataError(
            f"{table.where(names.index(''))}: this row has no name. Give it one, or delete the row."
        )
    catalog = Catalog(names, ids=columns.pop("id", None), origin=str(path))
    if columns.pop("aliases", None):
        catalog.aliases = table.lists("aliases")
    if columns.pop("count", None):
        catalog.counts = table.counts("count")
    catalog.links = {
        name: [cell.rstrip(ITEM_BREAK).replace(ITEM_BREAK, "|") for cell in cells]
        for name, cells in columns.items()
    }
    return _filled(catalog)


def _listed(runs: Iterable[list[str]]) -> Texts:
    packed = bytearray()  # many small arrays would leave the heap in pieces
    for run in runs:
        packed += pack(filter(None, map(str.strip, run))).data
    return Texts(indexed(np.frombuffer(packed, np.uint8)))


def catalog_of(entries: Iterable[Entry], origin: str) -> Catalog:
    """Return a catalog of entries that were written out in a project."""
    rows = list(entries)
    keys = dict.fromkeys(key for entry in rows for key in entry.links)
    return Catalog(
        names=[entry.name for entry in rows],
        ids=[entry.id or "" for entry in rows] if any(entry.id for entry in rows) else None,
        aliases={row: entry.aliases for row, entry in enumerate(rows) if entry.aliases},
        counts=[entry.count or 0.0 for entry in rows] if any(entry.count for entry in rows) else None,
        links={key: [entry.links.get(key, "") for entry in rows] for key in keys},
        origin=origin,
    )


def add_synonyms(spec: SlotSpec, synonyms: Mapping[str, Iterable[str]], origin: str) -> None:
    """Give each name its other wordings: on its entry if a catalog has one, else on a new entry."""
    missing = {name: tuple(words for words in others if words != name) for name, others in synonyms.items()}
    for catalog in spec.catalogs if missing else ():
        for row, name in enumerate(catalog.names):
            if others := missing.pop(name, None):
                catalog.aliases[row] = tuple(dict.fromkeys(catalog.aliases.get(row, ()) + others))
    if missing:
        spec.catalogs.append(catalog_of((Entry(name, aliases=missing[name]) for name in missing), origin))


def _filled(catalog: Catalog) -> Catalog:
    if not catalog.names:
        raise DataError(f"{catalog.origin}:1: this catalog is empty. Write a name on each line.")
    return catalog
