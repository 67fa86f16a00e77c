"""Finds click logs and works out how each is laid out, so that an SQL engine can read it in place."""

import codecs
import gzip
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from ...errors import DataError
from ..files import opened, read_lines, suffix_of
from ..tables import JSON_LINES, TABLES
from ..tables.headers import HEADER_LINES, SEPARATORS, Header, cells_of, find_header, name_columns
from ..tables.parquet import open_parquet

_HEADINGS = {
    "query": ("search query", "search term", "queries", "top queries", "q", "keyword", "search"),
    "url": ("clicked url", "click url", "page", "landing page", "link", "site", "host", "domain"),
    "count": ("clicks", "click count", "counts", "url clicks", "n", "frequency"),
}
_REQUIRED = ("query", "url")
_CHECKED = 1 << 28  # bytes of a log that are looked over before an engine reads it in place
_URL = re.compile(r"(?:\w+://)?[\w-]+(?:\.[\w-]+)*\.[^\W\d]{2,}(?:[:/?#]\S*)?")


class Log(NamedTuple):
    path: Path  # as the user knows it
    readable: Path  # the same, or a copy that the engines can read
    kind: Literal["separated", "json", "parquet"]
    columns: dict[str, str]  # "query", "url" and perhaps "count" -> the file's name for it
    header: Header = Header(0, "", [])
    quote: str = ""
    gzipped: bool = False
    counts_are_text: bool = True

    def line_of(self, row: int) -> int:
        """Return the line of a row, both counted from 1. The engines skip empty lines."""
        if self.kind == "parquet":
            return row
        lines = islice(enumerate(_lines(self.readable), 1), min(self.header.line, 1), None)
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
                if suffix_of(file) in (*TABLES, ".txt", ".log") and file.is_file()
                if not any(part.startswith((".", "_")) for part in file.relative_to(path).parts)
            ]
            if not files:
                raise DataError(f"{path}: no TSV, CSV, JSON Lines or Parquet file is in this folder.")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def describe_log(path: Path, copy: Path, database: Any) -> Log | None:
    """Return the log's layout, or None if it is empty. One that the engines cannot read is copied first."""
    if suffix_of(path) == ".parquet":
        readable, types = open_parquet(path, copy, database)
        columns = _name_keys(path, list(types))
        are_text = types.get(columns.get("count", "")) == "VARCHAR"
        return Log(path, readable, "parquet", columns, counts_are_text=are_text)

    head = list(islice(_lines(path), HEADER_LINES))
    if not any(map(str.strip, head)):
        return None
    if suffix_of(path) in (".json", *JSON_LINES):
        log = Log(path, path, "json", _name_keys(path, _json_keys(path)))
    else:
        header = find_header(head, _HEADINGS, _REQUIRED) or _imagine_header(head)
        if header is None:
            raise _no_columns(path)
        columns = {name: f"c{header.names.index(name)}" for name in _HEADINGS if name in header.names}
        log = Log(path, path, "separated", columns, header, header.quote(head))
    if not log.title_lines and _is_plain(path, log.kind):
        return log._replace(gzipped=path.suffix == ".gz")
    try:
        with copy.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(line + "\n" for line in islice(_lines(path), log.title_lines, None))
    except OSError as error:
        raise DataError(f"{copy}: {error.strerror}. Free some space, or save {path} as UTF-8.") from error
    return log._replace(readable=copy)


def _lines(path: Path) -> Iterator[str]:
    """A damaged line becomes one that every engine counts as malformed."""
    damaged: set[int] = set()
    return (
        "?" if number in damaged else line for number, line in enumerate(read_lines(path, damaged.add), 1)
    )


def _is_plain(path: Path, kind: str) -> bool:
    """Say whether the log is UTF-8 with one kind of line ending, and gzipped just if its name says so."""
    with opened(path) as (stored, file):
        if not (isinstance(file, gzip.GzipFile) if path.suffix == ".gz" else file is stored):
            return False
        crlf = None
        while file.tell() < _CHECKED and (block := file.read(1 << 20) + file.readline(1 << 20)):
            crlf = b"\r" in block if crlf is None else crlf
            alike = (
                block.count(b"\r") == block.count(b"\r\n") == block.count(b"\n")
                if crlf
                else b"\r" not in block
            )
            if not alike or b"\0" in block or (kind == "json" and block.startswith(codecs.BOM_UTF8)):
                return False
            try:
                block.decode()
            except UnicodeError:
                return False
    return True


def _json_keys(path: Path) -> list[str]:
    keys: dict[str, object] = {}
    for line in islice(_lines(path), 1000):
        try:
            keys |= msgspec.json.decode(line, type=dict[str, object])
        except (msgspec.DecodeError, RecursionError):
            continue  # counted when the log is read
    return list(keys)


def _name_keys(path: Path, keys: list[str]) -> dict[str, str]:
    named = dict(zip(name_columns(keys, _HEADINGS), keys, strict=True))
    if not named.keys() >= set(_REQUIRED):
        raise _no_columns(path)
    return {name: named[name] for name in _HEADINGS if name in named}


def _imagine_header(lines: list[str]) -> Header | None:
    """With no header, rows are a query, a URL and perhaps a count; or as in ORCAS, each behind its id."""
    for separator in SEPARATORS:
        rows = [cells_of(line, separator) for line in lines if line.strip()]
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
