"""Reads examples from a table with a text column, in which slots may be marked up."""

from pathlib import Path

from ...errors import DataError
from ..records import Example
from ..tables import read_table
from .labelled import labelled
from .markup import parse_markup

_HEADINGS = {
    "text": ("utterance", "sentence", "example", "query", "phrase", "transcript", "utt", "question"),
    "intent": ("intent name", "label", "category", "class"),
    "domain": ("scenario",),
    "context": (),
}


def read_example_table(path: Path, unused: list[str]) -> list[Example]:
    table = read_table(path, _HEADINGS, ["text"])
    if others := [name for name in table.columns if name not in _HEADINGS]:
        unused.append(f"{path}: the columns {', '.join(others)}. Slots go in the text, as [words](slot).")
    blank = [""] * len(table.lines)
    rows = zip(*(table.columns.get(name, blank) for name in _HEADINGS), strict=True)
    examples = []
    for row, (source, intent, domain, context) in enumerate(rows):
        origin = table.where(row)
        if not source or (not intent and "intent" in table.columns):
            raise DataError(f"{origin}: this row has no {'intent' if source else 'text'}. Fill it in.")
        text, spans, _, surplus = parse_markup(source, origin)
        unused += [f"{origin}: the label {label.slot!r}, on words that have another." for label in surplus]
        examples.append(labelled(text, spans, origin, intent=intent, domain=domain, context=context))
    return examples
