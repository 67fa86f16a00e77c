"""Other ways to say a written name, by the `[names]` table of its language."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ..languages import LanguageFile, Names
from . import numbers

_HEAD = re.compile(r"^\([^)]*\)\s*")
_DIGITS = re.compile(r"[0-9]+(?:,[0-9]{3}\b)*")
_LONE_NUMERAL = re.compile(r"(?<=\w )[IVX](?=$|:)")
_MAX_NAME = 300  # longer names are not said in any form


class _Patterns(NamedTuple):
    tail: re.Pattern[str]
    respellings: list[tuple[re.Pattern[str], str]]
    may_vary: re.Pattern[str]  # a quick test that the others might apply


def other_wordings(name: str, language: LanguageFile) -> list[str]:
    """Return other ways to say a name: without its tail or article, or with numbers read otherwise."""
    forms, (tail, respellings, may_vary) = [name], _patterns(language)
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
    may_vary = (
        rf"[0-9(\[{signs}]|{_any(ending[-2:] for ending in names.clipped_endings)}"
        rf"|^{_any(names.first_words)}\b| (?:[-–] |[IVX](?:$|:)|['’]?{later_words}(?!\w))"
    )
    respellings = [(re.compile(written), said.replace("\\", r"\\")) for written, said in _respellings(names)]
    return _Patterns(re.compile(tail), respellings, re.compile(may_vary))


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
