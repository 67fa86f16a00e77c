"""Completes words that are no command alone: "the desk lamp too", "turn it off", "ten minutes"."""

from collections.abc import Iterator

from ...deciding.habits import TEXT, has_word
from ...text.marks import CORRECTS, cue_bit
from ..decoding.layout import SPAN_SLOT
from ..resolving.typed import has_value
from ..results import Slot
from .collage import Command, Piece, Reader, likeliest
from .topics import Topic
from .words import Word, runs

_LONGEST = 14  # words of a fragment
_DECLINING = cue_bit("retraction") | cue_bit("prohibition")
_NEGATION = cue_bit("negation")
_MOST_PRONOUNS, _REACH = 2, 3


def completed(reader: Reader, words: list[Word], topic: Topic, *, free: bool) -> Command | None:
    """Put the words into the topic, in place of a value or as more. With `free`, any text may be a value."""
    if len(words) > _LONGEST or any(word.marks & _DECLINING and not word.link & CORRECTS for word in words):
        return None
    if not (free or reader.parser.resolver.strict or reader.request.catalogs.slots):
        return None  # nothing could come to a value
    for first, end in _cores(words):
        said = reader.piece(words[first].start, words[end - 1].end)
        free = free and not words[first].marks & _NEGATION
        found = [
            command
            for pieces in _placings(said, topic)
            for command in [reader.read(pieces, {slot.slot: slot for slot in topic.command.slots})]
            if reader.passes(command) and _fits(reader, command, topic, free)
        ]
        found = [each for each in found if _uses_all(reader, each, words[first:end])]
        if found:
            # A listed or valid value says more than free text does, and to add one is less than to swap one.
            best = max(
                found,
                key=lambda each: (all(map(has_value, each.fresh)), _kept(each, topic), each.frame.confidence),
            )
            return _with_the_rest(best, topic.command)
    return _narrowed(reader, words, topic)


def _cores(words: list[Word]) -> list[tuple[int, int]]:
    """Return the words without the idle ones around them, and then with those that a name may have."""
    bounds = []
    for is_outer in (
        lambda word: word.is_idle or word.is_pronoun,
        lambda word: word.is_link,
        lambda _: False,
    ):
        if inner := [at for at, word in enumerate(words) if not is_outer(word)]:
            bounds.append((inner[0], inner[-1] + 1))
    return [*dict.fromkeys(bounds)]


def _placings(said: Piece, topic: Topic) -> Iterator[list[Piece]]:
    text, slots = topic.command.frame.text, topic.command.frame.slots
    for at, slot in enumerate(slots):
        if topic.asked in (None, slot.slot):
            yield [Piece(text[: slot.start]), said, Piece(text[slot.end :])]
            if " " in said.text:  # it may bring its own preposition, or the later values too
                lead = text[: slots[at - 1].end if at else slot.start]
                yield [Piece(lead), said, Piece(text[slots[-1].end :])]
    if not topic.asked:
        yield [Piece(text), said]


def _fits(reader: Reader, command: Command, topic: Topic, free: bool) -> bool:
    frame, before = command.frame, topic.command.frame
    names = [slot.slot for slot in frame.slots]
    if command.intent != topic.command.intent or not command.fresh or len(set(names)) < len(names):
        return False
    # No target may get lost on the way, or the command would widen.
    slots = reader.model.slots
    lost = [slots[span[SPAN_SLOT]] for span in before.spans if slots[span[SPAN_SLOT]].name not in names]
    gained = set(names) - {slot.slot for slot in before.slots}
    if len(lost) > len(gained) or (topic.asked and topic.asked not in names):
        return False
    return free or all(map(has_value, command.fresh))


def _uses_all(reader: Reader, command: Command, words: list[Word]) -> bool:
    table, number = reader.model.core.habits.table, command.frame.number
    outside = (word for word in words if not (word.is_idle or word.is_in(command.fresh)))
    return all(has_word(table, number, word.key) or not (word.is_telling or word.marks) for word in outside)


def _kept(command: Command, topic: Topic) -> bool:
    """Tell whether it keeps every slot, or else is of another class, as a lamp is after a room."""
    frame, before = command.frame, topic.command.frame
    keeps = {slot.slot for slot in frame.slots} >= {slot.slot for slot in before.slots}
    return keeps == (frame.number == before.number)


def _with_the_rest(command: Command, before: Command) -> Command:
    """Carry over the values that the topic's wording had no place for."""
    placed = {slot.slot for slot in (*before.frame.slots, *command.slots)}
    same = command.frame.number == before.frame.number
    return command._replace(slots=command.slots + [s for s in before.slots if same and s.slot not in placed])


def _narrowed(reader: Reader, words: list[Word], topic: Topic) -> Command | None:
    """Take "two" for Hall Light 2, after "hall light" was found ambiguous."""
    frame, found = topic.command.frame, []
    asked = [slot for slot in frame.slots if slot.slot == topic.asked and not topic.settled]
    for slot in asked:
        for first, end in _cores(words):
            said = reader.text[words[first].start : words[end - 1].end]
            for name in (f"{slot.text} {said}", f"{said} {slot.text}"):
                command = reader.read([Piece(frame.text[: slot.start] + name + frame.text[slot.end :])])
                named = [each for each in command.frame.slots if each.text == name and each.match]
                if named and reader.passes(command) and command.intent == topic.command.intent:
                    new = _placed(named[0], words[first].start, said)
                    slots = [new if each.slot == new.slot else each for each in topic.command.slots]
                    found.append(Command(command.frame, slots, [new]))
    return likeliest(found)


def _placed(slot: Slot, start: int, text: str) -> Slot:
    return Slot(slot.slot, start, start + len(text), text, slot.value, slot.id, slot.match, slot.confidence)


def referred(reader: Reader, words: list[Word], topic: Topic, *, unspoken: bool) -> Command | None:
    """Put what the topic was about in place of a pronoun. With `unspoken`, the request may have none."""
    low, high = words[0].start, words[-1].end
    places = [(words[first].start, words[end - 1].end) for first, end in runs(w.is_pronoun for w in words)]
    carried, found = {slot.slot: slot for slot in topic.command.slots}, []
    for start, end in places[:_MOST_PRONOUNS] or [(high, high), (low, low)] * unspoken:
        for phrase, needed in _referents(reader, topic.command):
            command = reader.read([reader.piece(low, start), Piece(phrase), reader.piece(end, high)], carried)
            implied = reader.model.classes[command.frame.number].fixed
            has = {*implied, *((s.slot, s.value) for s in command.frame.slots)}
            if reader.passes(command) and has >= needed and len(command.slots) == len(command.frame.slots):
                found.append(command)
                break
    return likeliest(found)


def _referents(reader: Reader, before: Command) -> Iterator[tuple[str, set[tuple[str, object]]]]:
    """Yield words that a pronoun may stand for, each with the values that must then come back."""
    model, frame = reader.model, before.frame
    known = [
        (model.slots[span[SPAN_SLOT]], slot) for span, slot in zip(frame.spans, frame.slots, strict=True)
    ]
    targets = [slot for each, slot in known if each.closed]
    if targets:
        # "The kitchen lights" must not become "the kitchen", so it takes the words that imply the rest.
        needed = {*model.classes[frame.number].fixed, *((slot.slot, slot.value) for slot in targets)}
        words = reader.words_of(frame.text)
        starts = [targets[0].start, *(w.start for w in reversed(words) if w.start < targets[0].start)]
        ends = [targets[-1].end, *(w.end for w in words if w.end > targets[-1].end)]
        reaches = [(at, 0) for at in starts[: _REACH + 1]] + [(starts[0], at) for at in ends[1:_REACH]]
        for start, end in sorted(reaches, key=lambda reach: (reach[1] or ends[0]) - reach[0]):
            yield frame.text[start : end or ends[0]], {*needed}
    for each, slot in known:
        if not each.closed and not each.type and (slot.match or each.kind == TEXT or not each.scorer):
            yield slot.text, {(slot.slot, slot.value)}
