"""Reads tables as people save them (CSV, TSV, JSON Lines, Parquet), and writes ones safe to open."""

import csv
import gzip
import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import DataError, require
from ..storage import replacing
from .files import read_tidy_lines, suffix_of, tidy
from .json_lines import decode_lines

log = logging.getLogger(__name__)

Headings = Mapping[str, Sequence[str]]  # each column that the caller knows, and its other names, best first

SEPARATORS = "\t,;|"
JSON_LINES = (".jsonl", ".ndjson")
TABLES = (".json", ".csv", ".tsv", ".tab", ".parquet", *JSON_LINES)
HEADER_LINES = 30  # how far down a header may be
ITEM_BREAK = "\x1f"  # joins the items of a JSON or Parquet list in one cell

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet would turn into a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    rf"\s*[=+\-@']|(?:true|false)$|(?=.*\d)(?:[\W\d]|[ap]m?\b|(?<=\d)[et](?=[-+\d])|{_MONTH})++$",
    re.IGNORECASE,
)
_QUOTED = r'"(?:[^"]++|"")*+"'
_NO_COUNT = {"", "-", "n/a", "na", "nan", "null", "none", "#n/a", "#div/0!"}


class Header(NamedTuple):
    line: int  # counted from 1; 0 if the table has none
    separator: str
    names: list[str]  # lower-cased, with known columns under the caller's name for them


@dataclass
class Table:
    """Cells column by column, all of them trimmed text. A column with no heading is left out."""

    path: Path
    columns: dict[str, list[str]]
    lines: Sequence[int]  # where each row starts

    def where(self, row: int) -> str:
        return f"{self.path}:{self.lines[row]}"

    def counts(self, column: str) -> list[float]:
        """Return a column as numbers, however they are punctuated. An empty cell is 0."""
        cells = self.columns[column]
        if "".join(cells).isdecimal() and max(map(len, cells)) < 100:
            return [float(cell or 0) for cell in cells]
        cells = [re.sub(r"[\s'’_]", "", cell) for cell in cells]
        cells = ["0" if cell.lower() in _NO_COUNT else cell for cell in cells]
        for mark in ",.":
            marked = [cell for cell in cells if mark in cell]
            grouped = re.compile(
                rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{2,3}})*[{mark}]\d{{3}}(?:(?![{mark}])[.,]\d+)?"
            )
            if marked and all(map(grouped.fullmatch, marked)):
                if mark == "." and all(len(cell) <= 7 for cell in marked):
                    log.warning(
                        "%s: reading %s %s as thousands, not as a fraction.", self.path, column, marked[0]
                    )
                cells = [cell.replace(mark, "") for cell in cells]
                break
        number = re.compile(r"\+?(?:\d{1,99}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")
        for row, cell in enumerate(cells):
            if not number.fullmatch(cell):
                raise DataError(
                    f"{self.where(row)}: {column} {self.columns[column][row][:50]!r} is not a number of zero "
                    "or more. Write it in plain digits, or leave it empty."
                )
        return [float(cell.replace(",", ".")) for cell in cells]

    def lists(self, column: str) -> dict[int, tuple[str, ...]]:
        """Return the items in each cell that has any, by row. They are split at "|", or failing that ";"."""
        cells = self.columns[column]
        everything = "".join(cells)
        mark = next((mark for mark in (ITEM_BREAK, "|") if mark in everything), ";")
        split = ((row, cell.replace("\n", mark).split(mark)) for row, cell in enumerate(cells) if cell)
        return {row: kept for row, items in split if (kept := tuple(filter(None, map(str.strip, items))))}


def read_table(path: Path, headings: Headings, required: Sequence[str], *, bare: Sequence[str] = ()) -> Table:
    """Read a table that has the `required` columns.

    `bare` names the columns of a table with no header: one of text, then any that hold counts.
    """
    suffix = suffix_of(path)
    if suffix not in (".parquet", ".json", *JSON_LINES):
        return _read_separated(path, headings, required, bare)
    columns, lines = _read_parquet(path) if suffix == ".parquet" else _read_objects(path, required[0])
    names = _name_columns(columns, headings)
    if lines and not set(required) <= set(names):
        raise _no_header(path, headings, required, ", ".join(columns))
    cells = {name: list(map(_as_text, column)) for name, column in zip(names, columns.values(), strict=True)}
    return Table(path, {name: [] for name in required} | cells, lines)


def find_header(lines: Iterable[str], headings: Headings, required: Sequence[str]) -> Header | None:
    """Find the line that names the columns, below any title, and the separator that it uses."""
    top, found = list(islice(lines, 2 * HEADER_LINES)), []
    for number, line in enumerate(top[:HEADER_LINES], 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])
            names = _name_columns(cells, headings)
            if not set(required) <= set(names) or any(name.isdecimal() for name in names[:2]):
                continue
            # "Title, Rank and Number" in a list of names is no header: the rows below it have no columns.
            below = [separator in row for row in top[number:] if row.strip()]
            if (
                number == 1
                or len(names) == 1
                or 2 * sum(below) > len(below)
                or len(set(names) & set(headings)) > 1
            ):
                found.append(Header(number, separator, names))
    return max(found, key=lambda header: (sum(map(bool, header.names)) > 1, -header.line), default=None)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Write a table, with commas if it is called .csv and tabs otherwise, that `read_table` reads back.

    Text that a spreadsheet would compute or convert is quoted behind an apostrophe. Pass numbers as numbers.
    """
    separator = "," if suffix_of(path) == ".csv" else "\t"
    needs_quotes = re.compile(f'["\n\r{separator}]').search

    def cell(value: str | float) -> str:
        if not isinstance(value, str):
            return str(value)
        if _NOT_TEXT.match(value):
            return _quote("'" + value)
        return _quote(value) if needs_quotes(value) else value

    text = "".join(separator.join(map(cell, row)) + "\n" for part in ([header], rows) for row in part)
    data = text.encode("utf-8" if text.isascii() else "utf-8-sig")  # Excel needs the mark to see UTF-8
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, 6, mtime=0)
    try:
        with replacing(path) as file:
            file.write(data)
    except OSError as error:
        raise DataError(f"{path}: {error.strerror}. Choose another place to write to.") from error


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _name_columns(cells: Iterable[str], headings: Headings) -> list[str]:
    def plain(name: str) -> str:
        return re.sub(r"[\W_]+", "", name.lower())

    names = [cell.strip().lower() for cell in cells]
    keys = list(map(plain, names))
    for column, others in headings.items():
        if key := next((key for key in map(plain, (column, *others)) if key in keys), None):
            at = keys.index(key)
            names[at], keys[at] = column, ""
    return names


def _no_header(path: Path, headings: Headings, required: Sequence[str], seen: str) -> DataError:
    wanted = " and ".join(
        repr(name) + (f" (or {', '.join(headings[name][:4])})" if headings.get(name) else "")
        for name in required
    )
    return DataError(f"{path}:1: found {seen[:80]!r}, but no column called {wanted}. Name it in a header.")


def _read_separated(path: Path, headings: Headings, required: Sequence[str], bare: Sequence[str]) -> Table:
    lines = read_tidy_lines(path)
    header = find_header(lines, headings, required)
    if header is None or (len(header.names) == 1 and not _is_title(lines[: header.line - 1])):
        header = _imagine_header(lines, bare)
    if header is None:
        raise _no_header(path, headings, required, next(filter(str.strip, lines), ""))
    if twice := {name for name in headings if header.names.count(name) > 1}:
        raise DataError(f"{path}:{header.line}: two columns are called {twice.pop()!r}. Rename one.")

    width = len(header.names)
    if width == 1 and header.line > 1 and lines[0].strip():
        log.warning("%s: taking line %d as the header, and what is above it as a title.", path, header.line)
    cells, numbers = _split_rows(path, lines, header)
    return Table(path, {name: cells[at::width] for at, name in enumerate(header.names) if name}, numbers)


def _is_title(lines: list[str]) -> bool:
    """In a single column, only a line or a block set apart is a title: "Name" may be a song in a list."""
    return sum(bool(line.strip()) for line in lines) <= 1 or not lines[-1].strip()


def _imagine_header(lines: list[str], bare: Sequence[str]) -> Header | None:
    if not bare:
        return None
    sample = list(islice(filter(str.strip, lines), 200))
    for separator in SEPARATORS:
        rows = [next(csv.reader([line[:20_000]], delimiter=separator)) for line in sample]
        if 2 * sum(len(row) > 1 for row in rows) > len(rows):
            counted = all(re.fullmatch(r"[\d.,\s]*", cell) for row in rows for cell in row[1:])
            return Header(0, separator, list(bare)) if counted else None
    return Header(0, "\t", [bare[0]])


def _tabs_are_quoted(lines: list[str]) -> bool:
    """Spreadsheets quote awkward cells of a TSV file. Most programs do not, and then `"Heroes"` is a name."""
    text = "\n".join(line for line in lines if '"' in line)
    cell = re.compile(rf"(?<![^\t\n]){_QUOTED}(?![^\t\n])")
    return not re.search(r'(?<![^\t\n])"', cell.sub("", text)) and any(
        re.search("^'|[\",;\t\n]", found[1:-1]) for found in cell.findall(text)
    )


def _split_rows(path: Path, lines: list[str], header: Header) -> tuple[list[str], list[int]]:
    """Return the cells, row after row, and the line on which each row starts."""
    width = len(header.names)
    # A single column has no separator, so that `Earth, Wind & Fire` needs no quotes.
    separator = header.separator if width > 1 else ITEM_BREAK
    all_quoted = header.line > 0 and '"' in lines[header.line - 1]
    tabbed = separator == "\t" if width > 1 else suffix_of(path) != ".csv"
    quoted = not tabbed or all_quoted or _tabs_are_quoted(lines)
    irregular = [
        at
        for at, line in enumerate(lines)
        if line.count(separator) != width - 1 or '"' in line or line[:1] in separator or line[0].isspace()
    ]
    cells: list[str] = []
    numbers: list[int] = []
    done = header.line
    for at in [*irregular, len(lines)]:
        if at > done:  # plain rows, all at once
            cells += separator.join(lines[done:at]).split(separator)
            numbers += range(done + 1, at + 1)
        if not done <= at < len(lines):
            continue
        row, done = lines[at].split(separator), at + 1
        if quoted and '"' in lines[at]:
            rest = (lines[later] + "\n" for later in range(at, len(lines)))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            with suppress(csv.Error):  # else the quotes are part of a name, as in `"Weird Al" Yankovic`
                row, done = next(reader), at + reader.line_num
            if not all_quoted and "\"'" in (source := "\n".join(lines[at:done])):
                row = [_unguarded(cell, source) for cell in row]
        if any(map(str.strip, row[width:])):
            raise DataError(
                f"{path}:{at + 1}: this row has {len(row)} cells, and the header {width}. "
                f"Put double quotes around any cell that holds {separator!r}."
            )
        if any(map(str.strip, row)):
            cells += (row + [""] * width)[:width]
            numbers.append(at + 1)
    return list(map(str.strip, cells)), numbers


def _unguarded(cell: str, source: str) -> str:
    """Remove the apostrophe that `write_table` put there. An unquoted '39 keeps its own."""
    return cell[1:] if cell[:1] == "'" and _quote(cell) in source and _NOT_TEXT.match(cell[1:]) else cell


def _read_objects(path: Path, main: str) -> tuple[dict[str, list[Any]], Sequence[int]]:
    found, lines = decode_lines(path, dict[str, Any] | str)
    rows = [{main: row} if isinstance(row, str) else row for row in found]
    keys = dict.fromkeys(key for row in rows for key in row)
    if len(keys) > 1000:
        raise DataError(f"{path}: the rows have over 1,000 different keys. Give every row the same ones.")
    return {key: [row.get(key) for row in rows] for key in keys}, lines


def _read_parquet(path: Path) -> tuple[dict[str, list[Any]], Sequence[int]]:
    duckdb = require("duckdb", "evidence")
    literal = re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute()))  # DuckDB takes a path as a pattern
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
            result = database.execute("FROM read_parquet(?, hive_partitioning = false)", [literal])
            names, rows = [column[0] for column in result.description], result.fetchall()
    except duckdb.Error as error:
        raise DataError(f"{path}: {str(error).splitlines()[0]}. Check that it is a Parquet file.") from error
    return {name: [row[at] for row in rows] for at, name in enumerate(names)}, range(1, len(rows) + 1)


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return tidy(value).strip()
    if isinstance(value, list):
        return "".join(_as_text(item) + ITEM_BREAK for item in value if not isinstance(item, list))
    return "" if value is None else str(value)
