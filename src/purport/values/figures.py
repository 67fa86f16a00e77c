"""What digits with marks between them may be: "7.30" is a number, a time or a date."""

import re
from functools import lru_cache

from .cldr import Conventions
from .tokens import Meanings, Token, token_of

_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:(?!{re.escape(mark)})[.,]\d+)?") for mark in ",."
}
_DECIMAL = re.compile(r"\d*([.,])\d+")
_FRACTION = re.compile(r"([1-9])/([2-9])")
_CLOCK = re.compile(r"(\d\d?)[:.]([0-5]\d)(?::([0-5]\d))?")
_STOPWATCH = re.compile(r"(\d+):([0-5]\d):([0-5]\d)")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d))?")
_MOST_DIGITS = 24


@lru_cache(4096)
def figure_token(word: str, conventions: Conventions) -> Token | None:
    figure = word.removesuffix(".")
    means: Meanings = {}
    if len(figure) > _MOST_DIGITS:
        return None
    if figure.isdecimal():
        means["number"] = int(figure)
        if figure != word:
            means["ordinal"] = int(figure)
        if len(figure) > 1 and int(figure[0]) == 0:
            means["padded"] = True
    elif (amount := _amount(figure, conventions)) is not None:
        means["number"] = amount
    if (found := _FRACTION.fullmatch(figure)) and found[1] < found[2]:
        means["share"] = int(found[1]) / int(found[2])
    if found := _CLOCK.fullmatch(figure):
        means["clock"] = int(found[1]), int(found[2]), int(found[3] or 0), figure[0] == "0"
    if found := _STOPWATCH.fullmatch(figure):
        means["stopwatch"] = dict(zip(("hour", "minute", "second"), map(int, found.groups()), strict=True))
    if date := _date(figure, conventions.day_first):
        means["date"] = date
    return token_of(means | {"figure": figure}) if means else None


def _amount(figure: str, conventions: Conventions) -> float | None:
    mark = "," if conventions.comma_groups else "."
    if _GROUPED[mark].fullmatch(figure):
        return float(figure.replace(mark, "").replace(",", "."))
    if (found := _DECIMAL.fullmatch(figure)) and (found[1] == "." or conventions.comma_decimals):
        return float(figure.replace(",", "."))
    return None


def _date(figure: str, day_first: bool | None) -> tuple[str | None, int, int] | None:
    """Return the year as written, the month and the day."""
    if found := _YEAR_FIRST.fullmatch(figure):
        return found[1], int(found[3]), int(found[4])
    if not (found := _YEAR_LAST.fullmatch(figure)):
        return None
    first, second, year = int(found[1]), int(found[3]), found[4]
    if not year and found[2] != "/" and not (day_first and found[2] == "."):
        return None  # "3-4" is a range and "3.4" a number
    if max(first, second) > 12:
        if not year and found[2] == "." and second > 12:
            return None  # "7.30" is a time
        day_first = first > 12
    elif day_first is None and first != second:
        return None
    return (year, second, first) if day_first else (year, first, second)
