"""Home Assistant's sentences as a project, with the home and the labelled requests of its tests."""

import tarfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import hassil
import yaml

from purport import Engine
from purport.data.projects.sources import read_project
from purport.data.tables import write_table

_KINDS = {"name": "entities", "area": "areas", "floor": "floors"}


class Case(NamedTuple):
    text: str
    intent: str | None
    slots: dict[str, Any]  # a list stands for any one of its items
    home: dict[str, list[dict]] | None = None  # of its test file, or of the language's fixtures
    implied: tuple[str, ...] = ()  # the domains that its sentence file infers, which a test need not repeat


def other_languages(data: Path) -> Iterator[tuple[Path, str]]:
    """Yield the root folder and the code of each language in the archive."""
    with TemporaryDirectory() as scratch:
        with tarfile.open(data / "projects/hassil/home-assistant-de-es-pl-zh.tar.gz") as archive:
            archive.extractall(scratch, filter="data")
        root = Path(scratch, "intents")
        yield from ((root, folder.name) for folder in sorted((root / "sentences").iterdir()))


def load_tests(root: Path, code: str = "en") -> tuple[dict[str, list[dict]], list[Case]]:
    """Return the tests' homes as one, and their sentences without the slots that a satellite supplies."""
    whole, cases, folder = _home_of({}), [], root / "tests" / code
    fixtures = _home_of(_read(folder / "_fixtures.yaml"))
    for path in sorted(folder.rglob("*.yaml"), key=lambda path: (len(path.parts), path)):
        document = _read(path)
        home = _home_of(document)
        for kind, rows in whole.items():
            for row in home[kind]:
                known = any(
                    (old["name"].lower(), old["domain"]) == (row["name"].lower(), row["domain"])
                    for old in rows
                )
                if not known or row["device_class"]:
                    rows.append(row)
        blocks = _read(root / "sentences" / code / path.relative_to(folder)).get("data", ())
        implied = tuple(block["inferred_domain"] for block in blocks if "inferred_domain" in block)
        for test in document.get("tests", ()):
            expected = test.get("intent") or {"name": path.parent.name, "slots": test.get("slots")}
            slots, room = expected.get("slots") or {}, expected.get("context", {}).get("area")
            for text in test["sentences"]:
                unsaid = room and slots.get("area") == room and room.lower() not in text.lower()
                said = {k: v for k, v in slots.items() if k != "area" or not unsaid}
                cases.append(
                    Case(text, expected["name"], said, fixtures if path.parent == folder else home, implied)
                )
    return whole, cases


def _read(path: Path) -> dict:
    return yaml.load(path.read_text("utf-8"), yaml.CSafeLoader) if path.exists() else {}


def _home_of(document: dict) -> dict[str, list[dict]]:
    home = {kind: [] for kind in _KINDS.values()}
    for kind, rows in home.items():
        for row in document.get(kind) or ():
            name, *aliases = hassil.sample_expression(hassil.parse_sentence(row["name"]).expression)
            rows.append(
                {
                    "name": name,
                    "aliases": "|".join(aliases),
                    "domain": row.get("domain") or row.get("id", "").partition(".")[0] * (kind == "entities"),
                    "device_class": row.get("attributes", {}).get("device_class", ""),
                }
            )
    return home


def moved_to(engine: Engine, whole: dict[str, list[dict]], home: dict[str, list[dict]]) -> Engine:
    """Return an engine that was trained on the whole, without the names that this home lacks."""
    moved = Engine(engine.model)
    for slot, kind in _KINDS.items():
        own = {row["name"].lower() for row in home[kind]}
        others = {row["name"] for row in whole[kind] if row["name"].lower() not in own}
        for key, info in moved.slots.items():
            if others and info.name == slot and info.closed:
                moved.remove_entries(key, sorted(others))
    return moved


def project_for(root: Path, home: dict[str, list[dict]], code: str = "en"):
    with TemporaryDirectory() as scratch:
        catalogs = {}
        for slot, rows in zip(_KINDS, home.values(), strict=True):
            catalogs[slot] = [Path(scratch, f"{slot}.csv")]
            columns = list(rows[0]) if slot == "name" else ["name"]
            write_table(catalogs[slot][0], columns, [[row[column] for column in columns] for row in rows])
        return read_project(
            [root], {slot: files for slot, files in catalogs.items() if home[_KINDS[slot]]}, code
        )
