"""Other people's assistants, trained as they are: Rasa, Snips and Home Assistant projects.

The two files of rewordings are model-written and model-labelled. A request with no intent should be refused.
Nothing was tuned on the fresh ones.
"""

import logging
import sys
import time
from collections import Counter
from itertools import chain, groupby, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import hassil
import yaml

from purport.data.projects.sources import read_project
from purport.data.tables import read_table
from purport.training import train_project

from .homes import Case, load_tests, moved_to, other_languages, project_for
from .peers import BEST, SvmAndCrfsuite

FOLDS = 5
_ROOMS = "boathouse, sunroom, loft, scullery, porch, studio, games room, laundry room, front garden, gym"
_DEVICES = "toaster, humidifier, speaker, projector, fountain, blanket"
UNKNOWN = [
    ("switch off the lights in the {}", _ROOMS),
    ("turn the {} lights on", _ROOMS),
    ("{} fans off", _ROOMS),
    ("make the lights in the {} blue", _ROOMS),
    ("close the curtains in the {}", _ROOMS),
    ("turn on the {}", _DEVICES),
    ("switch the kitchen {} off", _DEVICES),
    ("turn off the {} in the office", _DEVICES),
]


def main(data: Path) -> None:
    logging.getLogger("purport").setLevel(logging.ERROR)
    every_project(data / "projects")
    rasa_fifths(data / "projects" / "rasa")
    home_assistant(data / "projects" / "hassil" / "home-assistant-en")
    five_languages(data)


def every_project(folder: Path) -> None:
    print(
        "\n| Project | Examples | Templates | Slots | Listed as unused | Training, CPU s |\n"
        + "|---" * 6
        + "|"
    )
    paths = (path for kind in ("hassil", "rasa", "snips") for path in sorted((folder / kind).iterdir()))
    for path in (path for path in paths if path.suffix != ".gz"):
        start = time.process_time()
        project = read_project([path])
        train_project(project)
        sizes = " | ".join(
            str(len(p)) for p in (project.examples, project.templates, project.slots, project.unused)
        )
        print(f"| {path.parent.name}/{path.name} | {sizes} | {time.process_time() - start:.1f} |")


def rasa_fifths(folder: Path) -> None:
    """Hold out each fifth of the distinct texts in turn. Purport's refusal is off, as the peer has none."""
    print("\n| Rasa project | System | Intent | Slot F1 | Whole frame |\n" + "|---" * 5 + "|")
    for path in sorted(folder.iterdir()):
        examples = read_project([path]).examples
        texts = sorted({example.text.lower() for example in examples})
        tallies = {"Purport": Counter(), "LinearSVC + CRFsuite": Counter()}
        # In a small project one shuffle's luck outweighs the difference between the systems.
        for shuffle, fold in product(range(4 if len(texts) < 1000 else 1), range(FOLDS)):
            Random(shuffle).shuffle(order := list(texts))
            fifth = set(order[fold::FOLDS])
            held = [example for example in examples if example.text.lower() in fifth]
            project = _without(path, {example.origin for example in held})
            engine, said = train_project(project), [example.text for example in held]
            answers = (
                engine.parse_many(said, refuse=False),
                SvmAndCrfsuite(project.examples, BEST).parse_many(said),
            )
            for tally, results in zip(tallies.values(), answers, strict=True):
                for example, result in zip(held, results, strict=True):
                    gold, spans = ({(s.slot, s.start, s.end) for s in row.slots} for row in (example, result))
                    right = result.intent == example.intent
                    tally.update(rows=1, intents=right, frames=right and spans == gold)
                    tally.update(hits=2 * len(spans & gold), spans=len(spans) + len(gold))
        for name, tally in tallies.items():
            pairs = ("intents", "rows"), ("hits", "spans"), ("frames", "rows")
            scores = " | ".join(f"{100 * tally[part] / tally[whole]:.1f}" for part, whole in pairs)
            print(f"| {path.name} | {name} | {scores} |")


def _without(path: Path, origins: set[str]):
    """Read a copy that lacks some lines, since a held-out example must not define a synonym either."""
    with TemporaryDirectory() as scratch:
        for number, file in enumerate(sorted(path.rglob("*.yml"))):
            lines = enumerate(file.read_text("utf-8").split("\n"), 1)
            kept = "\n".join(line for at, line in lines if f"{file}:{at}" not in origins)
            Path(scratch, f"{number}.yml").write_text(kept, "utf-8")
        return read_project([Path(scratch)])


def home_assistant(root: Path) -> None:
    home, own = load_tests(root)
    engine, grammar = train_project(project_for(root, home)), Hassil(root, home)
    written, fresh = map(_written, ("rewordings.tsv", "fresh_rewordings.tsv"))
    systems = {
        "Purport": lambda text: answer(engine, text),
        "Purport, --no-refuse": lambda text: answer(engine, text, refuse=False),
        "hassil": grammar.answer,
    }
    sets = {
        "Home Assistant's tests": own,
        "Rewordings": [case for case in written if case.intent],
        "Requests to refuse": [case for case in written if not case.intent],
        "Fresh rewordings": [case for case in fresh if case.intent],
        "Fresh requests to refuse": [case for case in fresh if not case.intent],
        "Unknown rooms and devices": [
            Case(frame.format(word), None, {}) for frame, words in UNKNOWN for word in words.split(", ")
        ],
    }
    print("\n| Sentences | System | Right | Refused | Wrong action |\n" + "|---" * 5 + "|")
    for title, cases in sets.items():
        for name, system in systems.items():
            tally = Counter(verdict(case, system(case.text)) for case in cases)
            print(f"| {title} ({len(cases)}) | {name} | {_shares(tally)} |")


def _written(name: str) -> list[Case]:
    table = read_table(Path(__file__).with_name(name), {}, ["text"])
    return [
        Case(text, intent or None, dict(pair.split("=") for pair in slots.split(";") if pair))
        for text, intent, slots in zip(*table.columns.values(), strict=True)
    ]


def five_languages(data: Path) -> None:
    """Each test file has its own home. With all in one, a file's names can shadow another's words."""
    print("\n| Language | Home | System | Right | Refused | Wrong action |\n" + "|---" * 6 + "|")
    english = data / "projects" / "hassil" / "home-assistant-en"
    for root, code in chain([(english, "en")], other_languages(data)):
        whole, cases = load_tests(root, code)
        engine, grammar = train_project(project_for(root, whole, code)), Hassil(root, whole, code)
        homes = {
            "All in one": [(whole, cases)],
            "Each test's own": [(home, [*own]) for home, own in groupby(cases, lambda case: case.home)],
        }
        for title, groups in homes.items():
            tallies = {"Purport": Counter(), "hassil": Counter()}
            for home, own in groups:
                moved = moved_to(engine, whole, home)
                grammar.move_to(home)
                tallies["Purport"].update(verdict(case, answer(moved, case.text)) for case in own)
                tallies["hassil"].update(verdict(case, grammar.answer(case.text)) for case in own)
            for name, tally in tallies.items():
                print(f"| {code} ({len(cases)}) | {title} | {name} | {_shares(tally)} |", flush=True)


def _shares(tally: Counter) -> str:
    return " | ".join(f"{100 * tally[key] / tally.total():.1f}" for key in ("right", "refused", "wrong"))


def answer(engine, text: str, *, refuse: bool = True) -> Case:
    result = engine.parse(text, refuse=refuse)
    return Case(text, result.intent, {slot.slot: slot.value for slot in result.slots})


def verdict(expected: Case, found: Case) -> str:
    def plain(value: Any) -> str:
        return (
            f"{value:g}"
            if isinstance(value, int | float)
            else str(value).strip(" .?!").replace("'", "").lower()
        )

    if found.intent is None:
        return "refused"
    slots = {*found.slots}
    if "domain" not in expected.slots and found.slots.get("domain") in expected.implied:
        slots.remove("domain")
    same = slots == expected.slots.keys() and all(
        plain(found.slots[slot]) in map(plain, value if isinstance(value, list) else [value])
        for slot, value in expected.slots.items()
    )
    return "right" if same and found.intent == expected.intent else "wrong"


class Hassil:
    """The same sentences and home, matched as Home Assistant does, from a satellite in some room."""

    def __init__(self, root: Path, home: dict[str, list[dict]], code: str = "en") -> None:
        def merged(*patterns: str) -> dict:
            found: dict = {"language": code, "intents": {}}
            for path in sorted(path for pattern in patterns for path in root.glob(pattern)):
                hassil.merge_dict(found, yaml.safe_load(path.read_text("utf-8")))
            return found

        everything = merged(f"sentences/{code}/*.yaml")
        newer = merged(f"rules/{code}/*.yaml", "lists/*.yaml", f"lists/{code}/*.yaml")
        groups = yaml.safe_load((root / "intents.yaml").read_text("utf-8"))
        for path in sorted(root.glob(f"sentences/{code}/*/*.yaml")):
            for block in yaml.safe_load(path.read_text("utf-8"))["data"]:
                block |= {key: newer[key] | block.get(key, {}) for key in ("expansion_rules", "lists")}
                if domains := block.pop("name_domains", None):
                    if isinstance(domains, str):
                        combination = groups[path.parent.name]["slot_combinations"][path.stem]
                        domains = combination.get("name_domain_groups", {}).get(domains, domains)
                    block["requires_context"] = {"domain": domains}
                if domain := block.pop("inferred_domain", None):
                    block["slots"] = {"domain": domain}
                everything["intents"].setdefault(path.parent.name, {"data": []})["data"].append(block)
        self._intents = hassil.Intents.from_dict(everything)
        self.move_to(home)

    def move_to(self, home: dict[str, list[dict]]) -> None:
        self._lists = {
            slot: hassil.TextSlotList.from_tuples(
                [
                    (said, row["name"], {key: row[key] for key in ("domain", "device_class") if row[key]})
                    for row in rows
                    for said in filter(None, [row["name"], *row["aliases"].split("|")])
                ],
                allow_template=False,
            )
            for slot, rows in zip(("name", "area", "floor"), home.values(), strict=True)
        }

    def answer(self, text: str) -> Case:
        room = "the satellite's room"
        found = hassil.recognize_best(
            text, self._intents, self._lists, intent_context={"area": room}, best_slot_name="name"
        )
        if found is None:
            return Case(text, None, {})
        return Case(
            text, found.intent.name, {e.name: e.value for e in found.entities_list if e.value != room}
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
