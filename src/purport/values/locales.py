"""How a language and region write dates, hours and decimals."""

from functools import cache
from typing import NamedTuple

UNSPACED = ("zh", "yue", "ja", "th", "ko")  # Korean joins a number to its unit
_MONTH_FIRST = ("zh", "yue", "ja", "ko", "hu", "lt", "mn", "fil", "en-us", "en-ph")
_DECIMAL_POINT = (
    *UNSPACED,
    *("ar", "fil", "he", "hi", "ms", "sw", "ta"),
    *(f"es-{region}" for region in ("419", "do", "gt", "hn", "mx", "ni", "pa", "pe", "pr", "sv", "us")),
)


class Locale(NamedTuple):
    language: str  # without its region
    day_first: bool | None  # whether "3/4" is in April; None where it may be either
    decimal_point: bool  # or else a comma


@cache
def locale_of(code: str) -> Locale:
    language, *subtags = code.lower().replace("_", "-").split("-")
    names = {language, *(f"{language}-{subtag}" for subtag in subtags)}
    unsettled = language == "en" and (not subtags or "en-ca" in names)
    day_first = None if unsettled else names.isdisjoint(_MONTH_FIRST)
    return Locale(language, day_first, not names.isdisjoint(_DECIMAL_POINT))
