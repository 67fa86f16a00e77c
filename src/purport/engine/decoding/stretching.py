"""Stretches a title or a free text over the words beside it that its class cannot account for.

A few examples cannot teach a tagger that "Rain on Me" goes on after the listed "Rain".
"""

from ...catalog.utterances import Utterances
from ...deciding.habits import ARTICLED, EVER, KNOWN, PAIR, TEXT, TITLES, Habits, habit_key
from ...deciding.outline import Outline
from ...deciding.slot_evidence import listing, place_of
from ...numeric.arrays import Floats
from ...numeric.kernels import leaf
from ...slots.tagger import TAGGED_FROM, TAGGED_PROBABILITY, TAGGED_TO
from ...text.hashing import find
from ...text.marks import ACTS, ANY_CUE, DETERMINER, JOINING, POLITE, cue_bit

_NEGATION = cue_bit("negation")
_STRETCHED = 0.85  # the confidence in such a span
_TELLING = 0.5  # the weight of a word that is no mere link


@leaf
def stretch(
    habits: Habits, heard: Utterances, outline: Outline, reading: tuple[int, int], tagged: Floats
) -> int:
    """`reading` is the text and the class. Change the spans in place, and return how many remain, or -1."""
    text, number = reading
    first, kept, changed = heard.tokens.first[text], 0, False
    for at in range(len(tagged)):
        slot, start, end = place_of(heard, text, tagged[at])
        kind, low, high = habits.slot_kinds[slot], start, end
        if kind in (TEXT, TITLES):
            high = _right_end(habits, outline, number, end, heard.tokens.first[text + 1])
        if kind == TITLES:
            while (
                low > first + 1
                and (heard.gloss.marks[low - 1] | outline.marks[low - 1]) & ANY_CUE == _NEGATION
            ):
                low -= 1  # after the verb, "don't" begins a title
            article = low > first and outline.marks[low - 1] & DETERMINER and not outline.tags[low - 1]
            if article and find(habits.table, habit_key(ARTICLED, number, slot)) < 0:
                low -= high > end or not listing(heard, text, slot, start, end)[0]
        while kept and tagged[kept - 1, TAGGED_TO] + first > low:
            kept -= 1
        for column in range(TAGGED_PROBABILITY + 1):
            tagged[kept, column] = tagged[at, column]
        if low < start or high > end:
            tagged[kept, TAGGED_FROM], tagged[kept, TAGGED_TO] = low - first, high - first
            tagged[kept, TAGGED_PROBABILITY], changed = _STRETCHED, True
        kept += 1
    return kept if changed else -1


@leaf
def _right_end(habits: Habits, outline: Outline, number: int, end: int, last: int) -> int:
    """Return the end of the last new word before the class's own words, a cue or the next slot go on."""
    if end == last or find(habits.table, habit_key(PAIR, number, outline.pairs[end])) >= 0:
        return end
    for token in range(end, last):
        marks = outline.marks[token]
        known = find(habits.table, habit_key(KNOWN, number, outline.keys[token])) >= 0
        stops = marks & (ANY_CUE | POLITE | JOINING) or marks & ACTS & habits.acts[number, EVER]
        if outline.tags[token] or stops or (known and outline.weights[token] > _TELLING):
            break
        end = end if known or marks & DETERMINER else token + 1
    return end
