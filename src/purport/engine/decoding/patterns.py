"""Shows the models where a slot's regular expressions match, as if they were catalog entries."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...catalog.matching import ENTRIES, NAMED
from ...numeric.arrays import Ints
from ...text.tokens import START, STOP, Tokens


def compile_patterns(by_slot: Sequence[Sequence[str]]) -> dict[int, list[re.Pattern[str]]]:
    return {
        slot: [re.compile(text, re.IGNORECASE) for text in texts]
        for slot, texts in enumerate(by_slot)
        if texts
    }


def pattern_matches(
    texts: Sequence[str], tokens: Tokens, patterns: Mapping[int, list[re.Pattern[str]]]
) -> Ints:
    """Return the matches that begin and end with a token. They have no row and no entries."""
    matches = set()
    for number, text in enumerate(texts if patterns else ()):
        for slot, expressions in patterns.items():
            for found in (found for expression in expressions for found in expression.finditer(text)):
                first = int(tokens.first[number])
                rows = tokens.rows[first : tokens.first[number + 1]]
                start = int(np.searchsorted(rows[:, STOP], found.start(), "right"))
                end = int(np.searchsorted(rows[:, START], found.end()))
                if start < end and found.start() <= rows[start, START] and rows[end - 1, STOP] <= found.end():
                    matches.add((first + start, first + end, slot, 0, NAMED, 0, -1, 0))
    return np.array(sorted(matches), np.int32).reshape(-1, ENTRIES + 1)


def widen_to_pattern(expressions: list[re.Pattern[str]], text: str, start: int, end: int) -> tuple[int, int]:
    """Return a match that holds the span and cuts no word in two, or else the span."""
    for found in (found for expression in expressions for found in expression.finditer(text)):
        edges = (text[at - 1 : at + 1] for at in found.span() if 0 < at < len(text))
        if (
            found.start() <= start
            and end <= found.end()
            and not any(e.isascii() and e.isalnum() for e in edges)
        ):
            return found.span()
    return start, end
