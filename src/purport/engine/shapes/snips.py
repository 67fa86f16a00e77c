"""Snips NLU's shape."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from ...values import resolve
from ..engine import Engine
from ..results import Result, Slot
from .fields import complete, definition, entity_name

_UNITS = {"weeks": 604800, "days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}


def to_snips(result: Result, engine: Engine, now: datetime | None = None) -> dict[str, Any]:
    """Return what Snips NLU's `parse` would. Give the `now` that the parse had, if it had one."""
    result = complete(result)
    slots = [
        {
            "range": {"start": slot.start, "end": slot.end},
            "rawValue": slot.text,
            "value": _value(slot, engine, now),
            "entity": entity_name(slot, definition(slot, engine)),
            "slotName": slot.slot,
        }
        for slot in result.slots
        if not result.refusal
    ]
    intent = {"intentName": result.intent, "probability": result.confidence}
    return {"input": result.text, "intent": intent, "slots": slots}


def _value(slot: Slot, engine: Engine, now: datetime | None) -> dict[str, Any]:
    known = definition(slot, engine)
    kind, value = known.type if known else None, slot.value
    if kind in ("date", "time", "datetime"):
        if moment := resolve("date" if kind == "date" else "datetime", slot.text, engine.language, now):
            return _time(str(moment), now)
    elif kind and not isinstance(value, str):
        if kind == "duration":
            lengths = {}
            for unit, seconds in _UNITS.items():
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
            return {"kind": "Temperature", "value": float(value), "unit": _scale(slot.text)}
        return {"kind": kind.title(), "value": value if kind == "ordinal" else float(value)}
    return {"kind": "Custom", "value": value}


def _scale(text: str) -> str | None:
    for scale in ("celsius", "fahrenheit", "kelvin"):
        if re.search(rf"{scale}|[\d° ]{scale[0]}\b", text.lower()):
            return scale
    return "degree" if re.search("°|degr|grad|grau", text.lower()) else None


def _time(moment: str, now: datetime | None) -> dict[str, Any]:
    def midnight(day: date) -> str:
        return _stamp(datetime.combine(day, time(), zone).astimezone(UTC).astimezone(zone))

    zone = now.tzinfo if now else None
    if "/" in moment:
        first, last = map(date.fromisoformat, moment.split("/"))
        return {"kind": "TimeInterval", "from": midnight(first), "to": midnight(last + timedelta(1))}
    if "T" in moment:
        instant = datetime.fromisoformat(moment)
        value = _stamp(instant)
        grain = "Second" if instant.second else "Minute" if instant.minute else "Hour"
    else:
        grain, rest = {4: ("Year", "-01-01"), 7: ("Month", "-01"), 8: ("Week", "")}.get(
            len(moment), ("Day", "")
        )
        value = midnight(date.fromisoformat(moment + rest))
    return {"kind": "InstantTime", "value": value, "grain": grain, "precision": "Exact"}


def _stamp(moment: datetime) -> str:
    text = moment.isoformat(" ", "seconds")
    return f"{text[:19]} {text[19:]}"
