"""Reads a table of any kind into columns of text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...errors import DataError
from ..files import suffix_of
from ..json_lines import decode_lines
from .cells import Table, as_cell
from .headers import Headings, name_columns, no_header
from .parquet import read_parquet
from .separated import read_separated

JSON_LINES = (".jsonl", ".ndjson")
TABLES = (".json", ".csv", ".tsv", ".tab", ".parquet", *JSON_LINES)


def read_table(path: Path, headings: Headings, required: Sequence[str], *, bare: Sequence[str] = ()) -> Table:
    """Read a table that has the `required` columns.

    `bare` names the columns of a table with no header: one of text, then any that hold counts.
    """
    suffix = suffix_of(path)
    if suffix not in (".parquet", ".json", *JSON_LINES):
        return read_separated(path, headings, required, bare)
    columns, lines = _read_parquet(path) if suffix == ".parquet" else _read_objects(path, required[0])
    names = name_columns(columns, headings)
    if lines and not set(required) <= set(names):
        raise no_header(path, headings, required, ", ".join(columns))
    cells = {name: list(map(as_cell, column)) for name, column in zip(names, columns.values(), strict=True)}
    return Table(path, {name: [] for name in required} | cells, lines)


def _read_objects(path: Path, main: str) -> tuple[dict[str, list[Any]], Sequence[int]]:
    found, lines = decode_lines(path, dict[str, Any] | str)
    rows = [{main: row} if isinstance(row, str) else row for row in found]
    keys = dict.fromkeys(key for row in rows for key in row)
    if len(keys) > 1000:
        raise DataError(f"{path}: the rows have over 1,000 different keys. Give every row the same ones.")
    return {key: [row.get(key) for row in rows] for key in keys}, lines


def _read_parquet(path: Path) -> tuple[dict[str, list[Any]], Sequence[int]]:
    columns: dict[str, list[Any]] = {}
    count = 0
    for names, rows in read_parquet(path):
        count += len(rows)
        for name, values in zip(names, zip(*rows, strict=True), strict=True):
            columns.setdefault(name, []).extend(values)
    return columns, range(1, count + 1)
