"""What the agent knows of a home."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

Row = Mapping[str, Any]


class Thing(Struct, frozen=True):
    """An entity that is exposed to Assist."""

    id: str
    names: tuple[str, ...]  # its own, and then its aliases
    area: str | None = None
    device_class: str | None = None
    features: int = 0
    platform: str = ""

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]


class Place(Struct, frozen=True):
    """An area or a floor."""

    names: tuple[str, ...]
    areas: frozenset[str]


class Home(Struct, frozen=True):
    things: list[Thing] = []
    areas: dict[str, Place] = {}
    floors: dict[str, Place] = {}
    whereabouts: dict[str, str] = {}  # the area of each device and satellite
    hidden: list[Thing] = []  # not exposed. Their names only keep a request from reaching a look-alike


def described(state: Row) -> tuple[str, str | None, int]:
    """Return all that a `Thing` takes from a state."""
    attributes = state["attributes"]
    name = attributes.get("friendly_name") or state["entity_id"].partition(".")[2].replace("_", " ")
    features = attributes.get("supported_features")
    return str(name), attributes.get("device_class"), features if isinstance(features, int) else 0


def home_of(
    states: Iterable[Row],
    exposed: set[str],
    entries: Mapping[str, Row | None],
    registries: Mapping[str, list[Row]],
) -> Home:
    """`registries` has the rows of areas, floors and devices, and `entries` those of entities."""
    devices = {row["id"]: row for row in registries["device"]}
    whereabouts = {
        key: area
        for key, row in devices.items()
        if (area := row["area_id"] or devices.get(row.get("parent_device_id"), {}).get("area_id"))
    }
    things, hidden = [], []
    for state in states:
        key, (name, device_class, features) = state["entity_id"], described(state)
        entry = entries.get(key) or {}
        area = entry.get("area_id") or whereabouts.get(entry.get("device_id"))
        if area and key.startswith("assist_satellite."):
            whereabouts[key] = area
        if key in exposed:
            things.append(
                Thing(key, _names(name, entry), area, device_class, features, entry.get("platform", ""))
            )
        else:
            hidden.append(Thing(key, (name,)))
    rooms = registries["area"]
    areas = {row["area_id"]: Place(_names(row["name"], row), frozenset([row["area_id"]])) for row in rooms}
    floors = {
        row["floor_id"]: Place(
            _names(row["name"], row),
            frozenset(room["area_id"] for room in rooms if room["floor_id"] == row["floor_id"]),
        )
        for row in registries["floor"]
    }
    return Home(things, areas, floors, whereabouts, hidden)


def _names(name: str, row: Row) -> tuple[str, ...]:
    return (name, *(alias for alias in row.get("aliases", ()) if alias))
