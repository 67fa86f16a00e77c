"""Gives the catalogs the names that a lesson needs, and takes them out when it is undone."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..catalog.entries import made_up_id
from ..data.files import tidy
from ..data.records import Entry
from ..engine.edits.lessons import Lesson, Naming
from ..engine.engine import Engine

_MOST_NAMESAKES = 1000


def names_needed(engine: Engine, lesson: Lesson) -> Iterator[Naming]:
    """A slot needs an entry if it is closed, or if the lesson says what its words stand for."""
    result = engine.parse(lesson.text, context=lesson.context, refuse=False)
    found = {(slot.slot, slot.start, slot.end): slot for slot in result.slots if slot.match}
    slots = {slot.key: slot for slot in engine.model.slots}
    for span in lesson.slots:
        slot, words = slots[span.slot], lesson.text[span.start : span.end]
        if slot.type or (span.value is None and (slot.patterns or not slot.closed)):
            continue
        name = tidy(str(words if span.value is None else span.value)).strip()
        read = found.get((slot.name, span.start, span.end))
        if read and (span.value is None or (read.match != "sound" and _same(read.value, name))):
            continue
        said = [each for each in engine.search(span.slot, words) if each.match in ("exact", "spoken")]
        if any(span.value is None or _same(each.value, name) for each in said):
            continue
        alias = None if _same(words, name) else words
        if entries := _named(engine, span.slot, name):
            yield Naming(span.slot, entries[0].name, entries[0].id or "", alias)
        else:
            yield Naming(span.slot, name, made_up_id(name, None), alias, added=True)


def add_name(engine: Engine, naming: Naming, *, save: bool) -> None:
    entry = _entry(engine, naming) or Entry(naming.name)
    aliases = dict.fromkeys(filter(None, (*entry.aliases, naming.alias)))
    engine.add_entries(naming.slot, [replace(entry, aliases=(*aliases,))], save=save)


def remove_name(engine: Engine, naming: Naming, *, save: bool) -> None:
    """An entry that has been given more since then stays, and only loses the lesson's alias."""
    if naming.slot not in engine.slots or not (entry := _entry(engine, naming)):
        return
    left = replace(entry, aliases=tuple(alias for alias in entry.aliases if alias != naming.alias))
    if naming.added and not (left.aliases or left.count or left.links):
        engine.remove_entries(naming.slot, [entry], save=save)
    elif left != entry:
        engine.add_entries(naming.slot, [left], save=save)


def handed_on(names: list[Naming], lessons: list[Lesson]) -> tuple[list[Lesson], list[Naming]]:
    """Give an undone lesson's names to lessons that use them. Return the lessons and the other names."""
    lessons, unused = [*lessons], []
    for naming in names:
        # An entry may be needed still, though its alias is not.
        parts = [replace(naming, alias=None)] if naming.added else []
        parts += [replace(naming, added=False)] if naming.alias else []
        for part in parts:
            heir = next((at for at, lesson in enumerate(lessons) if _uses(lesson, part)), None)
            if heir is None:
                unused.append(part)
            else:
                own = lessons[heir].names
                lessons[heir] = replace(lessons[heir], names=(part, *own) if part.added else (*own, part))
    return lessons, unused


def _uses(lesson: Lesson, naming: Naming) -> bool:
    spans = (span for span in lesson.slots if span.slot == naming.slot)
    said = (each for span in spans for each in (lesson.text[span.start : span.end], span.value))
    return any(_same(each, naming.alias or naming.name) for each in said)


def _entry(engine: Engine, naming: Naming) -> Entry | None:
    return next((entry for entry in _named(engine, naming.slot, naming.name) if entry.id == naming.id), None)


def _named(engine: Engine, slot: str, name: str) -> list[Entry]:
    """Return the entries with a name, the commonest first."""
    page = engine.list_entries(slot, name, limit=_MOST_NAMESAKES).entries
    entries = [Entry(e.name, e.id, e.aliases, e.count, e.links) for e in page if _same(e.name, name)]
    return sorted(entries, key=lambda entry: (entry.name != name, -(entry.count or 0)))


def _same(value: object, name: str) -> bool:
    return str(value).casefold() == name.casefold()
