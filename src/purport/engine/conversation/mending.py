"""Reads one command that names several values: as a list of them, or as a correction."""

from itertools import pairwise

from ...text.links import PAUSE
from ...text.marks import CORRECTS, JOINS, cue_bit
from ..decoding.layout import SPAN_SLOT, SURELY_ONE
from ..frames import Frame
from ..model import Model
from ..resolving.typed import has_value
from ..results import Slot
from .collage import Command, Reader
from .following import completed
from .topics import Topic
from .words import Word, runs

_REPEATING = 0.05  # of a class's examples have a slot twice, and then so may a command
_PROHIBITION = cue_bit("prohibition")
_IN_SCOPE = 0.2


def list_in(command: Command, words: list[Word], model: Model) -> list[Slot]:
    """Return the values of one slot that only joining words keep apart: "the fan and the lamp"."""
    frame, items = command.frame, list[Slot]()
    for span, (one, other) in zip(frame.spans, pairwise(command.slots), strict=False):
        if one.slot != other.slot or not (has_value(one) and has_value(other)):
            continue
        if _repeats(frame, span[SPAN_SLOT], model) or (items and items[-1] is not one):
            return []
        earlier = {word.key for word in words if word.end <= one.start}
        between = [word for word in words if one.end <= word.start <= other.start]
        joined = any(word.link & (JOINS | PAUSE) for word in between)
        # "In the hall and in the loft" repeats a word, and "lock the door and open the gate" has a new one.
        plain = all(word.is_idle or (word.key in earlier and not word.marks) for word in between[:-1])
        if plain and not any(word.link & CORRECTS for word in between) and (joined or len(between) == 1):
            items += [other] if items else [one, other]
    return items


def _repeats(frame: Frame, slot: int, model: Model) -> bool:
    return bool(model.core.habits.slots[frame.number, slot, 1] > _REPEATING)


def each_of(reader: Reader, words: list[Word], items: list[Slot]) -> list[Command]:
    """Return a command for each item, with the words around the list."""
    before, after = reader.piece(words[0].start, items[0].start), reader.piece(items[-1].end, words[-1].end)
    return [reader.read([before, reader.piece(item.start, item.end), after]) for item in items]


def corrected(reader: Reader, words: list[Word], own: Command) -> Command | None:
    """Return the command as the last correction in it leaves it. `own` is its reading as it stands."""
    if not [word for word in words if word.link & CORRECTS]:
        return None
    listed = [slot for slot in own.slots if slot.match]
    markers = [
        (first, end)
        for first, end in runs(word.link & CORRECTS and not word.is_in(listed) for word in words)
        if end < len(words) and not all(word.is_idle for word in words[:first])
    ]
    if not markers:
        return None
    (first, end), start = markers[-1], words[0].start
    if words[first - 1].link & JOINS or _forbids(reader, words[end - 1 :]):
        return None
    plain = end - first > 1 or words[first].link & PAUSE != 0  # one word may well be part of a value
    if not plain and own.frame.confidence > SURELY_ONE:
        return None
    left = reader.read([reader.piece(start, words[first - 1].end)])
    if 1 < len(markers) < 4:
        left = corrected(reader, words[:first], left) or left
    if left.frame.scope < _IN_SCOPE:
        return None
    rest = reader.piece(words[end].start, words[-1].end)
    anew = reader.read([rest])
    if reader.passes(anew) and says_what_to_do(anew, words[end:]):
        return anew
    if mended := completed(reader, words[end:], Topic(left), free=plain):
        return mended
    # The command may go on after the correction: "turn the fan I mean the lamp off".
    if left.slots and left.slots[-1].end == words[first - 1].end:
        mended = reader.read([reader.piece(start, left.slots[-1].start), rest])
        new = [slot for slot in mended.slots if slot.start >= words[end].start]
        if reader.passes(mended) and new and (plain or has_value(new[0])):
            return mended
    return None


def _forbids(reader: Reader, words: list[Word]) -> bool:
    """In many languages the "no" of a correction is also the "don't" of the clause after it."""
    alone = reader.words_of(reader.text[words[0].start : words[-1].end])
    return alone[0].marks & _PROHIBITION != 0 and not words[1].link & PAUSE


def says_what_to_do(command: Command, words: list[Word]) -> bool:
    return any(word.is_telling and not word.is_in(command.slots) for word in words)
