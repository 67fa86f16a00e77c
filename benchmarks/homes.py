"""Home Assistant's sentences as a project, with the home and the labelled requests of its tests."""

import tarfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import hassil
import yaml

from purport.data.projects.sources import read_project
from purport.data.tables import write_table

_KINDS = {"name": "entities", "area": "areas", "floor": "floors"}


class Case(NamedTuple):
    text: str
    intent: str | None
    slots: dict[str, Any]  # a list stands for any one of its items


def other_languages(data: Path) -> Iterator[tuple[Path, str]]:
    """Yield the root folder and the code of each language in the archive."""
    with TemporaryDirectory() as scratch:
        with tarfile.open(data / "projects/hassil/home-assistant-de-es-pl-zh.tar.gz") as archive:
            archive.extractall(scratch, filter="data")
        root = Path(scratch, "intents")
        yield from ((root, folder.name) for folder in sorted((root / "sentences").iterdir()))


def load_tests(root: Path, code: str = "en") -> tuple[dict[str, list[dict]], list[Case]]:
    """Return the tests' home, and their sentences without the slots that only a satellite supplies."""
    home, cases = {"entities": [], "areas": [], "floors": []}, []
    for path in sorted((root / "tests" / code).rglob("*.yaml"), key=lambda path: (len(path.parts), path)):
        document = yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)
        for kind, rows in home.items():
            for row in document.get(kind, ()):
                domain = row.get("domain") or row.get("id", "").partition(".")[0] * (kind == "entities")
                name, *aliases = hassil.sample_expression(hassil.parse_sentence(row["name"]).expression)
                known = {
                    "name": name,
                    "aliases": "|".join(aliases),
                    "domain": domain,
                    "device_class": row.get("attributes", {}).get("device_class", ""),
                }
                if (
                    not any((old["name"].lower(), old["domain"]) == (name.lower(), domain) for old in rows)
                    or known["device_class"]
                ):
                    rows.append(known)
        for test in document.get("tests", ()):
            expected = test.get("intent") or {"name": path.parent.name, "slots": test.get("slots")}
            slots, room = expected.get("slots") or {}, expected.get("context", {}).get("area")
            for text in test["sentences"]:
                unsaid = room and slots.get("area") == room and room.lower() not in text.lower()
                cases.append(
                    Case(
                        text, expected["name"], {k: v for k, v in slots.items() if k != "area" or not unsaid}
                    )
                )
    return home, cases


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
