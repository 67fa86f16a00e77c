"""Other ways to say a written name, by the `[names]` table of its language."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ..languages import LanguageFile, Names
from . import numbers

_HEAD = re.compile(r"^\([^)]*\)\s*")
_DIGITS = re.compile(r"[0-9]+(?:,[0-9]{3}\b)*")
_LONE_NUMERAL = re.compile(r"(?<=\w )[IVX](?=$|:)")
_MAX_NAME = 300  # longer names are not said in any form
_AT_ONCE = 4096


class _Patterns(NamedTuple):
    tail: re.Pattern[str]
    respellings: list[tuple[re.Pattern[str], str]]
    may_vary: re.Pattern[str]  # a quick test that the others might apply
    in_lines: list[re.Pattern[str]]  # a looser test, with a name on each line


def other_wordings(name: str, language: LanguageFile) -> list[str]:
    """Return other ways to say a name: without its tail or article, or with numbers read otherwise."""
    forms, (tail, respellings, may_vary, _) = [name], _patterns(language)
    if may_vary.search(name) and len(name) <= _MAX_NAME:
        short = _HEAD.sub("", tail.sub("", tail.sub("", name)))
        if short and short != name:
            forms.append(short)
        said = _LONE_NUMERAL.sub(lambda found: {"I": "1", "V": "5", "X": "10"}[found[0]], forms[-1])
        for pattern, replacement in respellings:
            said = pattern.sub(replacement, said)
        if said != forms[-1]:
            forms.append(said)
        for found in [*_DIGITS.finditer(said)][:2]:
            if len(found[0]) > 1:
                before, after = said[: found.start()], said[found.end() :]
                ways = numbers.readings(found[0].replace(",", ""), language)
                forms += [f"{before} {way} {after}" for way in ways]
    article, space, _ = name.partition(" ")
    if space and article.lower() in language.names.articles:
        forms += [form[len(article) + 1 :] for form in forms]
    return forms[1:]


def with_other_wordings(names: Sequence[str], language: LanguageFile) -> Iterator[tuple[int, list[str]]]:
    """Yield the place and the other wordings of each name that has any. Most have none, and cost little."""
    for start in range(0, len(names), _AT_ONCE):
        some = [*names[start : start + _AT_ONCE]]
        text, ends = "\n".join(["", *some]), [*accumulate(len(name) + 1 for name in some)]
        hits = (found for pattern in _patterns(language).in_lines for found in pattern.finditer(text))
        for at in sorted({bisect(ends, found.start()) for found in hits}):
            if wordings := other_wordings(some[at], language):
                yield start + at, wordings


@cache
def _patterns(language: LanguageFile) -> _Patterns:
    names = language.names
    tail = (
        rf"(?i)\s*[(\[][^(\[]*[)\]]\s*$|\s{_any(names.credits)}\s.*"
        rf"|\s[-–]\s[^-–]*\b{_any(names.editions)}\b[^-–]*$"
    )
    signs = re.escape(
        "".join(sign[0] for sign in (*names.letter_signs, *names.inner_signs, *names.lone_signs))
    )
    later_words = _any([*names.inner_words, *names.last_words, *names.credits])
    later = rf"(?:[-–] |[IVX](?:$|:)|['’]?{later_words}(?!\w))"
    may_vary = (
        rf"[0-9(\[{signs}]|{_any(ending[-2:] for ending in names.clipped_endings)}"
        rf"|^{_any(names.first_words)}\b| {later}"
    )
    # Each begins with a set of characters, to which `re` skips ten times as fast as it tries alternatives.
    last = "".join(ending[-1] for ending in names.clipped_endings).replace("'", "'’")
    in_lines = [
        re.compile(rf"[0-9(\[{signs}{re.escape(last.lower() + last.upper())}]"),
        re.compile(rf"\n(?={_any(names.first_words)}\b|{_any(names.articles)} )"),
        re.compile(rf" (?={later})", re.MULTILINE),
    ]
    respellings = [(re.compile(written), said.replace("\\", r"\\")) for written, said in _respellings(names)]
    return _Patterns(re.compile(tail), respellings, re.compile(may_vary), in_lines)


def _respellings(names: Names) -> Iterator[tuple[str, str]]:
    for table, place, gap in (
        (names.first_words, r"^{0}\b\.?(?= )", ""),
        (names.last_words, r"(?<= ){0}\b\.?$", ""),
        (names.inner_words, r"(?<= )['’]?{0}['’]?(?= )", ""),
        (names.clipped_endings, r"{0}(?!\w)", ""),
        ({".": f" {names.point}"} if names.point else {}, r"(?<=[0-9]){0}(?=[0-9])", " "),
        (names.before_digits, r"(?:\b|(?=\W)){0}(?:(?<=\.) )?(?=[0-9])", " "),
        (names.letter_signs, r"{0}(?=[A-Za-z])|(?<=[A-Za-z]){0}", ""),
        (names.inner_signs, r"(?<=[A-Za-z]){0}(?=[a-z])", ""),
        ({sign: f" {said}" for sign, said in names.lone_signs.items()}, " {0} ", " "),
    ):
        yield from ((place.format(_any([written])), said + gap) for written, said in table.items())


def _any(texts: Iterable[str]) -> str:
    """Return a pattern for these texts, in any case and with either apostrophe."""
    choices = "|".join(re.escape(text).replace("'", "['’]") for text in texts)
    return f"(?i:{choices})" if choices else "(?!)"
