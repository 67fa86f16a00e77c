"""Finds click logs and works out how each is laid out, so that an SQL engine can read it in place."""

import codecs
import csv
import re
import zlib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from ...errors import DataError
from ..files import read_lines, suffix_of
from ..tables import HEADER_LINES, JSON_LINES, SEPARATORS, TABLES, Header, find_header

_HEADINGS = {
    "query": ("search query", "search term", "queries", "top queries", "q", "keyword", "search"),
    "url": ("clicked url", "click url", "page", "landing page", "link", "site", "host", "domain"),
    "count": ("clicks", "click count", "counts", "url clicks", "n", "frequency"),
}
_REQUIRED = ("query", "url")
_URL = re.compile(r"(?:\w+://)?[\w-]+(?:\.[\w-]+)*\.[^\W\d]{2,}(?:[:/?#]\S*)?")


class Log(NamedTuple):
    path: Path  # as the user knows it
    readable: Path  # the same, or a copy that the engines can read
    kind: Literal["separated", "json", "parquet"]
    columns: dict[str, str]  # "query", "url" and perhaps "count" -> the file's name for it
    header: Header = Header(0, "", [])
    gzipped: bool = False
    counts_are_text: bool = True

    def line_of(self, row: int) -> int:
        """Return the line of a row, both counted from 1. The engines skip empty lines."""
        if self.kind == "parquet":
            return row
        lines = islice(enumerate(read_lines(self.readable), 1), min(self.header.line, 1), None)
        return next(islice((number for number, line in lines if line), row - 1, None), row) + self.title_lines

    @property
    def title_lines(self) -> int:
        """How many lines the copy lacks."""
        return max(self.header.line - 1, 0)


def find_logs(paths: Iterable[Path]) -> list[Path]:
    """Return the files, each once, with a folder standing for the logs in it at any depth."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = [path]
        if path.is_dir():
            files = [
                file
                for file in sorted(path.rglob("*"))
                if suffix_of(file) in (*TABLES, ".json", ".txt", ".log") and file.is_file()
                if not any(part.startswith((".", "_")) for part in file.relative_to(path).parts)
            ]
            if not files:
                raise DataError(f"{path}: no TSV, CSV, JSON Lines or Parquet file is in this folder.")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def describe_log(path: Path, copy: Path, database: Any) -> Log | None:
    """Return the log's layout, or None if it is empty. One with a title or not in UTF-8 is copied first."""
    if suffix_of(path) == ".parquet":
        schema = database.execute("DESCRIBE FROM read_parquet(?)", [literal_path(path)]).fetchall()
        types = {name: kind for name, kind, *_ in schema}
        columns = _name_keys(path, list(types))
        return Log(
            path, path, "parquet", columns, counts_are_text=types.get(columns.get("count")) == "VARCHAR"
        )

    head = list(islice(read_lines(path), HEADER_LINES))
    if not any(map(str.strip, head)):
        return None
    if suffix_of(path) in (".json", *JSON_LINES):
        log = Log(path, path, "json", _name_keys(path, _json_keys(path)))
    else:
        header = find_header(head, _HEADINGS, _REQUIRED) or _imagine_header(head)
        if header is None:
            raise _no_columns(path)
        columns = {name: f"c{header.names.index(name)}" for name in _HEADINGS if name in header.names}
        log = Log(path, path, "separated", columns, header)
    gzipped, start = _peek(path)
    if _is_plain(start, log.kind) and not log.title_lines and gzipped == (path.suffix == ".gz"):
        return log._replace(gzipped=gzipped)
    with copy.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in islice(read_lines(path), log.title_lines, None))
    return log._replace(readable=copy)


def literal_path(path: Path) -> str:
    """DuckDB takes a path as a pattern."""
    return re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute()))


def _peek(path: Path) -> tuple[bool, bytes]:
    with path.open("rb") as file:
        start = file.read(1 << 22)
    if gzipped := start.startswith(b"\x1f\x8b"):
        start = zlib.decompressobj(wbits=31).decompress(start, 1 << 22)
    return gzipped, start


def _is_plain(start: bytes, kind: str) -> bool:
    """Say whether the text is UTF-8 with one kind of line ending, and no mark that would spoil JSON."""
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeError:
        return False
    start = start.rstrip(b"\r")
    alike = b"\r" not in start or start.count(b"\r") == start.count(b"\r\n") == start.count(b"\n")
    return alike and b"\0" not in start and not (kind == "json" and start.startswith(codecs.BOM_UTF8))


def _json_keys(path: Path) -> list[str]:
    keys: dict[str, object] = {}
    for line in islice(read_lines(path), 1000):
        try:
            keys |= msgspec.json.decode(line, type=dict[str, object])
        except (msgspec.DecodeError, RecursionError):
            continue  # counted when the log is read
    return list(keys)


def _name_keys(path: Path, keys: list[str]) -> dict[str, str]:
    header = find_header(["\t".join(re.sub(r'[\s"]', " ", key) for key in keys)], _HEADINGS, _REQUIRED)
    if header is None or header.separator != "\t":
        raise _no_columns(path)
    return {name: keys[header.names.index(name)] for name in _HEADINGS if name in header.names}


def _imagine_header(lines: list[str]) -> Header | None:
    """With no header, rows are a query, a URL and perhaps a count; or as in ORCAS, each behind its id."""
    for separator in SEPARATORS:
        rows = [next(csv.reader([line[:20_000]], delimiter=separator)) for line in lines if line.strip()]
        for names in (["query", "url"], ["query", "url", "count"], ["", "query", "", "url"]):
            fit = [row for row in rows if len(row) == len(names) and _URL.fullmatch(row[names.index("url")])]
            if 2 * len(fit) > len(rows):
                return Header(0, separator, names)
    return None


def _no_columns(path: Path) -> DataError:
    return DataError(
        f"{path}:1: a click log has a row a line, with the columns 'query', 'url' and optionally 'count'. "
        "Name them so."
    )
