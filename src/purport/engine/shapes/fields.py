"""What both shapes need to know of a result."""

import msgspec

from ..engine import Engine
from ..model import SlotModel
from ..results import Refusal, Result, Slot


def complete(result: Result, engine: Engine) -> Result:
    """Refuse a result that needs the caller's help. These shapes cannot ask, and it would reach too far."""
    if not result.needs or result.refusal:
        return result
    message = engine.model.language_file.messages.missing_slot.format(slot=result.needs[0])
    return msgspec.structs.replace(result, intent=None, refusal=Refusal("missing_value", message))


def definition(slot: Slot, engine: Engine) -> SlotModel | None:
    """Return the model's slot of this name. Where several share it, the typed one if the value was read."""
    read = slot.match is None and slot.value != slot.text
    named = [known for known in engine.model.slots if known.name == slot.slot]
    return min(named, key=lambda known: bool(known.type) != read, default=None)


def entity_name(slot: Slot, known: SlotModel | None) -> str:
    return (known and known.entity) or slot.slot
