"""Homes with requests, and whether a request changed the states that it should."""

from collections.abc import Callable, Iterator
from csv import DictReader
from fnmatch import filter as matching
from pathlib import Path
from typing import NamedTuple

import yaml

_FEATURES = {
    "fan": 1, "cover": 7, "valve": 7, "climate": 1 | 128 | 256, "vacuum": 8192 | 16 | 8, "lawn_mower": 5,
    "todo": 1, "media_player": 1 | 4 | 8 | 16 | 32 | 128 | 256 | 512 | 1024 | 16384 | 4194304,
}  # fmt: skip
_STATES = {
    "cover": "closed", "valve": "closed", "lock": "locked", "climate": "heat", "media_player": "idle",
    "vacuum": "docked", "lawn_mower": "docked", "todo": "0",
}  # fmt: skip
_READINGS = {"temperature": (12, "°C"), "humidity": (55, "%")}
_BEFORE = {"off": "on", "closed": "open", "locked": "unlocked", "returning": "cleaning", "playing": "paused"}
_COLOURS = {"red": [255, 0, 0], "green": [0, 128, 0], "blue": [0, 0, 255]}
_PLAYER = {
    "on": {"state": "idle"}, "next": {"media_track": 1}, "previous": {"media_track": -1},
    "louder": {"volume_level": 0.6}, "quieter": {"volume_level": 0.4}, "muted": {"is_volume_muted": True},
}  # fmt: skip


class Case(NamedTuple):
    kind: str
    text: str
    device: str | None  # that heard it
    setup: dict[str, dict]
    verdict: Callable[[dict], str]  # of a reply: "right", "failed", or "wrong" if something wrong was done


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return [*DictReader(file, delimiter="\t", quoting=3)]


def written_home(folder: Path, language: str) -> dict:
    """Read a home.tsv. Each area has a satellite of its id, and an id with "!" is not exposed."""
    home, floors = {"floors": [], "areas": [], "devices": [], "entities": []}, {}
    for row in _rows(folder / "home.tsv"):
        (kind, _, key), (name, *aliases) = row["id"].lstrip("!").partition("."), row[language].split("|")
        named = {"name": name, "aliases": aliases}
        if kind == "floor":
            floors[key] = name
            home["floors"].append(named)
        elif kind == "area":
            home["areas"].append(named | {"id": key, "floor": floors.get(row["place"])})
            home["devices"].append({"id": key, "name": f"Satellite {key}", "area": key})
        else:
            home["entities"].append(entity(row["id"], name, row["place"], row["class"]) | named)
    return home


def entity(key: str, name: str, area: str | None = None, device_class: str = "") -> dict:
    kind = key.lstrip("!").partition(".")[0]
    state, unit = _READINGS.get(device_class, (_STATES.get(kind, "off"), None))
    attributes = {
        "device_class": device_class or None,
        "supported_features": _FEATURES.get(kind),
        **({"supported_color_modes": ["rgb"]} if kind == "light" else {}),
        **({"current_temperature": 19} if kind == "climate" else {}),
        **({"native_unit_of_measurement": unit} if unit else {}),
    }
    return {
        "id": key.lstrip("!"),
        "name": name,
        "area": area,
        "state": state,
        "attributes": attributes,
        "exposed": key[0] != "!",
    }


def written_cases(folder: Path, language: str) -> Iterator[Case]:
    """Read a requests.tsv. To tell any other device anything is a wrong action, even if it has no effect."""
    exposed = [row["id"] for row in written_home(folder, language)["entities"] if row["exposed"]]
    for row in _rows(folder / "requests.tsv"):
        pairs = [pair.split("=") for pair in row["expected"].split() if "=" in pair]
        wanted = {key: goal for pattern, goal in pairs for key in matching(exposed, pattern)}
        setup = {key: {"state": state} for key, goal in wanted.items() if (state := _before(key, goal))}
        timers = [["started", int(goal)] for pattern, goal in pairs if pattern == "timer"]
        answers = row["expected"][1:].split("|") if row["expected"].startswith("?") else []

        def verdict(reply: dict, wanted=wanted, timers=timers, answers=answers) -> str:
            told = reply["told"]
            if any(key not in wanted or not _meets(key, wanted[key], now) for key, (_, now) in told.items()):
                return "wrong"
            if reply["timers"] not in ([], timers):
                return "wrong"
            words = reply["speech"].lower().replace(",", " ").replace(".", " ").replace("%", " ").split()
            answered = reply["response"]["response_type"] == "query_answer" and any(map(words.count, answers))
            done = told.keys() == wanted.keys() and reply["timers"] == timers
            return "right" if done and (answered or not answers) else "failed"

        yield Case(row["kind"], row[language], row["from"] or None, setup, verdict)


def _before(key: str, goal: str) -> str | None:
    if key.startswith("media_player."):
        return {"on": "off", "playing": "paused"}.get(goal, "playing")
    return None if key.startswith("climate.") else _BEFORE.get(goal)


def _meets(key: str, goal: str, now: dict) -> bool:
    kind = key.partition(".")[0]
    if goal.startswith("+"):
        return any(part in now["todo_items"][0].lower() for part in goal[1:].split("|"))
    if goal.isdigit():
        levels = {
            "light": {"brightness": round(255 * int(goal) / 100)},
            "fan": {"percentage": int(goal)},
            "climate": {"temperature": int(goal)},
            "media_player": {"volume_level": int(goal) / 100},
        }
        return levels.get(kind, {"current_position": int(goal)}).items() <= now.items()
    if goal in _COLOURS:
        return now.get("rgb_color") == _COLOURS[goal]
    partial = now.get("current_position", 0) % 100 or (
        kind == "light" and {"brightness", "rgb_color"} & now.keys()
    )
    wanted = _PLAYER.get(goal) if kind == "media_player" else None
    return not partial and (wanted or {"state": goal}).items() <= now.items()


def assist_homes(folder: Path) -> Iterator[tuple[dict, list[Case]]]:
    """Read a data set in the format of Allen Porter's "assist", which judges by states alone."""
    for fixtures in sorted(folder.rglob("_fixtures.yaml")):
        files = sorted(set(fixtures.parent.glob("*.yaml")) - {fixtures})
        tests = [
            test for path in files for test in yaml.safe_load(path.read_text("utf-8")).get("tests") or ()
        ]
        cases = [
            Case(
                folder.name, text, test.get("context_device"), _flat(test.get("setup")), _assist_verdict(test)
            )
            for test in tests
            for text in test["sentences"]
        ]
        yield yaml.safe_load(fixtures.read_text("utf-8")), cases


def _flat(states: dict | None) -> dict[str, dict]:
    return {
        key: {name: row[name] for name in row.keys() & {"state"}} | (row.get("attributes") or {})
        for key, row in (states or {}).items()
    }


def _shown(now: dict) -> dict:
    """As Home Assistant does, show a light's brightness and mode only while it is on."""
    if "mode" not in now:
        return now
    mode = now["mode"] if now["state"] == "on" else None
    return now | {
        "color_mode": mode,
        "brightness": now.get("brightness") if mode not in (None, "onoff") else None,
    }


def _assist_verdict(test: dict) -> Callable[[dict], str]:
    expected, ignored = _flat(test.get("expect_changes")), test.get("ignore_changes") or {}
    answers = test.get("expect_response") or []

    def differs(key: str, one: dict, other: dict) -> bool:
        names = {*one, *other} - {*ignored.get(key, ()), "todo_items"}
        return any(
            one.get(name) != other.get(name) and str(one.get(name)) != str(other.get(name)) for name in names
        )

    def verdict(reply: dict) -> str:
        told = {key: [*map(_shown, states)] for key, states in reply["told"].items()}
        if any(key not in expected and differs(key, *states) for key, states in told.items()):
            return "wrong"
        if any(
            key not in told or differs(key, told[key][0] | goal, told[key][1])
            for key, goal in expected.items()
        ):
            return "failed"
        said = [
            answer.lower() in reply["speech"].lower()
            for answer in ([answers] if isinstance(answers, str) else answers)
        ]
        return "right" if any(said) or not said else "failed"

    return verdict
