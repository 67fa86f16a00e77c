"""A hypothesis as its wording, with the frames of its names left open."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from ...catalog.layers import Place
from ...lm.decoding.layout import VOCABULARY
from ...lm.decoding.search import Path, word_of
from .class_model import ClassModel
from .lexicons import Stocked

_SLACK = 2  # frames


class Gap(NamedTuple):
    """A slot's frames, from the word before it to the word after."""

    slot: int
    start: int
    end: int

    def meets(self, other: "Gap") -> bool:
        """Tell whether the two share most of the shorter one."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return 2 * shared > min(self.end - self.start, other.end - other.start)

    def is_same(self, other: "Gap") -> bool:
        """Tell whether the two differ by too little to hold a word."""
        return max(abs(self.start - other.start), abs(self.end - other.end)) <= _SLACK


Sketch = tuple[str | Gap, ...]


def gaps_in(sketch: Sketch) -> list[Gap]:
    return [part for part in sketch if isinstance(part, Gap)]


def filled(sketch: Sketch, fill: Callable[[Gap], tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(word for part in sketch for word in (fill(part) if isinstance(part, Gap) else [part]))


def parts_of(
    path: Path, classes: ClassModel, stocked: Stocked, frames: int
) -> Iterator[tuple[Gap | None, list[str] | Place]]:
    """Yield a path's runs of words and its entries, each with its gap if it fills a slot."""
    pieces, stocks = path.pieces, stocked.stocks
    sections = [piece.section for piece in pieces]
    for (section, _), run in groupby(
        range(len(pieces)), lambda at: (sections[at], sections[at] in stocks and at)
    ):
        places = [*run]
        first, after, gap = places[0], places[-1] + 1, None
        if section != VOCABULARY:
            start = min(pieces[first - 1].end + 1, pieces[first].start) if first else 0
            end = pieces[after].start if after < len(pieces) else frames
            gap = Gap(stocks[section].slot if section in stocks else section - 1, start, end)
        if section in stocks:
            yield gap, stocked.place_of(section, pieces[first].item)
        else:
            yield gap, [word_of(pieces[at], classes.words) for at in places]
