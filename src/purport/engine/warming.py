"""Puts an engine through each kind of request once, which compiles or loads every kernel that it needs."""

from collections.abc import Iterator

from ..values import resolve
from .engine import Engine

_GARBLED = 8  # examples


def warm_up(engine: Engine) -> None:
    text = engine.model.language_file.messages.out_of_scope  # any sentence of the language
    examples = engine.model.examples()
    own = [example.text[:200] for example in examples[:1]]
    engine.explain(f"{text} {text}")  # the pause has it tried as two commands
    engine.parse_nbest([text, text[1:]])
    for first in own:
        earlier = engine.parse(f"{first}, {text}", refuse=False)
        engine.parse(f"{first}, {text}", previous=earlier, threshold=0)
    for example in examples[:: len(examples) // _GARBLED + 1]:
        engine.parse_many(_garbled(example.text[:200]))
    for key, slot in engine.slots.items():
        if slot.type:
            resolve(slot.type, text, engine.model.language_file)
        if slot.entries:
            engine.search(key, text)
    engine.parse(text, entries={key: [text[1:6]] for key in engine.slots})


def _garbled(text: str) -> Iterator[str]:
    """Yield the text with each word misheard, in another form, and in another script."""
    words = text.split()
    for at, word in enumerate(words):
        for changed in (f"{word}x", f"{word}x's", f"{word}\N{GREEK SMALL LETTER OMEGA}"):
            yield " ".join([*words[:at], changed, *words[at + 1 :]])
