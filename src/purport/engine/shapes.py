"""Results in the shapes that Rasa's and Snips' clients expect."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import TYPE_CHECKING, Any

import msgspec

from ..values import resolve
from .model import SlotModel
from .results import Refusal, Result, Slot

if TYPE_CHECKING:
    from .engine import Engine

_RASA_FALLBACK = {"name": "nlu_fallback", "confidence": 0.3}  # Rasa gives its threshold as the confidence
_RASA_SHORTCUT = re.compile(r"/([^{@]+)(?:@([\d.]+))?(\{.+\})?", re.DOTALL)
_SNIPS_UNITS = {"weeks": 604800, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}


def to_rasa(result: Result, engine: "Engine") -> dict[str, Any]:
    """Return what Rasa's `POST /model/parse` would. A refusal is the intent `nlu_fallback`."""
    result = _complete(result)
    ranking: dict[str, float] = {}
    for ranked in result.ranking:  # the retrieval intent "faq/hours" is the intent "faq"
        base = ranked.intent.partition("/")[0]
        ranking[base] = min(1.0, ranking.get(base, 0.0) + ranked.confidence)
    name, slash, _ = (result.intent or "").partition("/")
    intent = {"name": name or None, "confidence": ranking.pop(name, 0.0)}
    first = [dict(_RASA_FALLBACK)] if result.refusal else [intent] if name else []
    others = sorted(ranking, key=ranking.__getitem__, reverse=True)
    shaped = {
        "text": result.text,
        "intent": first[0] if first else intent,
        "entities": [_rasa_entity(slot, engine) for slot in result.slots if not result.refusal],
        "intent_ranking": first + [{"name": other, "confidence": ranking[other]} for other in others],
    }
    if slash:
        shaped["response_selector"] = _rasa_selector(result, name, engine)
    return shaped


def rasa_shortcut(text: str, engine: "Engine") -> dict[str, Any] | None:
    """Answer a button's payload, such as `/order{"size": "large"}`, which names its intent outright."""
    found = _RASA_SHORTCUT.fullmatch(text.strip())
    if not found or not any(found[1] in (intent, intent.partition("/")[0]) for intent in engine.intents):
        return None
    confidence, given = 1.0, {}
    with suppress(ValueError):
        confidence = min(1.0, float(found[2] or 1))
    with suppress(msgspec.DecodeError, RecursionError):  # as in Rasa, the intent stands without them
        given = msgspec.json.decode(found[3] or "{}", type=dict[str, Any])
    intent = {"name": found[1].partition("/")[0], "confidence": confidence}
    entities = [
        {"entity": entity, "start": found.start(3), "end": found.end(3), "value": value}
        for entity, values in given.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return {"text": text, "intent": intent, "entities": entities, "intent_ranking": [intent]}


def to_snips(result: Result, engine: "Engine", now: datetime | None = None) -> dict[str, Any]:
    """Return what Snips NLU's `parse` would. Give the `now` that the parse had, if it had one."""
    result = _complete(result)
    slots = [
        {
            "range": {"start": slot.start, "end": slot.end},
            "rawValue": slot.text,
            "value": _snips_value(slot, engine, now),
            "entity": _entity(slot, _definition(slot, engine)),
            "slotName": slot.slot,
        }
        for slot in result.slots
        if not result.refusal
    ]
    intent = {"intentName": result.intent, "probability": result.confidence}
    return {"input": result.text, "intent": intent, "slots": slots}


def _complete(result: Result) -> Result:
    """Refuse a result that needs the caller's help. These shapes cannot ask, and it would reach too far."""
    if not result.needs:
        return result
    return msgspec.structs.replace(
        result, intent=None, refusal=Refusal("unknown_value", "A slot is missing.")
    )


def _definition(slot: Slot, engine: "Engine") -> SlotModel | None:
    """Return the model's slot of this name. Where several share it, the typed one if the value was read."""
    read = slot.match is None and slot.value != slot.text
    named = [known for known in engine.model.slots if known.name == slot.slot]
    return min(named, key=lambda known: bool(known.type) != read, default=None)


def _entity(slot: Slot, known: SlotModel | None) -> str:
    return (known and known.entity) or slot.slot


def _rasa_entity(slot: Slot, engine: "Engine") -> dict[str, Any]:
    known = _definition(slot, engine)
    entity = {
        "entity": _entity(slot, known),
        "start": slot.start,
        "end": slot.end,
        "value": slot.value,
        "confidence_entity": slot.confidence,
        "extractor": "Purport",
    }
    for key, label in (("role", known.role), ("group", known.group)) if known else ():
        if label is not None:
            entity |= {key: label, f"confidence_{key}": slot.confidence}
    return entity


def _rasa_selector(result: Result, base: str, engine: "Engine") -> dict[str, Any]:
    response = {
        "responses": None,  # they stay in the Rasa domain, under `utter_action`
        "confidence": result.confidence,
        "intent_response_key": result.intent,
        "utter_action": f"utter_{result.intent}",
    }
    ranking = [
        {"intent_response_key": ranked.intent, "confidence": ranked.confidence}
        for ranked in result.ranking
        if ranked.intent.startswith(f"{base}/")
    ]
    bases = sorted({intent.partition("/")[0] for intent in engine.intents if "/" in intent})
    selected = {"response": response, "ranking": ranking}
    return {"all_retrieval_intents": bases, "default": selected, base: selected}


def _snips_value(slot: Slot, engine: "Engine", now: datetime | None) -> dict[str, Any]:
    known = _definition(slot, engine)
    kind, value = known.type if known else None, slot.value
    if kind in ("date", "time", "datetime"):
        if moment := resolve("date" if kind == "date" else "datetime", slot.text, engine.language, now):
            return _snips_time(str(moment), now)
    elif kind and not isinstance(value, str):
        if kind == "duration":
            lengths = {}
            for unit, seconds in _SNIPS_UNITS.items():
                lengths[unit], value = int(value // seconds), value % seconds
            return {
                "kind": "Duration",
                "years": 0,
                "quarters": 0,
                "months": 0,
                **lengths,
                "precision": "Exact",
            }
        if kind == "temperature":
            return {"kind": "Temperature", "value": float(value), "unit": _snips_scale(slot.text)}
        return {"kind": kind.title(), "value": value if kind == "ordinal" else float(value)}
    return {"kind": "Custom", "value": value}


def _snips_scale(text: str) -> str | None:
    for scale in ("celsius", "fahrenheit", "kelvin"):
        if re.search(rf"{scale}|[\d° ]{scale[0]}\b", text.lower()):
            return scale
    return "degree" if re.search("°|degr|grad|grau", text.lower()) else None


def _snips_time(moment: str, now: datetime | None) -> dict[str, Any]:
    def midnight(day: date) -> str:
        return _snips_stamp(datetime.combine(day, time(), zone).astimezone(UTC).astimezone(zone))

    zone = now.tzinfo if now else None
    if "/" in moment:
        first, last = map(date.fromisoformat, moment.split("/"))
        return {"kind": "TimeInterval", "from": midnight(first), "to": midnight(last + timedelta(1))}
    if "T" in moment:
        instant = datetime.fromisoformat(moment)
        value, grain = (
            _snips_stamp(instant),
            "Second" if instant.second else "Minute" if instant.minute else "Hour",
        )
    else:
        grain, rest = {4: ("Year", "-01-01"), 7: ("Month", "-01"), 8: ("Week", "")}.get(
            len(moment), ("Day", "")
        )
        value = midnight(date.fromisoformat(moment + rest))
    return {"kind": "InstantTime", "value": value, "grain": grain, "precision": "Exact"}


def _snips_stamp(moment: datetime) -> str:
    text = moment.isoformat(" ", "seconds")
    return f"{text[:19]} {text[19:]}"
