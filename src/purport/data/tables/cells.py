"""A table's cells as text, and the counts and lists that people write in them."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import DataError
from ..files import tidy

log = logging.getLogger(__name__)

ITEM_BREAK = "\x1f"  # joins the items of a JSON or Parquet list in one cell
_NO_COUNT = {"", "-", "n/a", "na", "nan", "null", "none", "#n/a", "#div/0!"}
_SPACING = re.compile(r"""[\s'’_"]""")
_NUMBER = re.compile(r"\+?(?:\d{1,99}(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d\d?)?")
_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{2,3}})*[{mark}]\d{{3}}(?:(?![{mark}])[.,]\d+)?")
    for mark in ",."
}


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
        distinct = list(dict.fromkeys(cells))
        mark = _thousands_mark(distinct)
        if mark == "." and max(map(len, distinct)) <= 7:
            example = next(cell for cell in distinct if mark in cell)
            log.warning("%s: reading %s %s as thousands, not as a fraction.", self.path, column, example)
        numbers = {}
        for cell in distinct:
            try:
                numbers[cell] = count_of(cell, mark)
            except ValueError:
                raise DataError(
                    f"{self.where(cells.index(cell))}: {column} {cell[:50]!r} is not a number of zero "
                    "or more. Write it in plain digits, or leave it empty."
                ) from None
        return list(map(numbers.__getitem__, cells))

    def lists(self, column: str) -> dict[int, tuple[str, ...]]:
        """Return the items in each cell that has any, by row."""
        cells = self.columns[column]
        mark = item_mark("".join(cells))
        return {row: items for row, cell in enumerate(cells) if cell and (items := items_of(cell, mark))}


def count_of(cell: str, thousands: str | None = None) -> float:
    """Return the cell's number, or raise ValueError. With no mark for thousands, the cell tells it."""
    if cell.isdecimal() and len(cell) < 100:
        return float(cell)
    digits = _SPACING.sub("", cell).replace(_thousands_mark([cell]) if thousands is None else thousands, "")
    if cell.strip().lower() in _NO_COUNT or not digits:
        return 0.0
    if not _NUMBER.fullmatch(digits):
        raise ValueError(cell)
    return float(digits.replace(",", "."))


def _thousands_mark(cells: list[str]) -> str:
    """Return the mark that sets off thousands wherever it is used, if there is one."""
    for mark, grouped in _GROUPED.items():
        marked = [_SPACING.sub("", cell) for cell in cells if mark in cell]
        if marked and all(map(grouped.fullmatch, marked)):
            return mark
    return ""


def item_mark(text: str) -> str:
    """Return what divides the items of lists: "|", or failing that ";"."""
    return next((mark for mark in (ITEM_BREAK, "|") if mark in text), ";")


def items_of(cell: str, mark: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.replace("\n", mark).split(mark))))


def as_cell(value: object) -> str:
    """Return a JSON or Parquet value as text."""
    if isinstance(value, str):
        return tidy(value).strip()
    if isinstance(value, list | tuple):
        return "".join(as_cell(item) + ITEM_BREAK for item in value if not isinstance(item, list))
    return "" if value is None else str(value)
