"""Writes tables that open in a spreadsheet with every name as text, and that read back unchanged."""

import gzip
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from ...errors import DataError
from ...storage import replacing
from ..files import suffix_of

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would turn into a formula, a truth value, a number or a date.
_NOT_TEXT = re.compile(
    rf"\s*[=+\-@']|(?:true|false)$|(?=(?:[\W\d]|[ap]m?\b|(?<=\d)[et](?=[-+\d])|{_MONTH})++$).*\d",
    re.IGNORECASE,
)
_ROWS = 250  # at a time; many more would keep the garbage collector busy

Row = Sequence[str | float]


def write_table(path: Path, header: Sequence[str], rows: Iterable[Row]) -> None:
    """Write a table, with commas if it is called .csv and tabs otherwise.

    Text that a spreadsheet would compute or convert is quoted behind an apostrophe. Pass numbers as numbers.
    """
    parts = list(_encoded(chain([header], rows), "," if suffix_of(path) == ".csv" else "\t"))
    if not all(map(bytes.isascii, parts)):
        parts.insert(0, BOM_UTF8)  # Excel needs the mark to see UTF-8
    if path.suffix.lower() == ".gz":
        parts = [gzip.compress(b"".join(parts), 6, mtime=0)]
    try:
        with replacing(path) as file:
            file.writelines(parts)
    except OSError as error:
        raise DataError(f"{path}: {error.strerror}. Choose another place to write to.") from error


def unguarded(cell: str, source: str) -> str:
    """Remove the apostrophe that `write_table` put there. An unquoted '39 keeps its own."""
    return cell[1:] if cell[:1] == "'" and _quote(cell) in source and _NOT_TEXT.match(cell[1:]) else cell


def _encoded(rows: Iterator[Row], separator: str) -> Iterator[bytes]:
    needs_quotes = re.compile(f'["\n\r{separator}]').search

    @lru_cache(1 << 15, typed=True)  # in most columns, values repeat
    def cell(value: str | float) -> str:
        if not isinstance(value, str):
            return str(value)
        if _NOT_TEXT.match(value):
            return _quote("'" + value)
        return _quote(value) if needs_quotes(value) else value

    while block := list(islice(rows, _ROWS)):
        columns = (map(cell, column) for column in zip(*block, strict=True))
        yield "\n".join([*map(separator.join, zip(*columns, strict=True)), ""]).encode()


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
