"""Settles a project's language, and checks the user's file for it.

Under a wrong language, negations and numbers would pass unnoticed.
"""

import logging
import re
import tomllib
from collections.abc import Iterable, Iterator
from math import prod
from pathlib import Path
from string import Formatter
from typing import Any, NamedTuple, get_args, get_origin

from msgspec import Struct, ValidationError, convert, structs

from ...errors import DataError, suggest
from ...languages import LanguageFile, base_code, language_file
from ...text.language import common_words
from ..files import read_text, tidy

MAX_FORMS = 10_000  # of one phrase
MAX_SIDES = 48

_PHRASE_TABLES = ("words", "cues", "roles", "opposites", "values")
_CHOICE = re.compile(r"\(([^()]*)\)")
_KEY = r"""(?m)(?:^|[\[.{,])[ \t]*["']?(%s)["']?[ \t]*(?:[.=]|\][ \t]*(?:#|$))"""
_SHAPES = {str: "text in quotes", list[str]: 'a list of texts, such as ["one", "two"]'}
_WORD = re.compile(r"[ぁ-ヿ一-鿿]|[^\W\d_ぁ-ヿ一-鿿]+")  # in Chinese and Japanese, a character
_UNLISTED = 2.0  # the Zipf frequency of a word that a language's list lacks
_PLAINLY_ENGLISH = 4.2  # the mean Zipf frequency from which no other language is tried
_LEAD = 1.0  # by how much another must beat English


def is_file_name(language: str | None) -> bool:
    return (language or "").strip().lower().endswith(".toml")


def code_of(language: str, origin: str) -> str:
    """Return the code that is given, or that a language file is named for."""
    if not is_file_name(language):
        return checked_code(language, origin)
    return checked_code(Path(language).stem, f"{language}: a language file is named for its language")


def checked_code(given: str, origin: str) -> str:
    """Return the code as the libraries know it: "en" for "ENG", "nb" for "no"."""
    from langcodes import standardize_tag, tag_is_valid

    code = given.strip().lower()
    if not tag_is_valid(code):
        raise DataError(f"{origin}: {given!r} is no language code. Write one such as en, de or pt-BR.")
    base = base_code(code)
    usual = base if len(base) == 2 else base_code(standardize_tag(base, macro=True))
    return {"no": "nb"}.get(usual, usual) + code[len(base) :]


def guess_code(texts: Iterable[str]) -> str | None:
    """Return the language in which the words are commonest, unless that may be English."""
    from wordfreq import available_languages

    words = _WORD.findall(" ".join(texts).casefold())

    def commonness(code: str) -> float:
        # Past the cache, which would keep every language's list.
        zipfs = dict(zip(*(common_words if code == "en" else common_words.__wrapped__)(code), strict=True))
        return float(sum(zipfs.get(word, _UNLISTED) for word in words) / len(words))

    if not words or (english := commonness("en")) >= _PLAINLY_ENGLISH:
        return None
    best, code = max((commonness(code), code) for code in available_languages("small"))
    if best < english + _LEAD:
        return None
    logging.getLogger(__name__).warning("The examples seem to be in %r. If not, pass --language.", code)
    return code


class _Fault(NamedTuple):
    keys: tuple[str, ...]  # from the table down
    message: str
    phrase: str = ""


def read_language_file(path: Path) -> str:
    """Return the text of the user's language file, which `language_file` is then sure to take."""
    text = tidy(read_text(path))
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        raise DataError(
            f"{path}:{line[1] if line else len(text.rstrip().splitlines())}: this is not valid TOML "
            f"({str(error).partition(' (at ')[0]}). Put straight double quotes around each text."
        ) from error
    if fault := next(_faults(tables, code_of(str(path), str(path)), text), None):
        raise DataError(f"{path}:{_line_of(fault, text)}: {fault.message}")
    return text


def _faults(tables: dict[str, Any], code: str, text: str) -> Iterator[_Fault]:
    """Each stage takes for granted that the earlier ones found nothing."""
    yield from _misshapen(tables, LanguageFile, ())
    for name in _PHRASE_TABLES:
        for keys, phrase in _phrases(tables.get(name, {}), (name,)):
            if problem := _phrase_problem(phrase):
                yield _Fault(keys, f"the phrase {phrase[:80]!r} {problem}", phrase)
    for key, message in tables.get("messages", {}).items():
        if problem := _message_problem(message, getattr(language_file("en").messages, key)):
            yield _Fault(("messages", key), f"the message {key!r} {problem}")
    try:
        opposites = language_file(code, text).opposites
    except ValidationError as error:  # a key of the wrong kind, or a sample that names no other
        message, _, place = str(error).partition(" - at ")
        keys = tuple(re.findall(r"\.(\w+)", place))
        yield _Fault(keys, f"{'.'.join(keys)} is wrong: {message}.")
        return
    own = tables.get("opposites", {})
    for name in own:
        if len(opposites[name]) < 2:
            yield _Fault(("opposites", name), f"opposites.{name} needs two sides or more. Add its opposite.")
    if (sides := sum(map(len, opposites.values()))) > MAX_SIDES:
        yield _Fault(
            ("opposites", *list(own)[-1:]),
            f"with those that Purport has, the opposites have {sides} sides. Keep to {MAX_SIDES}.",
        )


def _misshapen(value: Any, shape: Any, keys: tuple[str, ...]) -> Iterator[_Fault]:
    is_record = isinstance(shape, type) and issubclass(shape, Struct)
    if not is_record and get_origin(shape) is not dict:
        try:
            convert(value, shape)
        except ValidationError as error:
            advice = f"must be {_SHAPES[shape]}" if shape in _SHAPES else f"is wrong: {error}"
            yield _Fault(keys, f"{'.'.join(keys)} {advice}.")
    elif not isinstance(value, dict):
        yield _Fault(keys, f"this must be a table. Write [{'.'.join(keys)}], with its keys below it.")
    else:
        known = (
            {field.encode_name: field.type for field in structs.fields(shape) if keys or field.name != "code"}
            if is_record
            else dict.fromkeys(value, get_args(shape)[1])
        )
        for key, child in value.items():
            if key in known:
                yield from _misshapen(child, known[key], (*keys, key))
            else:
                yield _Fault((*keys, key), f"unknown key {key!r}. {suggest(key, known)}")


def _phrases(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _phrases(child, (*keys, key))
    elif isinstance(value, list) and keys[-1] != "unordered_regions":
        yield from ((keys, phrase) for phrase in value)


def _phrase_problem(phrase: str) -> str | None:
    outside = _CHOICE.sub("", phrase)
    if "(" in outside or ")" in outside:
        return "has unbalanced or nested brackets. Close each before the next opens."
    if "|" in outside or "[" in phrase or "]" in phrase:
        return "has a choice outside round brackets. Write (a|b), or (a|) for what may be left out."
    if not phrase.strip():
        return "is empty. Delete it."
    if prod(choice.count("|") + 1 for choice in _CHOICE.findall(phrase)) > MAX_FORMS:
        return f"expands to over {MAX_FORMS:,} forms. Give it fewer choices."
    return None


def _message_problem(message: str, english: str) -> str | None:
    def fields(text: str) -> set[str]:
        return {
            "{" + name + (f"!{how}" if how else "") + (f":{spec}" if spec else "") + "}"
            for _, name, spec, how in Formatter().parse(text)
            if name is not None
        }

    if not message:
        return "is empty. Fill it in, or delete it."
    allowed = fields(english)
    try:
        unknown = sorted(fields(message) - allowed)
    except ValueError:
        return "has unbalanced braces. Close each field, and double a brace that is meant as text."
    return f"has the unknown field {unknown[0]}. {suggest(unknown[0], allowed)}" if unknown else None


def _line_of(fault: _Fault, text: str) -> int:
    """The parser keeps no positions, so look for each key in turn, and then for the phrase."""
    text, at = re.sub(r"(?m)^[ \t]*#.*", "", text), 0
    keys = [_KEY % re.escape(key) for key in fault.keys]
    for pattern in (*keys, *([f"""["']({re.escape(fault.phrase)})["']"""] if fault.phrase else ())):
        if found := re.compile(pattern).search(text, at):
            at = found.end(1)
    return text.count("\n", 0, at) + 1
