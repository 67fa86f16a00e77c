"""Made-up devices, as real entities of Home Assistant, and commands to furnish a home with them.

A device is a record of plain values under the names that the assist data sets use.
"""

import asyncio
import json
import logging
import sys
from datetime import timedelta
from functools import reduce
from importlib import import_module
from operator import or_
from pathlib import Path
from time import perf_counter
from types import MappingProxyType

import probatio
from homeassistant import config_entries
from homeassistant.components import conversation, intent, media_player, todo, websocket_api
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.helpers import area_registry, device_registry, entity_registry, floor_registry
from homeassistant.helpers.entity_platform import EntityPlatform

DOMAINS = {
    **{name: name.title().replace("_", "") + "Entity" for name in (
        "light", "switch", "fan", "cover", "valve", "lock", "climate", "media_player", "lawn_mower", "sensor",
        "binary_sensor", "humidifier", "button", "weather", "water_heater",
    )},
    "vacuum": "StateVacuumEntity", "todo": "TodoListEntity", "scene": "Scene", "script": None,
}  # fmt: skip


def _lit(now, brightness=None, rgb_color=None, **_):
    given = {"brightness": brightness, "rgb_color": rgb_color and list(rgb_color)}
    return {"state": "on"} | {key: value for key, value in given.items() if value is not None}


def _moved(now, position):
    return {"state": "open" if position else "closed", "current_position": position}


def _blowing(now, percentage=None, preset_mode=None):
    return {
        "state": "off" if percentage == 0 else "on",
        "percentage": 100 if percentage is None else percentage,
    }


def _to(state):
    return lambda now, **_: {"state": state}


_SWITCH = {"turn_on": _to("on"), "turn_off": _to("off")}
ACTIONS = {
    "light": {"turn_on": _lit, "turn_off": _to("off")},
    **dict.fromkeys(("switch", "humidifier", "water_heater"), _SWITCH),
    "fan": {"turn_on": _blowing, "set_percentage": _blowing, "turn_off": lambda now: _blowing(now, 0)},
    **{
        kind: {
            f"open_{kind}": lambda now: _moved(now, 100),
            f"close_{kind}": lambda now: _moved(now, 0),
            f"set_{kind}_position": _moved,
        }
        for kind in ("cover", "valve")
    },
    "lock": {"lock": _to("locked"), "unlock": _to("unlocked")},
    "climate": {
        "turn_on": _to("heat"),
        "turn_off": _to("off"),
        "set_temperature": lambda now, temperature, **_: {"temperature": temperature},
    },
    "media_player": {
        "turn_on": _to("idle"),
        "turn_off": _to("off"),
        "media_play": _to("playing"),
        "media_pause": _to("paused"),
        "media_next_track": lambda now: {"media_track": now.get("media_track", 0) + 1},
        "media_previous_track": lambda now: {"media_track": now.get("media_track", 0) - 1},
        "set_volume_level": lambda now, volume: {"volume_level": round(volume, 2)},
        "mute_volume": lambda now, mute: {"is_volume_muted": mute},
        "play_media": lambda now, media_type, media_id, **_: {"state": "playing", "media": media_id},
    },
    "vacuum": {"start": _to("cleaning"), "return_to_base": _to("returning"), "stop": _to("idle")},
    "lawn_mower": {"start_mowing": _to("mowing"), "dock": _to("docked")},
    "scene": {"activate": _to("run")},
    "button": {"press": _to("run")},
    "todo": {
        "create_todo_item": lambda now, item: {
            "state": str(len(now.get("todo_items", [])) + 1),
            "todo_items": [*now.get("todo_items", []), item.summary],
        }
    },
}


def _constant(value):
    """Read "cover.CoverEntityFeature.OPEN"."""
    module, *path = str(value).split(".")
    return reduce(getattr, path, import_module(f"homeassistant.components.{module}")) if path else value


class Device:
    _attr_should_poll = False

    def __init__(self, row, told):
        self.entity_id = self._attr_unique_id = row["id"]
        self._attr_name, self._told, given = row["name"], told, row.get("attributes") or {}
        self.start = {"state": row.get("state")} | {
            key: value for key, value in given.items() if not key.startswith(("supported_", "device_class"))
        }
        self._attr_device_class = _constant(given.get("device_class"))
        module, kind = (
            sys.modules[f"homeassistant.components.{self.kind}"],
            self.kind.title().replace("_", ""),
        )
        if flags := getattr(module, f"{kind}EntityFeature", None) or getattr(
            module, f"{kind}ListEntityFeature", None
        ):
            listed = given.get("supported_features") or []
            listed = [*map(_constant, listed)] if isinstance(listed, list) else [listed]
            if self.kind == "fan":  # data sets from before these were features
                listed += [flags.TURN_ON, flags.TURN_OFF]
            self._attr_supported_features = flags(reduce(or_, listed, 0))
        self._modes = [*map(_constant, given.get("supported_color_modes") or ["onoff"])]
        self.start |= {"mode": self._modes[0]} if self.kind == "light" else {}
        self._attr_native_unit_of_measurement = given.get("native_unit_of_measurement")
        self.become(self.start)

    def become(self, now):
        self.now, state = dict(now), now["state"]
        self.now["state"] = state = {True: "on", False: "off"}[state] if isinstance(state, bool) else state
        shown = {
            "is_on": state == "on",
            "is_closed": state != "open",
            "is_locked": state == "locked",
            "native_value": state,
            "reports_position": True,
            "current_valve_position": now.get("current_position", 100 * (state == "open")),
            "current_cover_position": now.get("current_position"),
            "volume_level": now.get("volume_level", 0.5),
            "supported_color_modes": set(self._modes),
            "color_mode": self._modes[0],
            "hvac_mode": state or "heat",
            "hvac_modes": ["off", "heat"],
            "native_temperature_unit": "°C",
            "native_target_temperature": now.get("temperature"),
            "todo_items": [todo.TodoItem(item, item, "needs_action") for item in now.get("todo_items", [])],
            "native_current_temperature": now.get("current_temperature"),
            **{key: now.get(key) for key in ("brightness", "percentage")},
            **({"state": state} if self.kind == "media_player" else {"activity": state}),
        }
        for key, value in shown.items():
            setattr(self, f"_attr_{key}", value)

    def obey(self, change):
        self._told.add(self.entity_id)
        self.become(self.now | change)
        self.async_write_ha_state()


async def _search(self, query):
    """Stand for a streaming service, which has whatever is not in the library."""
    found = media_player.BrowseMedia(
        media_class="track", media_content_id=f"search:{query.search_query}", media_content_type="music",
        title=query.search_query, can_play=True, can_expand=False,
    )  # fmt: skip
    return media_player.SearchMedia(result=[found])


def _class_of(kind):
    def method(action):
        async def act(self, *arguments, **named):
            self.obey(action(self.now, *arguments, **named))

        return act

    methods = {f"async_{name}": method(action) for name, action in ACTIONS.get(kind, {}).items()}
    methods["async_search_media"] = _search
    module = import_module(f"homeassistant.components.{kind}")
    base = (
        getattr(module, DOMAINS[kind])
        if DOMAINS[kind]
        else import_module("homeassistant.helpers.entity").Entity
    )
    return type(base)(kind, (Device, base), {"kind": kind, **methods})


class House:
    def __init__(self, hass, entry):
        self.hass, self.entry, self.told, self.timers = hass, entry, set(), []
        self.things, self.devices, self.platforms, self.classes = (
            {},
            {},
            {},
            {kind: _class_of(kind) for kind in DOMAINS},
        )
        self.saved = Path(hass.config.path("house.json"))

    async def furnish(self, home, language, keep=False):
        hass, self.hass.config.language = self.hass, language
        self.saved.write_text(json.dumps({"home": home, "language": language}))
        areas, floors = area_registry.async_get(hass), floor_registry.async_get(hass)
        entities, devices = entity_registry.async_get(hass), device_registry.async_get(hass)
        if not keep:
            for platform in self.platforms.values():
                await platform.async_reset()
            for remove, keys in (
                (entities.async_remove, self.things),
                (devices.async_remove_device, self.devices.values()),
                (areas.async_delete, areas.areas),
                (floors.async_delete, floors.floors),
            ):
                for key in [*keys]:
                    remove(key)
            self.things, self.devices = {}, {}
        for row in home.get("floors", ()):
            floors.async_get_floor_by_name(row["name"]) or floors.async_create(
                row["name"], aliases={*row["aliases"]}
            )
        rooms = {}
        for row in home.get("areas") or ():
            floor = row.get("floor") and (
                floors.async_get_floor_by_name(row["floor"]) or floors.async_create(row["floor"])
            )
            area = areas.async_get_area_by_name(row["name"]) or areas.async_create(
                row["name"], aliases={*row.get("aliases", ())}, floor_id=floor and floor.floor_id
            )
            rooms[row["id"]] = area.id
        for row in home.get("devices") or ():
            made = devices.async_get_or_create(
                config_entry_id=self.entry.entry_id, identifiers={("house", row["id"])}, name=row["name"]
            )
            devices.async_update_device(made.id, area_id=rooms.get(row.get("area")))
            self.devices[row["id"]] = made.id
            intent.async_register_timer_handler(hass, made.id, lambda event, timer: self._time(event, timer))
        places = {row["id"]: row.get("area") for row in home.get("devices") or ()}
        for row in home["entities"]:
            await self._add(row, rooms.get(row.get("area") or places.get(row.get("device"))))
        return self.devices

    async def _add(self, row, area):
        hass, kind, maker = self.hass, row["id"].partition(".")[0], row.get("platform", "house")
        if kind not in DOMAINS:
            return hass.states.async_set(row["id"], str(row.get("state")), {"friendly_name": row["name"]})
        if (kind, maker) not in self.platforms:
            platform = self.platforms[kind, maker] = EntityPlatform(
                hass=hass, logger=logging.getLogger(__name__), domain=kind, platform_name=maker,
                platform=None, scan_interval=timedelta(1), entity_namespace=None,
            )  # fmt: skip
            platform.async_prepare()
        thing = self.things[row["id"]] = self.classes[kind](row, self.told)
        registry = entity_registry.async_get(hass)
        is_new = not registry.async_get(row["id"])
        await self.platforms[kind, maker].async_add_entities([thing])
        if is_new:
            aliases = [entity_registry.COMPUTED_NAME, *row.get("aliases", ())]
            registry.async_update_entity(row["id"], area_id=area, aliases=aliases)
            async_expose_entity(hass, "conversation", row["id"], row.get("exposed", True))
        return None

    def _time(self, event, timer):
        self.timers.append((str(event), timer.seconds))

    async def say(self, text, agent, setup=None, device=None, conversation_id=None):
        """Without `setup`, the home stays as the last request left it."""
        for key, thing in self.things.items() if setup is not None else ():
            if thing.now != (wanted := thing.start | setup.get(key, {})):
                thing.become(wanted)
                thing.async_write_ha_state()
        await asyncio.sleep(0.02 * bool(setup))  # for the states to reach whoever follows them
        before = {key: thing.now for key, thing in self.things.items()}
        self.told.clear()
        self.timers.clear()
        began = perf_counter()
        result = await conversation.async_converse(
            self.hass, text, conversation_id, Context(), agent_id=agent, device_id=self.devices.get(device)
        )
        seconds = perf_counter() - began
        await asyncio.sleep(0)
        told = {key: (before[key], self.things[key].now) for key in self.told}
        return result.as_dict() | {"told": told, "timers": self.timers, "seconds": seconds}


async def install(hass):
    entry = next(iter(hass.config_entries.async_entries("sun")), None)
    if not entry:  # devices need an entry to belong to, and any integration's will do
        entry = config_entries.ConfigEntry(
            domain="sun", data={}, options={}, title="House", source="ignore", version=1, minor_version=1,
            unique_id=None, discovery_keys=MappingProxyType({}), subentries_data=None,
        )  # fmt: skip
        await hass.config_entries.async_add(entry)
    house = House(hass, entry)

    async def run_script(call):
        for key in call.data["entity_id"]:
            house.things[key].obey({"state": "run"})

    hass.services.async_register("script", "turn_on", run_script)

    @websocket_api.websocket_command({probatio.Required("type"): "house", "do": str, "with": dict})
    @websocket_api.async_response
    async def command(hass, connection, message):
        connection.send_result(message["id"], await getattr(house, message["do"])(**message["with"]))

    websocket_api.async_register_command(hass, command)
    if house.saved.exists():
        await house.furnish(**json.loads(house.saved.read_text()), keep=True)
