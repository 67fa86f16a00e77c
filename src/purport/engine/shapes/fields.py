"""What the shapes of other tools need to know of a result."""

from collections.abc import Container

import msgspec

from ..engine import Engine
from ..model import SlotModel
from ..results import Refusal, Result, Slot


def complete(result: Result, engine: Engine, known: Container[str] = ()) -> Result:
    """Refuse what a client of one whole command would get wrong.

    It would obey half of several commands, and reach too far without a needed slot that is not `known`.
    """
    if result.refusal:
        return result
    messages = engine.model.language_file.messages
    if result.then:
        return refused(result, Refusal("ambiguous", messages.several))
    if missing := tuple(name for name in result.needs if name not in known):
        question = messages.missing_slot.format(slot=missing[0])
        return refused(result, Refusal("missing_value", question), missing)
    return result


def refused(result: Result, refusal: Refusal, needs: tuple[str, ...] = ()) -> Result:
    return msgspec.structs.replace(result, intent=None, domain=None, refusal=refusal, needs=needs, then=())


def definition(slot: Slot, engine: Engine) -> SlotModel | None:
    """Return the model's slot of this name. Where several share it, the typed one if the value was read."""
    read = slot.match is None and slot.value != slot.text
    named = [known for known in engine.model.slots if known.name == slot.slot]
    return min(named, key=lambda known: bool(known.type) != read, default=None)


def entity_name(slot: Slot, known: SlotModel | None) -> str:
    return (known and known.entity) or slot.slot
