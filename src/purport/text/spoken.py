"""Spoken forms: what is left of a name when digits are spelled out and spacing is ignored."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..numeric.arrays import Ints, Longs
from ..numeric.kernels import kernel, leaf
from . import numbers
from .characters import DIGIT, LETTER, SYMBOL
from .hashing import find, mix
from .language import Language
from .strings import pack
from .tokens import END_LETTER, FIRST_LETTER, KIND, SPACED, WORD, Tokens, tokenize

ARTICLES = {
    "en": ("the",),
    "de": ("der", "die", "das"),
    "fr": ("le", "la", "les"),
    "nl": ("de", "het"),
    "es": ("el", "la", "los", "las"),
    "it": ("il", "lo", "la", "gli", "le"),
    "pt": ("o", "a", "os", "as"),
}
_TAIL = re.compile(
    r"(?i)\s*[(\[][^(\[]*[)\]]\s*$|\s(?:feat\.?|ft\.|featuring)\s.*"
    r"|\s[-–]\s[^-–]*\b(?:remaster(?:ed)?|remix|mix|edit|version|live|mono|stereo)\b[^-–]*$"
)
_HEAD = re.compile(r"^\([^)]*\)\s*")
_DIGITS = re.compile(r"[0-9]+(?:,[0-9]{3}\b)*")
_LONE_NUMERAL = re.compile(r"(?<=\w )[IVX](?=$|:)")
_ENGLISH_RESPELLINGS = [
    (re.compile(pattern), said)
    for pattern, said in (
        (r"(?i)^st\b\.?(?= )", "saint"),
        (r"(?i)(?<= )st\b\.?$", "street"),
        (r"(?i)(?<= )['’]?n['’]?(?= )", "and"),
        (r"(?i)in['’](?!\w)", "ing"),
        (r"(?<=[0-9])\.(?=[0-9])", " point "),
        (r"(?i)(?:#|\bno\. ?)(?=[0-9])", "number "),
        (r"\$(?=[A-Za-z])|(?<=[A-Za-z])\$", "s"),
        (r"(?<=[A-Za-z])!(?=[a-z])", "i"),
        (r" \+ ", " and "),
    )
]
_MAY_VARY = re.compile(  # a quick test that the patterns above might apply
    r"[0-9(\[$!#+]|[Nn]['’]|^[Ss][Tt]\b"
    r"| (?:[-–] |[IVX](?:$|:)|['’]?[Nn]\b|[Ss][Tt]\b|[Ff](?:[Tt]\.|[Ee][Aa][Tt]))"
)
_BASE = np.uint64(0x9E3779B97F4A7C15)
_MAX_NAME = 300  # longer names are not said in any form


class Speech(NamedTuple):
    """Tokens as they are said. Token t owns letters[starts[t]:starts[t + 1]], which may be none."""

    starts: Longs
    letters: Ints
    hashes: Longs  # by token: its letters as the digits of a number, and the base to the power of their count


@kernel
def speak(tokens: Tokens, language: Language) -> Speech:
    """Spell out numbers, numerals and short forms, and drop the symbols that are not said."""
    starts = np.zeros(len(tokens.rows) + 1, np.int64)
    letters = np.empty(0, np.int32)
    for _ in range(2):  # the first round only measures
        size = _spell_out(tokens, language, starts, letters)
        if len(letters) == 0:
            letters = np.empty(size, np.int32)
    hashes = np.empty((len(tokens.rows), 2), np.int64)
    for token in range(len(hashes)):
        number, power = np.uint64(0), np.uint64(1)
        for at in range(starts[token], starts[token + 1]):
            number, power = number * _BASE + np.uint64(letters[at]), power * _BASE
        hashes[token, 0], hashes[token, 1] = number, power
    return Speech(starts, letters, hashes)


@leaf
def _spell_out(tokens: Tokens, language: Language, starts: Longs, out: Ints) -> int:
    rows = tokens.rows
    size, said_already = 0, False
    for token in range(len(rows)):
        start, end, kind = rows[token, FIRST_LETTER], rows[token, END_LETTER], rows[token, KIND]
        reading = -1
        if kind == DIGIT and token + 1 < len(rows) and not rows[token + 1, SPACED]:
            reading = find(language.readings, rows[token, WORD] ^ rows[token + 1, WORD])
        takes_next = reading >= 0
        if not takes_next:
            reading = find(language.readings, rows[token, WORD])
        if said_already or (reading < 0 and kind == SYMBOL):
            pass
        elif reading >= 0:
            size = _read(language, reading, out, size)
        else:
            for at in range(start, end):
                digit = find(language.readings, mix(LETTER, tokens.letters[at])) if kind == DIGIT else -1
                if digit >= 0:
                    size = _read(language, digit, out, size)
                else:
                    if len(out):
                        out[size] = tokens.letters[at]
                    size += 1
        said_already = takes_next
        starts[token + 1] = size
    return size


@leaf
def _read(language: Language, reading: int, out: Ints, size: int) -> int:
    for at in range(language.reading_starts[reading], language.reading_starts[reading + 1]):
        if len(out):
            out[size] = language.reading_letters[at]
        size += 1
    return size


def spoken_words(texts: Iterable[str], language: Language) -> list[list[str]]:
    """Return each text's tokens as they are said: ["blink", "fortyseven"] for "Blink-47"."""
    tokens = tokenize(pack(texts), language.characters)
    speech = speak(tokens, language)
    letters = speech.letters.tobytes().decode("utf-32-le")
    words = [letters[start:end] for start, end in pairwise(speech.starts.tolist())]
    return [[*filter(None, words[start:end])] for start, end in pairwise(tokens.first.tolist())]


def other_wordings(name: str, code: str) -> list[str]:
    """Return other ways to say a name: without its tail or article, or with numbers read otherwise."""
    forms = [name]
    if _MAY_VARY.search(name) and len(name) <= _MAX_NAME:
        short = _HEAD.sub("", _TAIL.sub("", _TAIL.sub("", name)))
        if short and short != name:
            forms.append(short)
        said = _LONE_NUMERAL.sub(lambda found: {"I": "1", "V": "5", "X": "10"}[found[0]], forms[-1])
        for pattern, replacement in _ENGLISH_RESPELLINGS if code == "en" else ():
            said = pattern.sub(replacement, said)
        if said != forms[-1]:
            forms.append(said)
        for found in [*_DIGITS.finditer(said)][:2]:
            if len(found[0]) > 1:
                before, after = said[: found.start()], said[found.end() :]
                forms += [
                    f"{before} {way} {after}" for way in numbers.readings(found[0].replace(",", ""), code)
                ]
    article, space, _ = name.partition(" ")
    if space and article.lower() in ARTICLES.get(code, ()):
        forms += [form[len(article) + 1 :] for form in forms]
    return forms[1:]
