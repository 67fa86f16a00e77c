"""Every phrase that a language has for the parts of a value: from its file, and from CLDR."""

from collections.abc import Iterator

from msgspec.structs import asdict

from ..languages import LanguageFile, base_code, language_file
from ..languages.phrases import written_out
from . import cldr
from .cldr import Entry
from .words import UNSPACED

# The tables of [values], by the kind of token that each holds.
_TABLES = {
    "number": "numbers",
    "ordinal": "ordinals",
    "scale": "scales",
    "fraction": "fractions",
    "share": "shares",
    "thermometer": "thermometers",
    "unit": "units",
    "noon": "noons",
    "named_hour": "named_hours",
    "coming_hour": "coming_hours",
    "shift": "shifts",
    "half": "halves",
    "day_part": "day_parts",
    "near_day": "near_days",
    "step": "steps",
    "weekday": "weekdays",
    "month": "months",
    "holiday": "holidays",
}
_SYMBOLS: list[Entry] = [
    ("%", "percent", True),
    ("°", "degrees", True),
    ("°", "ordinal_suffix", True),
    ("+", "sign", True),
    ("c", "thermometer", "celsius"),
    ("f", "thermometer", "fahrenheit"),
    ("k", "thermometer", "kelvin"),
    ("h", "unit", "hour"),
    ("min", "unit", "minute"),
    ("s", "unit", "second"),
]


def vocabulary(language: LanguageFile) -> Iterator[Entry]:
    """Yield each phrase with one of its meanings. Of two meanings of a kind, the later holds."""
    values, code = language.values, base_code(language.code)
    yield from _SYMBOLS
    yield from cldr.calendar_names(language.code, ("abbreviated", "wide"), ("stand-alone", "format"))
    if not language_file(code).values.units:  # a user's file adds to CLDR's words; a shipped one has its own
        yield from cldr.unit_words(language.code)
    prefixes = tuple(filter(UNSPACED.match, written_out(values.words.before_ordinal)))
    for entry in cldr.spelled_numbers(code, composed=bool(language_file(code).values.scales)):
        if not entry[0].startswith(prefixes):  # or "第一百" would end after "第一"
            yield entry
    for kind, phrases in asdict(values.words).items():
        yield from ((phrase, kind, True) for phrase in written_out(phrases))
    for kind, table in _TABLES.items():
        for meaning, phrases in getattr(values, table).items():
            meaning = int(meaning) if kind == "number" and meaning.is_integer() else meaning
            for phrase in written_out(phrases):
                yield phrase, kind, meaning
                if kind == "scale":
                    yield phrase, "number", meaning
