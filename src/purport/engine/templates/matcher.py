"""Runs the matching kernel for a request, and tells it of the values and names that it cannot find itself."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...catalog.layers import Catalogs
from ...catalog.matching import FROM, NAMED, TO
from ...languages import LanguageFile
from ...numeric.arrays import Bytes, Longs
from ...numeric.boxes import box
from ...text.language import Language
from ...text.strings import pack
from ...text.tokens import END_LETTER, FIRST_LETTER, START, STOP, Tokens, tokenize
from ..decoding.layout import SpanRow
from ..decoding.patterns import compile_patterns, pattern_matches
from .automaton import BLANK_SLOT, LIST, LOW, OVERRULED, STEP, VALUE, Automaton
from .blanks import GUESS, WILDCARD
from .kernel import MATCHED, Matcher, best_matches
from .pieces import CONTENT, TYPED, with_names
from .typed import ValueFinder

_NO_PIECES = np.zeros((0, CONTENT + 1), np.int64)


class Match(NamedTuple):
    template: int
    number: int  # of the class
    spans: list[SpanRow]
    wildcards: list[tuple[int, int]]  # their offsets
    guessed: bool  # it takes some words for a typed value without having read them


class TemplateMatcher:
    def __init__(
        self, automaton: Automaton, language: Language, file: LanguageFile, patterns: Sequence[Sequence[str]]
    ) -> None:
        self._automaton, self._language = automaton, language
        used = set(automaton.blanks[:, BLANK_SLOT].tolist())
        self._patterns = {slot: own for slot, own in compile_patterns(patterns).items() if slot in used}
        typed = automaton.nodes[automaton.nodes[:, STEP] == VALUE, LOW]
        self._values = ValueFinder(sorted({*automaton.blanks[typed, LIST].tolist()}), file)
        self._boxed: Matcher | None = None

    def match(self, text: str, catalogs: Catalogs, *, guessing: bool = False) -> list[Match]:
        """Return the matches that tie for best, in the project's order. A guess is quick, and misses none."""
        data, pieces, boxed = pack((text,)), _NO_PIECES, self._boxed
        if boxed is None or boxed.content[2] is not catalogs.base:
            boxed = self._boxed = box((self._automaton, self._language, catalogs.base))
        found = [] if guessing else [*self._values.find(text)]
        if found or self._patterns or len(catalogs.layers) > 1:
            pieces = self._pieces(text, tokenize(data, self._language.characters), catalogs, found)
        matches: list[Match] = []
        spans: list[SpanRow] = []
        wildcards: list[tuple[int, int]] = []
        guessed, answer = False, best_matches(boxed, data, pieces, guessing)
        for slot, start, end, piece, layer, row, fit, entries in answer.tolist():
            if slot == MATCHED:
                if piece == OVERRULED:
                    return []
                matches.append(Match(row, piece, spans[::-1], wildcards, guessed))
                spans, wildcards, guessed = [], [], False
                continue
            if 0 <= piece < len(found):
                start, end = found[piece][:2]  # with the point of ".5", which is in no token
            elif start < 0 or end < 0:
                start, end = self._offset(text, data, start), self._offset(text, data, end)
            if piece == WILDCARD:
                wildcards.append((start, end))
            guessed |= piece == GUESS
            if slot >= 0 and start < end:
                # Another layer may have the name too, so it is to be looked up as a shared one.
                entries *= len(catalogs.layers)
                spans.append((slot, start, end, layer, row, fit, entries, 1))
        return sorted(matches)

    def _pieces(
        self, text: str, tokens: Tokens, catalogs: Catalogs, found: list[tuple[int, int, int, int]]
    ) -> Longs:
        starts, stops, firsts = tokens.rows[:, [START, STOP, FIRST_LETTER]].T.tolist()
        firsts.append(len(tokens.letters))
        rows: list[tuple[int, ...]] = [
            (
                firsts[bisect_right(stops, start)],
                firsts[bisect_left(starts, end)],
                TYPED - kind,
                0,
                NAMED,
                -1,
                -1,
                0,
                amount,
            )
            for start, end, kind, amount in found
        ]
        if self._patterns:
            for match in pattern_matches([text], tokens, self._patterns).tolist():
                rows.append((firsts[match[FROM]], firsts[match[TO]], *match[TO + 1 :], 0))
        pieces = np.array(rows, np.int64).reshape(-1, CONTENT + 1)
        for number, layer in enumerate(catalogs.layers[1:], 1):
            pieces = with_names(
                pieces, tokens, self._language, layer.index.keys, number, self._automaton.glued
            )
        return pieces

    def _offset(self, text: str, data: Bytes, given: int) -> int:
        """Return the offset for what the kernel gave. A character may fold to several letters."""
        if given >= 0:
            return given
        characters = self._language.characters
        rows = tokenize(data, characters).rows
        token = rows[np.searchsorted(rows[:, END_LETTER], ~given)]
        points = [min(ord(letter), len(characters) - 1) for letter in text[token[START] : token[STOP]]]
        ends = token[FIRST_LETTER] + np.count_nonzero(characters[points, 1:], axis=1).cumsum()
        return int(token[START] + np.searchsorted(ends, ~given, "right"))
