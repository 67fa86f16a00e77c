"""From a slot's words to its value: words, then tokens, then whole numbers, then the type's grammar."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from ..errors import DataError, suggest
from ..languages import LanguageFile, language_file
from . import durations, quantities
from .leanings import Leaning
from .lexicon import lexicon_of
from .moments import as_type, read_moments, zoned
from .numerals import join_numerals
from .tokens import Token

Value = int | float | str

_QUANTITIES = {
    "number": quantities.number,
    "ordinal": quantities.ordinal,
    "percentage": quantities.percentage,
    "temperature": quantities.temperature,
    "duration": durations.duration,
}
TYPES = (*_QUANTITIES, "date", "time", "datetime")

LONGEST = 200  # characters; no value takes more to say
_MOST_TOKENS = 24
_NO_LEANING = Leaning()
_ISO = re.compile(r"\s*(\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?(?:Z|[-+]\d\d:\d\d)?)\.?\s*", re.IGNORECASE)


def resolve(
    type: str,
    text: str,
    language: LanguageFile | str,
    now: datetime | None = None,
    leaning: Leaning = _NO_LEANING,
) -> Value | None:
    """Return the value that all of `text` names, or None.

    A duration is in seconds. Dates and times are ISO 8601, relative to `now`; a `now` that is
    missing or has no zone is local time. `language` may be a code, such as "en-GB".
    """
    language = language_file(language) if isinstance(language, str) else language
    if type in _QUANTITIES:
        return _QUANTITIES[type](_amount_tokens(type, text, language), language.values)
    return next(_moments(type, text, language, now, leaning), None)


def readings(
    type: str, text: str, language: LanguageFile, now: datetime | None = None, leaning: Leaning = _NO_LEANING
) -> list[Value]:
    """Return every value that `text` may name, the best first. What `leaning` settles is no longer open."""
    if type in _QUANTITIES:
        value = resolve(type, text, language)
        return [] if value is None else [value]
    return [*dict.fromkeys(_moments(type, text, language, now, leaning))]


def duration_units(text: str, language: LanguageFile) -> dict[str, int | float] | None:
    """Return a duration as it was said, such as {"months": 2, "days": 3}."""
    units = durations.duration_parts(_amount_tokens("duration", text, language))
    return {f"{unit}s": quantities.plain(count) for unit, count in units.items()} if units else None


def temperature_scale(text: str, language: LanguageFile) -> str | None:
    """Return "celsius", "fahrenheit" or "kelvin"; "degree" if only that was said; or else None."""
    return quantities.thermometer(_amount_tokens("temperature", text, language))


def check_type(type: str) -> None:
    if type not in TYPES:
        raise DataError(f"Unknown slot type {type!r}. {suggest(type, TYPES)}")


def _amount_tokens(type: str, text: str, language: LanguageFile) -> list[Token]:
    tokens = lexicon_of(language).tokens(text) if len(text) <= LONGEST else []
    # "Thirty second" is an ordinal only where one is asked for.
    tokens = join_numerals(tokens, language.values, "" if type == "ordinal" else "ordinal")
    return tokens if len(tokens) <= _MOST_TOKENS else []


def _moments(
    type: str, text: str, language: LanguageFile, now: datetime | None, leaning: Leaning
) -> Iterator[str]:
    check_type(type)
    now = now or datetime.now()
    if found := _ISO.fullmatch(text):
        with suppress(ValueError, OverflowError, OSError):
            yield as_type(type, zoned(datetime.fromisoformat(found[1].upper()), now))
        return
    words = lexicon_of(language).tokens(text) if len(text) <= LONGEST else []
    tried: list[Token] = []
    # First as in "en treinta segundos", then "april twenty second", then "без двадцати восемь".
    for apart in ("unit", "", "hour"):
        if apart == "hour" and not any("lacking" in word.means for word in words):
            return
        tokens = join_numerals(words, language.values, apart)
        if tokens != tried and len(tokens) <= _MOST_TOKENS:
            tried, is_read = tokens, False
            for moment in read_moments(type, tokens, language.values, now, leaning):
                is_read = True
                yield moment
            if is_read:
                return
