"""From a slot's words to its value: tidy them, rewrite them as English with digits, and read that."""

import re
import unicodedata
from datetime import datetime

from ..errors import DataError, suggest
from . import moments, quantities
from .english import with_digits
from .locales import locale_of
from .translation import translations

_QUANTITIES = {
    "number": quantities.number,
    "ordinal": quantities.ordinal,
    "percentage": quantities.percentage,
    "temperature": quantities.temperature,
    "duration": quantities.duration,
}
_MOMENTS = {"date": moments.read_date, "time": moments.read_time, "datetime": moments.read_datetime}
TYPES = (*_QUANTITIES, *_MOMENTS)

_LONGEST = 160  # characters; no value takes more to say
_VULGAR_FRACTION = re.compile("(?=[¼-¾⅐-⅞])")
_SIGNS = str.maketrans({"’": "'", "−": "-", "–": "-", "⁄": "/"})
_WRAPPING = re.compile(r"""^[\s"“„«¿¡(,]+|[\s"”“»)!?,;.。、]+$""")


def resolve(type: str, text: str, language: str, now: datetime | None = None) -> int | float | str | None:
    """Return the value that `text` names, or None if it names none, or more than one.

    A duration is in seconds. Dates and times are ISO 8601, relative to `now`; a `now` that is
    missing or has no zone is local time.
    """
    check_type(type)
    if len(text) > _LONGEST:
        return None
    text = unicodedata.normalize("NFKC", _VULGAR_FRACTION.sub(" ", text).replace("º", "°"))
    text = " ".join(_WRAPPING.sub("", text).lower().translate(_SIGNS).split())
    if not text.isprintable():
        return None
    locale = locale_of(language)
    readings = with_digits(text, type) if locale.language == "en" else translations(text, locale, type)
    values: set[int | float | str | None]
    if type in _QUANTITIES:
        values = set(map(_QUANTITIES[type], readings))
    else:
        now = now or datetime.now()
        try:
            values = {_MOMENTS[type](reading, now, locale) for reading in readings}
        except (ValueError, OverflowError, OSError):  # the 30th of February, or a year off the calendar
            return None
    values.discard(None)
    return values.pop() if len(values) == 1 else None


def check_type(type: str) -> None:
    if type not in TYPES:
        raise DataError(f"Unknown slot type {type!r}. {suggest(type, TYPES)}")
