"""Puts an engine through each kind of request once, which compiles or loads every kernel that it needs."""

from ..values import resolve
from .engine import Engine


def warm_up(engine: Engine) -> None:
    text = engine.model.language_file.messages.out_of_scope  # any sentence of the language
    own = [example.text[:200] for example in engine.model.examples()[:1]]
    engine.explain(f"{text} {text}")  # the pause has it tried as two commands
    engine.parse_nbest([text, text[1:]])
    for first in own:
        earlier = engine.parse(f"{first}, {text}", refuse=False)
        engine.parse(f"{first}, {text}", previous=earlier, threshold=0)
    for key, slot in engine.slots.items():
        if slot.type:
            resolve(slot.type, text, engine.model.language_file)
        if slot.entries:
            engine.search(key, text)
    engine.parse(text, entries={key: [text[1:6]] for key in engine.slots})
