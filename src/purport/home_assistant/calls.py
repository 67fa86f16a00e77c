"""Words a command and its targets as the intents that Home Assistant runs."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from .domains import ABOUT_TARGETS, ARTIST, INSTEAD, KIND, TITLE, group_of
from .home import Place, Thing
from .names import Names
from .replies import SAID, Phrasebook
from .targets import Order, Unmet

_TEMPERATURE = "HassClimateGetTemperature"


class Call(NamedTuple):
    intent: str
    slots: dict[str, Any]
    reply: str | None = None  # a template, for Home Assistant to fill in
    media: str | None = None  # the URI of the library's item that is to be played


def calls_for(order: Order, things: list[Thing], names: Names, phrasebook: Phrasebook) -> list[Call]:
    areas, places = names.home.areas, dict(order.places)
    if order.local and not places and order.here in areas:
        places["area"] = [areas[order.here]]
    if order.intent == _TEMPERATURE and not things and len(order.places.get("area", ())) == 1:
        things = _thermometer(places["area"][0], names)
    if not things:
        for slot in (slot for slot, meant in places.items() if len(meant) > 1):
            raise Unmet(f"no_{slot}", **{slot: order.slots[slot].text})
        if order.local and not places and order.intent != _TEMPERATURE:  # it finds the only one
            raise Unmet("no_intent")
    values = {name: slot.value for name, slot in order.slots.items() if name not in (KIND, ARTIST)}
    values |= {slot: meant[0].names[0] for slot, meant in places.items()}
    if ARTIST in order.slots and TITLE in values:
        values[TITLE] = f"{order.value(ARTIST)} - {values[TITLE]}"  # as Music Assistant takes a search
    said = values | {
        name: slot.text for name, slot in order.slots.items() if slot.text and name not in places
    }
    extra = {SAID: said} | ({"preferred_area_id": order.here} if order.here else {})
    shape = {name for name, slot in order.slots.items() if slot.text or slot.id or name not in ABOUT_TARGETS}
    if not things:
        return [
            Call(
                order.intent,
                values | extra,
                phrasebook.response(order.intent, shape, order.value("domain"), order.words),
            )
        ]

    first = things[0]
    intent = INSTEAD.get((order.intent, first.domain), order.intent)
    said["name"] = first.names[0]
    if first.area in areas and not order.places:
        said["area"] = areas[first.area].names[0]
    shape = shape - {KIND} | ({"name"} if intent != order.intent else set())
    reply = phrasebook.response(intent, shape, group_of(first.domain), order.words)
    if not intent.startswith("Hass"):  # the user's own scripts expect a name, as the default agent gives
        return [Call(intent, values | {"name": first.names[0]} | extra, reply)]
    if intent == "HassVacuumCleanArea":
        return [Call(intent, values | {"name": first.id} | extra, reply)]
    if len(things) > 1 and not order.named and {*things} == _found_by(values, places, names):
        return [Call(intent, values | extra, reply)]
    rest = {name: value for name, value in values.items() if name not in ABOUT_TARGETS}
    media = order.slots[TITLE].id if TITLE in values and first.platform == "music_assistant" else None
    return [
        Call(
            INSTEAD.get((order.intent, thing.domain), order.intent),
            rest | {"name": thing.id, "domain": thing.domain} | extra,
            reply if thing is first else None,
            media,
        )
        for thing in things
    ]


def _thermometer(area: Place, names: Names) -> list[Thing]:
    """Return the area's one temperature sensor if it has no thermostat. Home Assistant must be told of it."""
    thermostats, sensors = (
        [t for t in names.by_domain.get(d, ()) if t.area in area.areas] for d in ("climate", "sensor")
    )
    sensors = [thing for thing in sensors if thing.device_class == "temperature"]
    if not thermostats and not sensors:
        raise Unmet("no_domain_in_area", domain="climate", area=area.names[0])
    return sensors if len(sensors) == 1 and not thermostats else []


def _found_by(values: Mapping[str, Any], places: Mapping[str, list[Place]], names: Names) -> set[Thing]:
    """Return what Home Assistant would find by itself, in one call."""
    return {
        thing
        for thing in names.by_domain.get(values.get("domain", ""), ())
        if values.get("device_class") in (None, thing.device_class)
        and all(thing.area in meant[0].areas for meant in places.values())
    }
