"""Finds the whole of a value around the words that a tagger marked."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import lru_cache
from itertools import product

from ..languages import LanguageFile
from .leanings import Leaning
from .lexicon import Lexicon, lexicon_of
from .resolving import LONGEST, Value, check_type, resolve
from .words import WORD, words_of

Span = tuple[int, int]

_REACH = 16  # words on each side
_LONGEST_LEAD = 4
_REMEMBERED = 4096  # words or phrases; those of values are few, and come again
_LEADING = {"on", "of", "at", "about", "before_amount", "ahead", "plus", "the", "more"}
_TRAILING = {"about", "of", "counter", "more", "after_ordinal"}
_TELLING = {"number", "ordinal", "fraction", "unit", "near_day", "weekday", "month", "day_part", "vague"}
_MEASURES = {"unit", "percent", "degrees", "oclock", "month", "half"}
# Whether a weekday fits a date depends on the year. From these, the next such date falls on every weekday.
_PRESENTS = [datetime(year, 1, 1, tzinfo=UTC) for year in range(2021, 2032)]
_AHEAD = Leaning(direction="future")


@lru_cache(_REMEMBERED)
def is_value_word(word: str, language: LanguageFile) -> bool:
    """Tell whether the word can be part of some value, as "twenty", "minutes" and "of" can."""
    words = ["-"] if word in ("-", "–", "−") else words_of(word)  # alone, a dash is dropped as punctuation
    return bool(words) and all(map(lexicon_of(language).knows, words))


def widest(
    type: str, text: str, start: int, end: int, language: LanguageFile, low: int = 0, high: int | None = None
) -> Span:
    """Return the longest stretch of text[low:high] that overlaps the span and reads as one value.

    It leaves out no word of the span that tells something, so "5 to 10 minutes" is not cut down to a value.
    Where there is no such stretch, the span comes back as it was.
    """
    check_type(type)
    lexicon, high = lexicon_of(language), len(text) if high is None else high
    spans = [
        found.span() for found in WORD.finditer(text, max(low, start - LONGEST), min(high, end + LONGEST))
    ]
    marked = [at for at, (first, last) in enumerate(spans) if first < end and last > start]
    if not marked or len(marked) > 2 * _REACH:
        return start, end

    def words(first: int, last: int) -> str:
        return text[spans[first][0] : spans[last][1]]

    def reach(at: int, way: int) -> int:
        for _ in range(_REACH):
            if not (0 <= at + way < len(spans) and is_value_word(words(at + way, at + way), language)):
                break
            at += way
        return at

    telling = [at for at in marked if _kinds(words(at, at), lexicon) & _TELLING]
    firsts = range(reach(marked[0], -1), (telling[0] if telling else marked[-1]) + 1)
    lasts = range(telling[-1] if telling else marked[0], reach(marked[-1], 1) + 1)
    for first, last in sorted(product(firsts, lasts), key=lambda pair: pair[0] - pair[1]):
        if first > last or (value := _value(type, words(first, last), language)) is None:
            continue
        is_stolen = marked[-1] < last < len(spans) - 1 and "number" in _kinds(words(last, last), lexicon)
        if is_stolen and _kinds(words(last + 1, last + 1), lexicon) & _MEASURES:
            continue  # the number belongs to what follows: "at seven 20 percent"
        first, last = _trimmed(type, words, (first, last), (marked[0], marked[-1]), value, language)
        return spans[first][0], spans[last][1]
    return start, end


def _trimmed(
    type: str,
    words: Callable[[int, int], str],
    found: Span,
    marked: Span,
    value: Value,
    language: LanguageFile,
) -> Span:
    """Drop the words at either end that change nothing, except an article that was marked."""
    (first, last), lexicon = found, lexicon_of(language)
    for inner in range(min(last, first + _LONGEST_LEAD, marked[1]), first, -1):
        dropped = [token.means.keys() & _LEADING for token in lexicon.tokens(words(first, inner - 1))]
        may_go = dropped and all(dropped) and not (inner > marked[0] and dropped[-1] == {"the"})
        if may_go and _value(type, words(inner, last), language) == value:
            first = inner
            break
    while last > max(first, marked[1]) and _kinds(words(last, last), lexicon) & _TRAILING:
        if _value(type, words(first, last - 1), language) != value:
            break
        last -= 1
    return first, last


@lru_cache(_REMEMBERED)
def _kinds(word: str, lexicon: Lexicon) -> frozenset[str]:
    return frozenset(kind for token in lexicon.tokens(word) for kind in token.means)


@lru_cache(_REMEMBERED)
def _value(type: str, text: str, language: LanguageFile) -> Value | None:
    value = resolve(type, text, language, _PRESENTS[0], _AHEAD)
    if value is None and type in ("date", "time", "datetime"):
        kinds = _kinds(text, lexicon_of(language))
        if "weekday" in kinds and kinds & {"month", "month_mark", "date", "holiday"}:
            values = (resolve(type, text, language, now, _AHEAD) for now in _PRESENTS[1:])
            return next(filter(None, values), None)
    return value
