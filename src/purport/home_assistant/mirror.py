"""Keeps a copy of what Home Assistant knows of its home."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from .connection import CommandError, Connection
from .home import Home, Row, described, home_of
from .sentences import everyday

_REGISTRIES = ("area", "floor", "device")
_SETTLING = 0.1  # seconds, as changes come in bursts
_POLL = 3  # seconds. No event tells when an entity outside the registry is exposed or hidden
# Home Assistant's sentences have their own words for lights and fans.
_KINDS = ("vacuum", "lawn_mower", "lock", "valve", "climate", "humidifier", "water_heater", "todo")
_CLASSED = ("media_player", "cover", "sensor", "binary_sensor")
# Other binary sensors are called "Light" and the like.
_SENSED = ("door", "garage_door", "window", "motion", "smoke")


class Mirror:
    def __init__(self) -> None:
        self._states: dict[str, Row] = {}
        self._changed = asyncio.Event()

    def state_of(self, entity: str) -> str:
        return str(self._states[entity]["state"]) if entity in self._states else "unavailable"

    async def homes(self, connection: Connection) -> AsyncIterator[tuple[Home, str]]:
        """Yield the home and its language now, and whenever they change, until the connection is lost."""
        if (await connection.ask("get_config"))["state"] != "RUNNING":
            raise ConnectionError("it is starting")
        await connection.ask("subscribe_events", self._take_state, event_type="state_changed")
        for event in (
            *(f"{registry}_registry_updated" for registry in (*_REGISTRIES, "entity")),
            "core_config_updated",
        ):
            await connection.ask("subscribe_events", lambda _: self._changed.set(), event_type=event)
        self._states = {row["entity_id"]: _pared(row) for row in await connection.ask("get_states")}
        known = None
        while True:
            listed = (await connection.ask("homeassistant/expose_entity/list"))["exposed_entities"]
            exposed = {entity for entity, to in listed.items() if to.get("conversation")}
            if self._changed.is_set() or exposed != known:
                self._changed.clear()
                known = exposed
                yield await self._read(connection, exposed), (await connection.ask("get_config"))["language"]
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL)
                await asyncio.sleep(_SETTLING)

    async def _read(self, connection: Connection, exposed: set[str]) -> Home:
        wanted = [key for key in self._states if key in exposed or key.startswith("assist_satellite.")]
        entries = await connection.ask("config/entity_registry/get_entries", entity_ids=wanted)
        rows = {
            registry: await connection.ask(f"config/{registry}_registry/list") for registry in _REGISTRIES
        }
        return home_of(self._states.values(), exposed, entries, rows)

    def _take_state(self, event: dict[str, Any]) -> None:
        entity, new = event["data"]["entity_id"], event["data"]["new_state"]
        old = self._states.get(entity)
        if new:
            self._states[entity] = _pared(new)
        else:
            self._states.pop(entity, None)
        if (old and described(old)) != (new and described(new)):
            self._changed.set()


def _pared(state: Row) -> Row:
    kept = {
        key: state["attributes"].get(key) for key in ("friendly_name", "device_class", "supported_features")
    }
    return {"entity_id": state["entity_id"], "state": state["state"], "attributes": kept}


async def read_kinds(connection: Connection, language: str) -> dict[str, list[str]]:
    """Return what devices are called in the language: our words, and those of Home Assistant's pages."""
    kinds = {
        kind: [word.text() for word in words.items()]
        for root in everyday(language)
        for kind, words in root.get("kinds").fields().items()
    }
    with suppress(CommandError):  # it may run without its pages
        found = await connection.ask(
            "frontend/get_translations",
            language=language,
            category="entity_component",
            integration=[*_KINDS, *_CLASSED],
        )
        for key, word in sorted(found["resources"].items()):
            _, domain, _, device_class, *rest = key.split(".")
            is_kind = (
                device_class in _SENSED
                if domain == "binary_sensor"
                else (domain in _KINDS) == (device_class == "_")
            )
            if rest == ["name"] and is_kind:
                own = kinds.setdefault(f"{domain}.{device_class}".removesuffix("._"), [])
                own += [word] * (word.lower() not in map(str.lower, own))
    return kinds
