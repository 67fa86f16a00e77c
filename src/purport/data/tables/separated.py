"""Reads CSV and TSV, with any separator, title and way of quoting."""

import csv
import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ...errors import DataError
from ..files import read_tidy_lines, suffix_of
from .cells import ITEM_BREAK, Table
from .headers import SEPARATORS, Header, Headings, cells_of, find_header, no_header
from .writing import unguarded

log = logging.getLogger(__name__)

_QUOTED = r'"(?:[^"]++|"")*+"'


def read_separated(path: Path, headings: Headings, required: Sequence[str], bare: Sequence[str]) -> Table:
    lines = read_tidy_lines(path)
    header = find_header(lines, headings, required)
    if header is None or (len(header.names) == 1 and not _is_title(lines[: header.line - 1])):
        header = _imagine_header(lines, bare)
    if header is None:
        raise no_header(path, headings, required, next(filter(str.strip, lines), ""))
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
        rows = [cells_of(line, separator) for line in sample]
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
            with suppress(csv.Error):  # else the quotes are part of a name, as in `"Weird Al" Yankovic`
                row, done = _quoted_row(lines, at, separator)
            if not all_quoted and "\"'" in (source := "\n".join(lines[at:done])):
                row = [unguarded(cell, source) for cell in row]
        if len(row) > width and "".join(row[width:]).strip():
            raise DataError(
                f"{path}:{at + 1}: this row has {len(row)} cells, and the header {width}. "
                f"Put double quotes around any cell that holds {separator!r}."
            )
        if "".join(row).strip():
            cells += (row + [""] * width)[:width]
            numbers.append(at + 1)
    return list(map(str.strip, cells)), numbers


def _quoted_row(lines: list[str], at: int, separator: str) -> tuple[list[str], int]:
    """Return the row that starts on a line, and the line after its last."""
    rest = (lines[later] + "\n" for later in range(at, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    return next(reader), at + reader.line_num
