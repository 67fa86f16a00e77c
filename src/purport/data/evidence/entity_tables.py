"""Streams entities from a table with a row for each."""

import csv
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any
from zlib import crc32

import msgspec

from ...errors import DataError
from ..files import read_lines
from ..tables.cells import as_cell, count_of, item_mark, items_of
from ..tables.headers import HEADER_LINES, find_header, name_columns
from ..tables.parquet import read_parquet
from .entities import Entity
from .malformed import Tally

_HEADINGS = {
    "id": ("entity id", "identifier", "uri", "iri", "qid"),
    "label": ("name", "title", "entity"),
    "aliases": ("alias", "synonyms", "alternate names"),
    "types": ("type", "classes", "class", "categories", "category"),
    "popularity": ("count", "sitelinks"),
    "description": ("comment", "abstract", "summary"),
}
_REQUIRED = ("label", "types")

_Rows = Iterator[tuple[int, list[str]]]  # each row's line and cells


def from_separated(path: Path, tally: Tally) -> Iterator[Entity]:
    lines = read_lines(path, tally.reject)
    head = list(islice(lines, HEADER_LINES))
    header = find_header(head, _HEADINGS, _REQUIRED)
    if header is None:
        raise _no_header(path)
    rest = (line + "\n" for line in chain(head[header.line :], lines))
    quote = header.quote(head) or None
    reader = csv.reader(rest, delimiter=header.separator, quotechar=quote, skipinitialspace=True)

    def rows() -> _Rows:
        while True:
            try:
                for row in reader:
                    yield header.line + reader.line_num, row
                return
            except csv.Error:
                tally.reject(header.line + reader.line_num)

    return _from_rows(rows(), header.names, tally)


def from_parquet(path: Path, tally: Tally) -> Iterator[Entity]:
    done = 0
    for keys, batch in read_parquet(path):
        columns = name_columns(keys, _HEADINGS)
        if not set(columns) >= set(_REQUIRED):
            raise _no_header(path)
        yield from _from_rows(enumerate(([*map(as_cell, row)] for row in batch), done + 1), columns, tally)
        done += len(batch)


def from_objects(lines: Iterable[tuple[int, str]], tally: Tally) -> Iterator[Entity]:
    decode = msgspec.json.Decoder(dict[str, Any]).decode

    def rows() -> _Rows:
        for number, line in lines:
            try:
                row = decode(line)
                named = dict(zip(_column_names(tuple(row)), row.values(), strict=True))
                cells = [
                    as_cell(named["label"] if name == "label" else named.get(name)) for name in _HEADINGS
                ]
            except (msgspec.DecodeError, RecursionError, KeyError):
                tally.reject(number)
            else:
                yield number, cells

    return _from_rows(rows(), list(_HEADINGS), tally)


def _from_rows(rows: _Rows, columns: list[str], tally: Tally) -> Iterator[Entity]:
    width, table = len(columns), crc32(bytes(tally.path.resolve()))
    pick = itemgetter(*(columns.index(name) if name in columns else width for name in _HEADINGS))
    fewest, padding = 1 + max(map(columns.index, _REQUIRED)), [""] * (width + 1)
    for line, row in rows:
        try:
            identifier, label, aliases, types, popularity, description = pick(row + padding)
            if not label.strip() or len(row) < fewest or (len(row) > width and "".join(row[width:]).strip()):
                raise ValueError
            count = min(_count(popularity), 1e30)
        except ValueError:
            if "".join(row).strip():
                tally.reject(line)
            continue
        tally.good += 1
        names = (label, *_items(aliases)) if aliases else (label,)
        yield Entity(identifier.strip() or f"line {line}", names, _items(types), count, description, table)


_count = lru_cache(1 << 12)(count_of)


@lru_cache(1 << 12)
def _items(cell: str) -> tuple[str, ...]:
    return items_of(cell.replace('"', " "), item_mark(cell))  # a spreadsheet quotes some cells between tabs


@lru_cache(1 << 8)
def _column_names(keys: tuple[str, ...]) -> list[str]:
    return name_columns(keys, _HEADINGS)


def _no_header(path: Path) -> DataError:
    return DataError(f"{path}:1: no header names the columns 'label' and 'types'. Add one.")
