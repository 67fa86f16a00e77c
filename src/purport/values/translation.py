"""Rewrites another language, word for word, as the English with digits that the grammar reads.

Numbers come from text2num and from the Unicode spell-out rules; units, months and days from
dateparser's vocabulary. One unknown word, and there is no translation.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, product
from typing import TYPE_CHECKING

from text_to_num import text2num

from .days import MONTHS, WEEKDAYS
from .locales import UNSPACED, Locale

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_COMPOSED = ("da", "de", "es", "fr", "it", "nl", "pt")  # text2num reads numbers of any size
_UNITS = ("second", "minute", "hour", "day", "week", "month", "year")
_PERIODS = {
    offset.format(unit): f"{step} {unit}"
    for offset, step in (("0 {} ago", "this"), ("1 {} ago", "last"), ("in 1 {}", "next"))
    for unit in ("week", "month", "year")
}
_SYMBOLS = {"%": "%", "°": "°", "°c": "°", "°f": "°", "celsius": "c", "fahrenheit": "f"}
_SYMBOLS |= {"h": "hour", "min": "minute", "s": "second", ",": ""}
# What the libraries leave out or get wrong: each English word, then its translations.
_EXTRA = {
    "da": "% procent;° grader grad;minus minus;point komma;at klokken",
    "de": "% prozent;° grad;minus minus;point komma;oclock uhr;on am;at um;the der die das den dem;"
    "this diesen dieser;next nächsten;morning morgens früh;afternoon nachmittags;evening abends abend;"
    "half halbe halben;1.5 anderthalb eineinhalb",
    "es": "% por_ciento;° grados grado;minus menos;point coma;at a_las a_la;the el",
    "fr": "% pour_cent pourcent;° degrés degré;minus moins;point virgule;"
    "oclock heures heure h;hour heures heure h;at à;noon midi;midnight minuit",
    "it": "% per_cento percento;° gradi grado;minus meno;point virgola;at alle;the il",
    "ja": "% パーセント;° 度;minus マイナス;oclock 時;th 日;day 日;at の;later 後",
    "ko": "% 퍼센트;° 도;oclock 시;th 일;day 일",
    "nl": "% procent;° graden graad;minus min;minute min;point komma;oclock uur;hour uur;at om",
    "pt": "% por_cento;° graus grau;minus menos;point vírgula;at às",
    "ru": "% процентов процента процент;° градусов градуса градус;minus минус;"
    "oclock часов часа;hour часов часа;at в",
    "zh": "% 百分之;° 度 摄氏度;minus 零下 负;oclock 点 点钟;th 日 号;hour 个小时;"
    "night 晚上;morning 早上;later 后;oclock_30 点半",
}
_FIGURES = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?/\d\d?|\d\d?:\d\d(?::\d\d)?")
_ORDINAL_FIGURE = re.compile(r"第(\d+)|(\d+)(?:\.|°|e|er|re|ème|eme|de|ste|a|-?й|-?я|-?е|番目|번째)")
# By whether decimals follow a point: a number in groups of three digits, or else a plain one.
_NUMERALS = {
    True: re.compile(r"(-?\d{1,3}(?:[, ]\d{3})+)(?:\.(\d+))?|(-?\d+)(?:\.(\d+))?"),
    False: re.compile(r"(-?\d{1,3}(?:[. ]\d{3})+)(?:,(\d+))?|(-?\d+)(?:[.,](\d+))?"),
}
_WORD_END = re.compile(r"(?<=\d)(?=[^\d.,:/-])|(?<=[^\W\d])(?=\d)|(?= )|(?=, )|$")
_AFTER = {
    r"^% (.+)": r"\1 %",  # Chinese and Turkish put the sign first
    r"(\d) th\b": r"\1th",
    r"(\d) point (\d+)": r"\1.\2",
    r"(oclock \d\d?) minute": r"\1",
    r"oclock (\d)\b": r"oclock 0\1",
}
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _AFTER.items()]
_MOST_READINGS = 32


def translations(text: str, locale: Locale, type: str) -> list[str]:
    """Return each way to put `text` into English: a word may have several meanings."""
    choices, start = [], 0
    while start < len(text):
        for end in _ends(text, start, locale.language):
            if meanings := _meanings(text[start:end], locale, type):
                choices.append(meanings)
                start = end + (text[end : end + 1] == " ")
                break
        else:
            return []
    readings = [" ".join(filter(None, words)) for words in islice(product(*choices), _MOST_READINGS + 1)]
    for pattern, replacement in _REWRITES:
        readings = [pattern.sub(replacement, reading) for reading in readings]
    return readings if len(readings) <= _MOST_READINGS else []


@cache
def speller(language: str) -> "RbnfEngine | None":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None


@cache
def vocabulary(language: str, calendar: bool) -> dict[str, set[str]]:
    """Return the English for each word that is not a number."""
    words: dict[str, set[str]] = defaultdict(set)
    for english, word in _calendar_words(language) if calendar else ():
        words[word.lower()].add(english)
    extra: dict[str, set[str]] = defaultdict(set)
    for english, *others in map(str.split, filter(None, _EXTRA.get(language, "").split(";"))):
        for word in others:
            extra[word.replace("_", " ")].add(english.replace("_", " "))
    return {word: {english} for word, english in _SYMBOLS.items()} | words | extra


def _calendar_words(language: str) -> Iterator[tuple[str, str]]:
    from dateparser.data import language_order
    from dateparser.languages.loader import default_loader

    info = default_loader.get_locale(language).info if language in language_order else {}
    for english in (*MONTHS, *WEEKDAYS, *_UNITS, "am", "pm", "in", "ago"):
        yield from ((english, word) for word in info.get(english, ()))
    for offset, words in info.get("relative-type", {}).items():
        if "day" in offset:
            yield from ((offset, word) for word in words)
        elif offset == "0 second ago":
            yield from (("now", word) for word in words)
        elif offset in _PERIODS:
            yield from ((_PERIODS[offset], word) for word in words)
    yield from (("", word) for word in info.get("skip", ()) if word[0].isalpha())


@cache
def _spelled_numbers(language: str) -> dict[str, str]:
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    numbers: dict[str, str] = {}
    if rules := speller(language):
        for purpose, most, suffix in ((FormatPurpose.ORDINAL, 100, "th"), (FormatPurpose.CARDINAL, 1000, "")):
            for number in range(most + 1):
                with suppress(RbnfError, ValueError):  # not every language has ordinals
                    for words in rules.format_number(number, purpose).text_by_ruleset.values():
                        numbers[words.lower().replace("-", " ")] = f"{number}{suffix}"
    return numbers


def _ends(text: str, start: int, language: str) -> list[int]:
    """Return where a word that begins at `start` may end, the longest first."""
    if language in UNSPACED:
        return [
            end
            for end in range(len(text), start, -1)
            if not text[end - 1 : end + 1].isdecimal() or end == len(text)
        ]
    ends = {found.start() for found in _WORD_END.finditer(text, start + 1)}
    return sorted(ends | {start + 1} if text[start] in "%," else ends, reverse=True)


def _meanings(word: str, locale: Locale, type: str) -> set[str]:
    if _FIGURES.fullmatch(word):
        return {word}
    if type in ("ordinal", "date", "datetime") and (found := _ORDINAL_FIGURE.fullmatch(word)):
        return {f"{found[1] or found[2]}th"}
    if found := _NUMERALS[locale.decimal_point].fullmatch(word):
        return {".".join(re.sub("[,. ]", "", part) for part in found.groups() if part)}
    language, calendar = locale.language, type in ("duration", "date", "time", "datetime")
    meanings = set(vocabulary(language, calendar).get(word, ()))
    if number := _spelled_numbers(language).get(word.replace("-", " ")):
        meanings.add(number)
    elif language in _COMPOSED and not meanings:
        with suppress(ValueError):
            meanings.add(str(text2num(word, language)))
    return meanings
