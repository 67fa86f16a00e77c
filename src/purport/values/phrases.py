"""Makes up the words of a typed value, to fill templates and to vary training examples."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cache
from random import Random

from ..languages import SAMPLE_FIELD, LanguageFile, base_code, language_file
from ..languages.phrases import written_out
from ..text.numbers import suffixed_ordinal
from . import cldr
from .resolving import check_type, resolve
from .vocabulary import vocabulary
from .words import UNSPACED

# What any language can say, with whichever of these words it has. The first of each needs none.
_PLAIN = {
    "number": ["{#0-100}", "{1-10}", "{0-100}"],
    "ordinal": ["{#1-31}", "{1-12th}", "{1-31th}"],
    "percentage": ["{#0-100}%", "{0-100} {percent}"],
    "temperature": ["{#15-30}°", "{15-30} {degrees}", "{15-30}"],
    "duration": ["{#2-59} min", "{2-59} {minutes}", "{2-59} {seconds}", "{2-12} {hours}", "{2-9} {days}"],
    "date": ["{#2020-2035}-{#10-12}-{#10-28}", "{near_day}", "{weekday}", "{#1-28} {month}"],
    "time": ["{#0-23}:{#10-59}", "{1-23} {oclock}"],
    "datetime": ["{date}", "{time}", "{date} {at} {time}", "{ahead} {duration}", "{duration} {later}"],
}
_ANY_DAYS = [datetime(year, 1, 1) for year in range(2024, 2031)]  # so that a date meets each weekday
_TRIES, _DEEPEST = 100, 8
_UNSAYABLE = "_"
_SPELLED = 0.6


def sample_phrase(type: str, language: LanguageFile, rng: Random) -> str:
    """Return words that `resolve` reads as a value of this type.

    A weekday with a date, as in "Friday, May 2nd", has a value only in some years.
    """
    check_type(type)
    for _ in range(_TRIES):
        phrase = _expand(type, language, rng, 0)
        if any(resolve(type, phrase, language, now) is not None for now in _ANY_DAYS):
            return phrase
    figures = _PLAIN["date" if type == "datetime" else type][0]
    return SAMPLE_FIELD.sub(lambda field: _say(field, language, rng), figures)


def _expand(name: str, language: LanguageFile, rng: Random, depth: int) -> str:
    def fill(field: re.Match[str]) -> str:
        return _say(field, language, rng) if field[2] else _expand(field[6], language, rng, depth + 1)

    choices = _samples(language).get(name)
    if not choices or depth > _DEEPEST:
        return _UNSAYABLE
    return SAMPLE_FIELD.sub(fill, rng.choice(rng.choice(choices)))


@cache
def _samples(language: LanguageFile) -> dict[str, list[list[str]]]:
    """Return each name's samples, each in all its spellings."""
    samples = defaultdict(list)
    for phrase, kind, meaning in vocabulary(language):
        if phrase.strip() and kind not in ("number", "ordinal", "month", "weekday"):
            samples[f"{meaning}s" if kind == "unit" else kind].append([phrase.strip()])
    for phrase, kind, _ in cldr.calendar_names(language.code, ("wide",), ("format",)):
        samples[kind].append([phrase.lower()])
    shipped = language_file(base_code(language.code)).values.samples
    for name in _PLAIN.keys() - shipped.keys():
        samples[name] = [[sample] for sample in _PLAIN[name]]
    for name, own in language.values.samples.items():
        samples[name] = ([] if name in shipped else samples[name]) + [
            written_out([sample]) or [_UNSAYABLE] for sample in own
        ]
    return dict(samples)


def _say(field: re.Match[str], language: LanguageFile, rng: Random) -> str:
    """Return a number of the field's range, in digits or in a form that has the field's ending."""
    amount, kind = rng.randint(int(field[2]), int(field[3])), "ordinal" if field[4] else "number"
    if not field[1] and rng.random() < _SPELLED:
        forms = cldr.inflections(amount, kind, base_code(language.code))
        forms = forms or written_out(language.values.ordinals.get(amount, []) if field[4] else [])
        if forms := [form for form in forms if form.endswith(field[5] or "")]:
            form = rng.choice(forms) if field[4] and not field[5] and rng.random() < 0.5 else forms[0]
            return form if UNSPACED.match(form) or rng.random() < 0.3 else form.replace("-", " ")
    return suffixed_ordinal(amount, language) if field[4] else str(amount)
