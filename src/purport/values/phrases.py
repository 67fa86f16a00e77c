"""Makes up the words of a typed value, to fill templates and to vary training examples."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache
from random import Random

from .days import MONTHS, WEEKDAYS
from .locales import UNSPACED, locale_of
from .resolving import check_type, resolve
from .translation import speller, vocabulary

# A field is a range of numbers (with "th", ordinals), another pattern, or a word's English meaning.
_ENGLISH = {
    "number": "{1-10}|{1-10}|{0-30}|{10-100}|{100-999}|{1-9} point {1-9}|{1-9} and a half|a hundred",
    "ordinal": "{1-5th}|{1-12th}|{1-31th}",
    "percentage": "{0-100} percent|{tens} percent|{tens} percent|{#0-100}%|{1-99} per cent|a hundred percent",
    "temperature": "{15-80} degrees|{15-80} degrees|{15-30} degrees celsius|{55-85} degrees fahrenheit"
    "|{15-80}|{#15-80}°|{15-25} and a half degrees|minus {2-15} degrees",
    "duration": "{2-59} minutes|{tens} minutes|{2-20} minutes|{2-59} seconds|{2-12} hours|{2-45} minute"
    "|an hour|one hour|a minute|one minute|half an hour|a quarter of an hour|an hour and a half"
    "|{2-9} and a half {unit}|{2-5} hours and {2-59} minutes|{2-9} minutes {2-59} seconds|{2-6} days|a week",
    "unit": "minutes|hours",
    "tens": "ten|twenty|thirty|forty|fifty|sixty|ninety|10|20|25|30|50|75|80",
    "weekday": "|".join(WEEKDAYS),
    "month": "|".join(MONTHS),
    "half": "am|pm|a.m.|p.m.|in the morning|in the evening",
    "day": "today|tomorrow|tomorrow|{weekday}|next {weekday}|this {weekday}|{month} {1-28th}"
    "|the {1-28th} of {month}",
    "date": "{day}|{day}|{day}|{day}|yesterday|the day after tomorrow|the {1-28th}|in {2-9} days|on {weekday}"
    "|next week|this weekend|{month} {#1-28} {#2020-2035}",
    "time": "{1-11} {half}|{1-11} {half}|{1-12} o'clock|{#1-11}:{#10-59} {half}|{#1-23}:{#10-59}"
    "|{1-11} {10-59} {half}|{1-11} thirty|half past {1-12}|quarter to {1-12}|ten past {1-12}|noon|midnight",
    "datetime": "{day} at {time}|{day} at {time}|{time} tomorrow|{time} on {weekday}|{date}|{date}|{time}"
    "|in {2-59} minutes|in {2-12} hours|in an hour|tonight|tomorrow morning|this evening|{weekday} afternoon"
    "|at {time}|at {time}|at {1-12}|on {weekday}|on {month} {1-28th}|at {time} tomorrow|{day} at {1-12}",
}
_TRANSLATED = {
    "number": "{1-10}|{0-100}",
    "ordinal": "{1-12th}|{1-31th}",
    "percentage": "{0-100} {%}|{%} {0-100}|{#0-100}%",
    "temperature": "{15-30} {°}|{#15-30}°|{15-30}",
    "duration": "{2-59} {minute}|{2-59} {minute}|{2-59} {second}|{2-12} {hour}",
    "date": "{0 day ago}|{in 1 day}|{weekday}|{weekday}|{#1-28} {month}|{#2020-2035}-{#10-12}-{#10-28}",
    "time": "{#0-23}:{#10-59}|{1-23} {oclock}",
    "datetime": "{date}|{time}|{date} {at} {time}|{in} {2-59} {minute}",
    "weekday": "|".join(f"{{{name}}}" for name in WEEKDAYS),
    "month": "|".join(f"{{{name}}}" for name in MONTHS),
}
_FIELD = re.compile(r"\{(?:(#?)(\d+)-(\d+)(th)?|([^}]+))\}")
_ANY_DAY = datetime(2024, 1, 1)


def sample_phrase(type: str, language: str, rng: Random) -> str:
    """Return words that `resolve` reads as a value of this type."""
    check_type(type)
    while True:  # ends, as each type has a pattern of figures alone
        phrase = _expand(type, locale_of(language).language, rng)
        if resolve(type, phrase, language, _ANY_DAY) is not None:
            return phrase


def _expand(name: str, language: str, rng: Random) -> str:
    patterns = _ENGLISH if language == "en" else _TRANSLATED
    if name not in patterns:
        return rng.choice(_words_for(name, language))

    def fill(field: re.Match[str]) -> str:
        if field[5]:
            return _expand(field[5], language, rng)
        number = rng.randint(int(field[2]), int(field[3]))
        return str(number) if field[1] else _say(number, bool(field[4]), language, rng)

    pattern = rng.choice(patterns[name].split("|"))
    if pattern.startswith("{%}") != (language == "zh") and "{%}" in pattern:
        return _expand(name, language, rng)  # only Chinese says "percent" first
    return _FIELD.sub(fill, pattern.replace("} {", "}{") if language in UNSPACED else pattern)


@cache
def _words_for(english: str, language: str) -> list[str]:
    words = [word for word, meanings in vocabulary(language, True).items() if english in meanings]
    spelled = [word for word in words if word.replace(" ", "").isalpha() and word not in ("h", "min", "s")]
    return sorted(spelled or words, key=len)[-2:] or ["_"]  # the shorter ones are abbreviations


def _say(number: int, ordinal: bool, language: str, rng: Random) -> str:
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    if rng.random() < 0.6 and (rules := speller(language)):
        with suppress(RbnfError, ValueError):  # not every language has ordinals
            purpose = FormatPurpose.ORDINAL if ordinal else FormatPurpose.CARDINAL
            words = rules.format_number(number, purpose).text
            return words.replace("-", " ") if language == "en" else words
    if ordinal and language == "en":
        return f"{number}{'th' if 10 < number < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
    return str(number)
