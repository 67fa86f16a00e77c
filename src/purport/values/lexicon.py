"""Turns a language's words into tokens."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from ..languages import LanguageFile
from ..languages.phrases import written_out
from .cldr import conventions
from .figures import figure_token
from .tokens import Meanings, Token, token_of
from .vocabulary import vocabulary
from .words import key_of, without_accents, words_of

_MINUS = token_of({"minus": True})
# What a compound may be made of: "zweihundert", "Viertelstunde", "maandagavond", "полвосьмого".
_JOINABLE = {
    *("number", "ordinal", "ordinal_suffix", "plus", "fraction", "share", "unit", "shift", "coming_hour"),
    *("weekday", "near_day", "day_part"),
}
_LONGEST_COMPOUND = 100
_SPACED_THOUSANDS = re.compile(r"[1-9](?<![\d.,:/].)\d{0,2}(?:\s\d{3})+(?!\d)")


class Lexicon:
    def __init__(self, language: LanguageFile) -> None:
        self.values, self.conventions = language.values, conventions(language)
        meanings: dict[str, Meanings] = defaultdict(dict)
        for phrase, kind, meaning in dict.fromkeys(vocabulary(language)):
            meanings[key_of(phrase)][kind] = meaning
        meanings.pop("", None)
        self._entries = {key: (token_of(means),) for key, means in meanings.items()} | {"-": (_MINUS,)}
        self._index()
        for short, full in self.values.contractions.items():
            if tokens := self.tokens(full):
                self._entries |= {key_of(said): tuple(tokens) for said in written_out([short])}  # type: ignore[misc]
        for key, entry in [*self._entries.items()]:
            self._entries.setdefault(key if key.isascii() else without_accents(key), entry)
        self._index()

    def _index(self) -> None:
        phrases = [key.split(" ") for key in self._entries if " " in key]
        self._beginnings = {" ".join(words[:end]) for words in phrases for end in range(1, len(words))}
        self._inner_words = {word for words in phrases for word in words}
        self._pieces = lru_cache(4096)(self._split)

    def tokens(self, text: str) -> list[Token]:
        """Return the tokens, the longest phrase first at each word; none if any word is unknown."""
        if not self.conventions.comma_groups:
            text = _SPACED_THOUSANDS.sub(lambda found: "".join(found[0].split()), text)
        words, entries, beginnings = words_of(text), self._entries, self._beginnings
        tokens: list[Token] = []
        start, count = 0, len(words)
        while start < count:
            key = word = words[start]
            start = end = start + 1
            found: tuple[Token, ...] | None = entries.get(key)
            while key in beginnings and end < count:
                key, end = f"{key} {words[end]}", end + 1
                if key in entries:
                    found, start = entries[key], end
            if not (found := found or self._unlisted(word)):
                return []
            tokens += found
        return tokens

    def knows(self, word: str) -> bool:
        return word in self._entries or word in self._inner_words or bool(self._unlisted(word))

    def _unlisted(self, word: str) -> tuple[Token, ...]:
        if word[0].isdecimal() or word[0] in ".,":
            token = figure_token(word, self.conventions)
            return (token,) if token else ()
        return self._pieces(word) if self.values.compounds and len(word) <= _LONGEST_COMPOUND else ()

    def _split(self, word: str) -> tuple[Token, ...]:
        for end in range(len(word), 1, -1):
            piece = self._entries.get(word[:end])
            if piece and not _JOINABLE.isdisjoint(piece[-1].means):
                if end == len(word):
                    return piece
                if rest := self._pieces(word[end:]):
                    return piece + rest
        return ()


@cache
def lexicon_of(language: LanguageFile) -> Lexicon:
    return Lexicon(language)
