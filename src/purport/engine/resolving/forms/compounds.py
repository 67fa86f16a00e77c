"""Cuts a compound into a name and the words after it: "Küchenlicht" is Küche and the project's "Licht"."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ....text.endings import CASE, SHORTEST, Endings
from .respelling import Change
from .words import Word

_LONGEST = 48  # letters


class Way(NamedTuple):
    """A way to take a word."""

    form: str
    cost: int
    cut: int = 0  # the letters that it stands for, where that is not all of them


def heads_of(word: Word, endings: Endings, first: int = 0) -> Iterator[Way]:
    """Yield what the word's letters from `first` on may begin with. A longer head costs less."""
    letters = word.lower if len(word.lower) <= _LONGEST else ""
    for cut in range(len(letters) - SHORTEST, first + SHORTEST - 1, -1):
        for form in endings.unlinked(letters[first:cut]):
            yield Way(form, 2 * (len(letters) - cut) + CASE * (form != letters[first:cut]), cut)


def set_apart(word: Word, way: Way, first: int = 0) -> list[Change]:
    """Return the changes that make a word of a head, and a gap of its linking letters."""
    end = first + len(way.form) if word.lower.startswith(way.form, first, way.cut) else way.cut
    return [word.change(first, end, way.form), Change(word.offset(end), word.offset(way.cut), " ")]


def tail_of(
    word: Word, first: int, endings: Endings, known: Callable[[list[str]], list[bool]], parts: int = 2
) -> list[Change] | None:
    """Return the changes that make known words of the letters from `first` on, if there are any."""
    rest = word.lower[first:]
    costs = {rest: 0} | endings.listed_as(rest, False)
    heads = [*heads_of(word, endings, first)] if parts > 1 else []
    is_known = known([*costs, *(head.form for head in heads)])
    if fits := sorted((costs[form], form) for form, fit in zip(costs, is_known, strict=False) if fit):
        tied = len(fits) > 1 and fits[0][0] == fits[1][0]
        return None if tied else [word.change(first, len(word.lower), fits[0][1])]
    for head, fit in zip(heads, is_known[len(costs) :], strict=True):
        if fit and (tail := tail_of(word, head.cut, endings, known, parts - 1)):
            return [*set_apart(word, head, first), *tail]
    return None
