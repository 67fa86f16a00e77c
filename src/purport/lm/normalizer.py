"""Turns written tokens, with case and punctuation, into the words that a model knows."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import filterfalse
from operator import ne
from typing import Literal

from msgspec import Struct

_STOPS = '.,!?;:"()。、，！？'
_HAN = "\u3040-\u30ff\u3400-\u9fff"  # with the kana
_HAN_RUN = re.compile(f"[{_HAN}]+")
_TAG = re.compile(r"</?\w+>|\[[^\W\d]+\]")  # <unk>, [noise]
_TAG_OR_UNSPACED = re.compile(f"([{_HAN}。、，！？]{{2,}})|{_TAG.pattern}")
_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»)\]]*$")
_ABBREVIATION = re.compile(r"\W*(?:(?:[^\W\d]\.)+|[A-Z][b-df-hj-np-tv-xz]{1,3}\.)")  # J., U.S., Mr.
_PRINTED = re.compile(r"[^\s\0-\x1f]+")
_APOSTROPHES = {ord("’"): "'", ord("ʼ"): "'", 0xAD: None, 0xFEFF: None}


class Normalizer(Struct, frozen=True):
    """How a model's words are written. A token that is already written that way passes unchanged."""

    case: Literal["lower", "upper", "keep"] = "lower"
    marks: str = ""  # the punctuation that words may hold anywhere
    characters: bool = False  # Chinese and Japanese text is cut into characters

    def words(self, token: str) -> list[str]:
        if self.case == "keep" or _TAG.fullmatch(token):
            return verbatim(token)
        token = self._cased(token)
        if token.isascii() and token.isalnum():
            return [token]
        token = unicodedata.normalize("NFC", token if "’" in self.marks else token.translate(_APOSTROPHES))
        return _word_pattern(self.marks, self.characters).findall(token)

    def leaves(self, character: str) -> bool:
        """Say whether `words` is sure to leave a token of such characters as it is."""
        if not "!" <= character <= "~" or character == "<":
            return False
        return self.case == "keep" or (
            character == self._cased(character) and (character.isalnum() or character in self.marks)
        )

    def ends_sentence(self, token: str) -> bool:
        """Say whether the token ends in a full stop, or the like, that `words` drops."""
        if self.case == "keep" or not (stop := _SENTENCE_END.search(token[-8:])):
            return False
        return stop[0][0] not in self.marks and not _ABBREVIATION.fullmatch(token)

    def _cased(self, token: str) -> str:
        return token.lower() if self.case == "lower" else token.upper()


def verbatim(token: str) -> list[str]:
    """Compose a token's accents, and cut it at unusual spaces and control characters."""
    return _PRINTED.findall(unicodedata.normalize("NFC", token))


def is_verbatim(text: str) -> bool:
    """Say whether `verbatim` is sure to leave every token of a text as it is."""
    return text.isprintable() and unicodedata.is_normalized("NFC", text)


def characters_apart(text: str) -> str:
    """Space out runs of Chinese or Japanese characters and their stops, except in tags."""
    composed = unicodedata.normalize("NFC", text)
    return _TAG_OR_UNSPACED.sub(lambda run: f" {' '.join(run[1])} " if run[1] else run[0], composed)


def raw_normalizer(counts: Mapping[str, int]) -> Normalizer | None:
    """Return what makes tokens with these counts look like a recognizer's, or None if someone has."""
    total, stopped = sum(counts.values()), [*filterfalse(str.isalnum, counts)]
    apart = sum(counts[token] for token in stopped if token in _STOPS)
    attached = sum(counts[token] for token in stopped if token[-1] in _STOPS) - apart
    capitalized = sum(
        counts[token]
        for token in filterfalse(str.islower, counts)
        if token[-1] not in _STOPS and not token.isupper() and token.lower() != token
    )
    if apart > max(attached, total / 100):  # the punctuation has been split off
        return None
    characters = _is_unsegmented(counts)
    written = characters or attached > total / 50 or capitalized > total / 1000
    return Normalizer(characters=characters) if written else None


def normalizer_of(words: list[str]) -> Normalizer:
    """Return the normalizer that writes text the way these words are written."""
    plain = [word for word in words if word.isalnum() or not _TAG.fullmatch(word)]
    lower, upper = (sum(map(ne, plain, map(recase, plain))) for recase in (str.upper, str.lower))
    if min(lower, upper) > len(plain) / 100:
        return Normalizer("keep")
    marks = {mark for mark in set("".join(plain)) if not mark.isalnum() and not mark.isspace()}
    marks -= set(_STOPS).difference(plain)  # "u.s." is no reason to keep the stop of "fell."
    characters = max(map(len, _HAN_RUN.findall(" ".join(plain))), default=0) == 1
    return Normalizer("upper" if upper > lower else "lower", "".join(sorted(marks)), characters)


def _is_unsegmented(counts: Mapping[str, int]) -> bool:
    """Say whether runs of Chinese or Japanese characters are on average too long to be words."""
    excess = 0
    for token in filterfalse(str.isascii, counts):
        runs = _HAN_RUN.findall(token)
        excess += (sum(map(len, runs)) - 3 * len(runs)) * counts[token]
    return excess > 0


@cache
def _word_pattern(marks: str, characters: bool) -> re.Pattern[str]:
    accents = "".join(chr(code) for code in range(0x300, 0x3100) if unicodedata.category(chr(code))[0] == "M")
    letter = rf"(?:[^\W_{_HAN if characters else ''}]|[{accents}\u200c\u200d{re.escape(marks)}])"
    word = rf"{letter}+(?:(?:'|(?<=\d)[.,:](?=\d)){letter}+)*"
    return re.compile(f"[{_HAN}]|{word}" if characters else word)
