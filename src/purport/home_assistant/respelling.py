"""Puts a home's names in place of the words that sound like them.

The engine takes only the smallest slips in a closed slot. A home tells more: a word that is in none of its
names and none of its commands is likely misheard, even if it is a word.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..catalog.layers import Place
from ..catalog.sounds.alignment import DIFFERENCES, MAX_WORDS, ROW, SOUND, whole_edges
from ..catalog.sounds.rules import say
from ..engine.conversation.words import Word
from ..engine.engine import Engine
from ..engine.resolving.words import SAME_SOUND
from .names import Fit, Names, key_of

# The most that the differing sounds may cost, in all and per sound. A word heard right allows more.
_LIMITS, _WIDER = (0.95, 0.105), (1.3, 0.15)
_CLEARLY = 0.3  # by which a name must be nearer than any other for the same words
_LONGEST, _MOST_LOOSE = 4, 4  # words
_PER_SOUND = DIFFERENCES.index("sound share")


class Slip(NamedTuple):
    cost: float
    start: int
    end: int
    name: str


def respelled(
    text: str, words: list[Word], loose: list[Word], engine: Engine, names: Names
) -> tuple[str, float]:
    """Return the text with names for its `loose` words, and the cost of the largest slip."""
    # The longest come first, as "wall scones" is more than "scones".
    slips = sorted(_slips(text, words, loose, engine, names), key=lambda slip: (slip.start - slip.end, slip))
    chosen: list[Slip] = []
    for slip in slips:
        rivals = (
            other for other in slips if other[1:3] == slip[1:3] and key_of(other.name) != key_of(slip.name)
        )
        if all(other.cost > slip.cost + _CLEARLY for other in rivals) and all(
            slip.end <= other.start or other.end <= slip.start for other in chosen
        ):
            chosen.append(slip)
    for slip in sorted(chosen, key=lambda slip: -slip.start):
        text = text[: slip.start] + slip.name + text[slip.end :]
    return text, max((slip.cost for slip in chosen), default=0)


def _slips(text: str, words: list[Word], loose: list[Word], engine: Engine, names: Names) -> Iterator[Slip]:
    catalogs, language = engine.catalogs, engine.model.core.language
    slots = [
        (number, slot.key) for number, slot in enumerate(engine.model.slots) if names.catalogs.get(slot.key)
    ]
    for start, end in _stretches(words, loose):
        heard = text[start:end]
        said, bounds = say([heard], language, catalogs.sounds)
        if key_of(heard) in names.hidden or not 0 < len(bounds) <= MAX_WORDS:
            continue
        letters, edges = said.tobytes(), whole_edges(len(bounds))
        for number, key in slots:
            for layer, spans, features in catalogs.alikes(number, language, letters, 0, len(said) - 1, edges):
                for row, costs in zip(spans[:, ROW].tolist(), features.tolist(), strict=True):
                    if _is_within(costs, _WIDER):
                        name, own = catalogs.identify(number, Place(layer, row))
                        if own in names.catalogs[key] and _is_slip(heard, name, costs, names):
                            yield Slip(costs[SOUND], start, end, name)


def _is_within(costs: list[float], limits: tuple[float, float]) -> bool:
    return costs[SOUND] <= limits[0] and costs[_PER_SOUND] <= limits[1]


def _is_slip(heard: str, name: str, costs: list[float], names: Names) -> bool:
    said, meant = ({*key_of(text).split()} for text in (heard, name))
    if _digits(heard) != _digits(name) or said <= meant or meant <= said:
        return False
    is_anchored = bool(said & meant) and Fit.WHOLE in names.things.get(key_of(name), {}).values()
    if said <= names.words:  # each word has its own use in this home
        return is_anchored and costs[SOUND] <= SAME_SOUND
    return is_anchored or _is_within(costs, _LIMITS)


def _stretches(words: list[Word], loose: list[Word]) -> set[tuple[int, int]]:
    """Return the offsets of the short runs with a loose word, and no article or the like at an end."""
    return {
        (words[first].start, words[last].end)
        for at in [*map(words.index, loose[:_MOST_LOOSE])]
        for first in range(max(at - _LONGEST + 1, 0), at + 1)
        for last in range(at, min(first + _LONGEST, len(words)))
        if not (words[first].is_idle or words[last].is_idle)
    }


def _digits(text: str) -> list[str]:
    return [letter for letter in text if letter.isdigit()]
