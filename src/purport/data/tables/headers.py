"""Finds a table's header, and gives its columns the names that the reader knows them by."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...errors import DataError

Headings = Mapping[str, Sequence[str]]  # each column that the caller knows, and its other names, best first

SEPARATORS = "\t,;|"
HEADER_LINES = 30  # how far down a header may be


class Header(NamedTuple):
    line: int  # counted from 1; 0 if the table has none
    separator: str
    names: list[str]  # lower-cased, with known columns under the caller's name for them

    def quote(self, lines: Sequence[str]) -> str:
        """Return the quote mark of a streamed file. Between tabs it counts only if the header has it."""
        return '"' if self.separator != "\t" or (self.line and '"' in lines[self.line - 1]) else ""


def find_header(lines: Iterable[str], headings: Headings, required: Sequence[str]) -> Header | None:
    """Find the line that names the columns, below any title, and the separator that it uses."""
    top, found = list(islice(lines, 2 * HEADER_LINES)), []
    for number, line in enumerate(top[:HEADER_LINES], 1):
        for separator in SEPARATORS:
            names = name_columns(cells_of(line, separator), headings)
            if not set(required) <= set(names) or any(name.isdecimal() for name in names[:2]):
                continue
            # "Title, Rank and Number" in a list of names is no header: the rows below it have no columns.
            below = [separator in row for row in top[number:] if row.strip()]
            known = set(names) & set(headings)
            if number == 1 or len(names) == 1 or len(known) > 1 or 2 * sum(below) > len(below):
                found.append(Header(number, separator, names))
    return max(found, key=lambda header: (sum(map(bool, header.names)) > 1, -header.line), default=None)


def cells_of(line: str, separator: str) -> list[str]:
    """Split as much of a line as it takes to judge it."""
    return next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])


def name_columns(cells: Iterable[str], headings: Headings) -> list[str]:
    """Return the headings in lower case, with known columns under the caller's name for them."""

    def plain(name: str) -> str:
        return re.sub(r"[\W_]+", "", name.lower())

    names = [cell.strip().lower() for cell in cells]
    keys = list(map(plain, names))
    for column, others in headings.items():
        if key := next((key for key in map(plain, (column, *others)) if key in keys), None):
            at = keys.index(key)
            names[at], keys[at] = column, ""
    return names


def no_header(path: Path, headings: Headings, required: Sequence[str], seen: str) -> DataError:
    wanted = " and ".join(
        repr(name) + (f" (or {', '.join(headings[name][:4])})" if headings.get(name) else "")
        for name in required
    )
    return DataError(f"{path}:1: found {seen[:80]!r}, but no column called {wanted}. Name it in a header.")
