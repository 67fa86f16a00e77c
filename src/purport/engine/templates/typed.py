"""Lists the stretches of a request that read as typed values, for the matcher to choose among."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby, islice

from ... import values
from ...languages import LanguageFile
from ...values.words import WORD
from .automaton import UNBOUNDED, UNIT

_LONGEST = 12  # words
_MOST_READ = 200  # stretches of one request, the earliest
_SOME_DAY = datetime(2024, 1, 1, tzinfo=UTC)  # only whether it is a value matters here


class ValueFinder:
    def __init__(self, types: Sequence[int], language: LanguageFile) -> None:
        """`types` are places in `values.TYPES`."""
        self._types, self._language = types, language
        self._amounts = lru_cache(4096)(self._read)

    def find(self, text: str) -> Iterator[tuple[int, int, int, int]]:
        """Yield the offsets, the type and the amount in thousandths of each value. A moment's is 0."""
        for start, end in islice(self._stretches(text), _MOST_READ):
            for kind, amount in self._amounts(text[start:end]):
                yield start, end, kind, amount

    def _stretches(self, text: str) -> Iterator[tuple[int, int]]:
        runs = groupby(WORD.finditer(text), lambda word: values.is_value_word(word[0], self._language))
        for may_be_value, run in runs:
            words = [*run] if may_be_value else []
            for at, first in enumerate(words):
                yield from ((first.start(), last.end()) for last in words[at : at + _LONGEST])

    def _read(self, words: str) -> list[tuple[int, int]]:
        found = (
            (kind, values.resolve(values.TYPES[kind], words, self._language, _SOME_DAY))
            for kind in self._types
        )
        return [
            (kind, 0 if isinstance(value, str) else thousandths(value))
            for kind, value in found
            if value is not None
        ]


def thousandths(amount: float) -> int:
    return round(min(max(amount * UNIT, -UNBOUNDED), UNBOUNDED))
