"""What Unicode's locale data (CLDR) knows of a language, through Babel and unicode-rbnf."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cache, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from ..languages import LanguageFile, base_code
from ..text.numbers import speller
from .durations import USUAL_SECONDS
from .words import UNSPACED

if TYPE_CHECKING:
    from babel import Locale

Entry = tuple[str, str, Any]  # a phrase, a kind of token, and its meaning as that kind

_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_LENGTHS: tuple[Any, ...] = ("long", "short")
_OF_EACH_PLURAL = (1, 2, 3, 5, 11, 21, 100)
_DIGITS = re.compile(r"\d+")


class Conventions(NamedTuple):
    day_first: bool | None  # whether "3/4" is in April; None where it may be either
    comma_groups: bool  # whether "1,500" is fifteen hundred
    comma_decimals: bool  # whether "1,5" is a number


@cache
def conventions(language: LanguageFile) -> Conventions:
    from babel.numbers import get_decimal_symbol

    regional, base = _locale(language.code), _locale(base_code(language.code))
    if not regional or not base:
        return Conventions(True, False, True)
    commas = [get_decimal_symbol(locale) == "," for locale in (regional, base)]
    order = str(regional.datetime_skeletons["Md"])
    is_open = (regional.territory or "") in language.values.unordered_regions
    return Conventions(None if is_open else order.find("d") < order.find("M"), not all(commas), any(commas))


def calendar_names(code: str, widths: tuple[str, ...], contexts: tuple[str, ...]) -> Iterator[Entry]:
    """Yield months and weekdays. Abbreviations of under three letters are too often other words."""
    locale = _locale(code)
    for kind, names, first in (("month", locale.months, 0), ("weekday", locale.days, 1)) if locale else ():
        for context in contexts:
            for width in widths:
                for number, name in names[context][width].items():
                    if not _DIGITS.search(name) and (width == "wide" or len(name.strip(".")) > 2):
                        yield name, kind, number + first


def unit_words(code: str) -> Iterator[Entry]:
    """Yield units, and the words for "in" and "ago", by taking CLDR's formatted amounts apart."""
    from babel.units import format_unit

    if not (locale := _locale(code)):
        return
    yield from ((name, "half", half) for half, name in locale.periods.items() if half in ("am", "pm"))
    measures = [(f"duration-{unit}", "unit", unit) for unit in _UNITS]
    measures += [(f"temperature-{scale}", "thermometer", scale) for scale in ("celsius", "fahrenheit")]
    measures += [("concentr-percent", "percent", ""), ("angle-degree", "degrees", "")]
    for (measure, kind, meaning), count in product(measures, _OF_EACH_PLURAL):
        for said in {format_unit(count, measure, length, locale=locale) for length in _LENGTHS}:
            if _DIGITS.search(said):  # some languages have one word for "two hours"
                yield _DIGITS.sub("", said), kind, meaning or True
        if kind == "unit":
            name = _DIGITS.sub("", format_unit(count, measure, locale=locale)).strip()
            yield from _offset_words(count, meaning, name, locale)


def _offset_words(count: int, unit: Any, name: str, locale: "Locale") -> Iterator[Entry]:
    from babel.dates import format_timedelta

    for sign, leading, trailing in ((1, "ahead", "later"), (-1, "back", "ago")):
        length = timedelta(seconds=sign * count * USUAL_SECONDS[unit])
        said = format_timedelta(length, unit, threshold=1000, add_direction=True, locale=locale)
        before, digits, after = map(str.strip, said.partition(str(count)))
        # The unit may be in another case here than when it stands alone.
        if after.startswith(f"{name} ") or (UNSPACED.match(after) and after.startswith(name)):
            inflected, rest = name, after.removeprefix(name)
        else:
            inflected, _, rest = (after, "", "") if before else after.partition(" ")
        if digits and (before or rest):
            yield from [(before, leading, True), (inflected, "unit", unit), (rest, trailing, True)]


def spelled_numbers(code: str, composed: bool) -> Iterator[Entry]:
    """Yield the numbers that others are made of, in every inflection, or else all of them to 1,000."""
    for kind in ("number", "ordinal"):
        amounts = (
            [*range(100), *range(100, 1000, 100)] if composed else range(1001 if kind == "number" else 101)
        )
        for rules in _rule_names(code, kind):
            # "Forty two" adds up by itself. Where that is the rule, the others need not even be spelled.
            is_regular = spell(42, code, rules).partition(" ")[2] == spell(2, code, rules)
            for amount in amounts:
                may_add_up = composed and 20 < amount < 100 and amount % 10
                if not (may_add_up and is_regular):
                    said = spell(amount, code, rules)
                    if not (may_add_up and said.partition("-")[2] == spell(amount % 10, code, rules)):
                        yield said, kind, amount


@lru_cache(4096)
def inflections(amount: int, kind: str, code: str) -> list[str]:
    """Return a number or ordinal in each of its forms, the usual one first."""
    return [*dict.fromkeys(filter(None, (spell(amount, code, rules) for rules in _rule_names(code, kind))))]


def spell(amount: int, code: str, rules: str) -> str:
    from unicode_rbnf.engine import RbnfError

    with suppress(RbnfError, ValueError):
        return "".join(speller(code).iter_format_number(amount, rules)).replace("\xad", "")
    return ""


@cache
def _rule_names(code: str, kind: str) -> list[str]:
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    if engine := speller(code):
        with suppress(RbnfError, ValueError):  # not every language has ordinals
            one = engine.format_number(
                1, FormatPurpose.ORDINAL if kind == "ordinal" else FormatPurpose.CARDINAL
            )
            return [*dict.fromkeys([one.text_ruleset, *one.text_by_ruleset])]
    return []


@cache
def _locale(code: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for name in (code.replace("_", "-"), base_code(code)):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(name, sep="-")
    return None
