"""Tells where a request holds together although it has joining words, and where it does not."""

from itertools import pairwise

from ...deciding.evidence import Sign
from ...deciding.habits import TEXT, has_word
from ...text.links import PAUSE
from ...text.marks import ACTS, DETERMINER, JOINS
from ...values import is_value_word, widest
from ..decoding.layout import SPAN_SLOT
from ..frames import Frame
from ..resolving.typed import has_value
from .collage import Command, Part, Reader
from .mending import list_in
from .words import Word, runs, words_in


def kept_whole(reader: Reader, words: list[Word], own: Command) -> set[int]:
    """Return the words that no cut may come before: those in a list, a value or a message."""
    items, spans = list_in(own, words, reader.model), []
    free = [slot for slot in own.slots if not has_value(slot)]
    if own.frame.worded and reader.passes(own):  # then only a wildcard can hide a command
        spans += [(one.start, other.start) for one, other in pairwise(words) if not one.is_in(free)]
    if items:
        spans.append((items[0].start, items[-1].start))
    for span, slot in zip(own.frame.spans, own.frame.slots, strict=True):
        if has_value(slot) and slot.match != "sound" and reader.passes(own):
            spans.append((slot.start, slot.end - 1))
        if reader.model.slots[span[SPAN_SLOT]].kind != TEXT:
            continue
        inside = words_in(words, slot)
        head = inside[: next((at for at, word in enumerate(inside) if word.link & JOINS), 0)]
        is_clause = any(word.marks & ACTS for word in head[:1]) or any(
            word.marks & DETERMINER for word in head[1:2]
        )
        if is_clause and reader.passes(own):
            spans.append((slot.start, slot.end))
    return {at for low, high in spans for at, word in enumerate(words) if low < word.start <= high}


def in_values(reader: Reader, words: list[Word], parts: list[Part]) -> set[int]:
    """Return the words that a part's last value goes on over: "for an hour" before "and ten minutes"."""
    found, language = set[int](), reader.model.language_file
    for (own, command), (later, _) in pairwise(parts):
        if not command.slots or not command.frame.spans or (slot := command.slots[-1]).end < own[-1].end:
            continue
        kind, following = reader.model.slots[command.frame.spans[-1][SPAN_SLOT]].type, later[0]
        if kind and is_value_word(reader.text[following.start : following.end], language):
            _, end = widest(kind, reader.text, slot.start, slot.end, language, slot.start)
            if end >= following.end:
                found.add(words.index(following))
    return found


def ignored_clause(reader: Reader, words: list[Word], own: Command) -> tuple[int, int] | None:
    """Return the link to a clause that the reading ignores: "and book a flight", or "open and then"."""
    habits, number = reader.model.core.habits, own.frame.number
    templated = habits.traits[number, Sign.TEMPLATED] > 0

    def is_foreign(clause: list[Word], *, acting: bool) -> bool:
        said = [word for word in clause if word.is_telling]
        new = [word for word in said if not has_word(habits.table, number, word.key)]
        acts = any(word.marks & ACTS for word in new)
        return (
            2 * len(new) > len(said) and (acts or not acting) and not any(w.is_in(own.slots) for w in clause)
        )

    pauses = [(at, at) for at, word in enumerate(words) if word.link & PAUSE and templated]
    for first, end in (*runs(word.link & JOINS for word in words), *pauses):
        head, tail = words[:first], words[end:]
        usual = not templated and has_word(habits.table, number, words[first].key)
        if usual or all(word.is_idle for word in head) or all(word.is_idle for word in tail):
            continue
        if is_foreign(tail, acting=first == end) or (
            first < end and templated and is_foreign(head, acting=True)
        ):
            return first, end
    return None


def embeds(reader: Reader, own: Command, parts: list[Part]) -> bool:
    """Tell whether the one part only frames the other as a value: "in five minutes, open the gate"."""
    free = [slot for slot in own.slots if not has_value(slot)]
    frames = [words for words, _ in parts if not all(word.is_in(free) for word in words)]
    if len(frames) == len(parts) or not reader.passes(own):
        return False
    return not any(word.marks & ACTS or word.is_in(free) for words in frames for word in words)


def restates(commands: list[Command], whole: Frame) -> bool:
    """Tell whether the parts say one thing twice: "my card is lost, so block it"."""
    return not any(each.slots for each in commands[1:]) and {each.intent for each in commands} == {
        whole.ranking[0].intent
    }
