"""Snips NLU's shape."""

from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from ...values import Leaning, duration_units, resolve, temperature_scale
from ..engine import Engine
from ..resolving.typed import has_value
from ..results import Result, Slot
from .fields import complete, definition, entity_name

_SMALLER = {
    "years": ("months", 12),
    "months": ("days", 30),
    "weeks": ("days", 7),
    "days": ("hours", 24),
    "hours": ("minutes", 60),
    "minutes": ("seconds", 60),
}


def to_snips(result: Result, engine: Engine, now: datetime | None = None) -> dict[str, Any]:
    """Return what Snips NLU's `parse` would. Give the `now` that the parse had, if it had one."""
    result = complete(result, engine)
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
    known, language = definition(slot, engine), engine.model.language_file
    kind, value = known.type if known else None, slot.value
    if kind == "time":  # Snips gives the next such moment
        hour = int(str(value)[:2]) if has_value(slot) and not slot.match else None
        leaning = Leaning(None if hour is None else "am" if hour < 12 else "pm")
        if moment := resolve("datetime", slot.text, language, now, leaning):
            return _time(str(moment), now)
    elif kind in ("date", "datetime"):
        if has_value(slot) and not slot.match:
            return _time(str(value), now)
    elif kind and not isinstance(value, str):
        if kind == "duration":
            said = duration_units(slot.text, language) or {"seconds": value}
            return {"kind": "Duration", **_whole_units(said), "precision": "Exact"}
        if kind == "temperature":
            return {
                "kind": "Temperature",
                "value": float(value),
                "unit": temperature_scale(slot.text, language),
            }
        return {"kind": kind.title(), "value": value if kind == "ordinal" else float(value)}
    return {"kind": "Custom", "value": value}


def _whole_units(said: dict[str, int | float]) -> dict[str, int]:
    """Keep the units as they were said. Snips has only whole ones, so a fraction goes to the next smaller."""
    units, counts = dict.fromkeys(("years", "quarters", *_SMALLER, "seconds"), 0), defaultdict(float, said)
    counts["weeks"] += 2 * counts["fortnights"]
    for unit, (smaller, size) in _SMALLER.items():
        whole, fraction = divmod(round(counts[unit], 6), 1)
        units[unit] = int(whole)
        counts[smaller] += fraction * size
    return units | {"seconds": round(counts["seconds"])}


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
