"""The projects that the built-in scorer is fitted on, each with labelled requests.

Most are drawn from the training splits of public sets. Those in assistants/ are model-written and
model-labelled, and have what public sets lack: thin templates, closed slots, and near misses. So are the
requests in homes/, which are for Home Assistant's sentences in other languages than English.
"""

from collections import defaultdict
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.homes import load_tests, other_languages, project_for
from purport.data.catalogs import catalog_of
from purport.data.projects.sources import read_examples, read_project
from purport.data.records import Entry, Project, SlotSpec
from purport.data.tables import read_table
from purport.deciding.habits import TITLES
from purport.training.pieces import assembled, pieces_of
from purport.training.templates import sample_templates

# A family's sets share their sentences or their writers. Each has its file, its language and its draws.
FAMILIES = {
    "clinc150": [("nlu/clinc150/train.jsonl.gz", "en", 70)],
    "slurp": [
        ("nlu/hwu64/train.jsonl.gz", "en", 50),
        ("nlu/slurp/train.jsonl.gz", "en", 16),
        ("nlu/massive_de-DE/train.jsonl.gz", "de", 16),
        ("nlu/massive_zh-CN/train.jsonl.gz", "zh", 16),
    ],
    "snips": [("nlu/snips/train.jsonl.gz", "en", 12)],
    "rasa": [("projects/rasa/rasa-demo", "en", 20), ("projects/rasa/financial-demo", "en", 4)],
}
INTENTS = (1, 2, 3, 5, 8, 12, 12, 12, 12, 20, 30, 50)
EXAMPLES = (1, 2, 3, 5, 5, 5, 5, 8, 10, 20, 50)
REQUESTS = 160  # in scope, and as many strays
UNKNOWN_LANGUAGE = 0.1  # of the draws, so that the scorer also serves a language that has no file


class Labelled(NamedTuple):
    text: str
    intent: str | None  # None for one to refuse
    slots: dict[str, str]  # as said, or as resolved; "*" stands for any value
    kind: str


def labelled(example):
    slots = {span.slot: example.text[span.start : span.end] for span in example.slots}
    return Labelled(example.text, example.intent, slots, "plain")


def read_requests(path):
    columns = read_table(path, {}, ["text"]).columns
    kinds = columns.get("kind") or ["" for _ in columns["text"]]
    return [
        Labelled(text, intent or None, dict(pair.split("=") for pair in slots.split(";") if pair), kind)
        for text, intent, slots, kind in zip(
            columns["text"], columns["intent"], columns["slots"], kinds, strict=True
        )
    ]


def assistants(folder):
    for path in sorted(folder.glob("*/purport.yml")):
        yield read_project([path]), read_requests(path.with_name("requests.tsv"))


def drawn(project, count):
    """Return requests that fit the project's templates, drawn apart from those that it trains on."""
    examples = [e for e in sample_templates(project, seed=1) if not any(span.unlisted for span in e.slots)]
    return [
        Labelled(
            example.text,
            example.intent,
            dict(example.fixed)
            | {
                project.slots[span.slot].reported_as or span.slot: example.text[span.start : span.end]
                for span in example.slots
            },
            "drawn",
        )
        for example in Random(0).sample(examples, min(count, len(examples)))
    ]


def with_titles(model, titles, count):
    """Return the project's own examples with real titles that its lists lack."""
    slots, random, made = {slot.key for slot in model.slots if slot.kind == TITLES}, Random(0), []
    examples = [e for e in model.examples() if any(span.slot in slots for span in e.slots) and not e.fixed]
    for example in random.choices(examples, k=count if examples and model.language == "en" else 0):
        pieces = [
            p._replace(text=random.choice(titles)) if p.slot in slots else p for p in pieces_of(example)
        ]
        if not any(span.unlisted for span in example.slots) and sum(p.slot in slots for p in pieces) == 1:
            made.append(labelled(assembled(example, pieces))._replace(kind="drawn"))
    return made


def by_intent(examples):
    groups = defaultdict(list)
    for example in examples:
        groups[example.intent].append(example)
    return groups


def draw(groups, language, intents, size, random):
    """Return a project of some of the intents, with its other examples and the other intents' as requests."""
    names = sorted(name for name, own in groups.items() if name != "oos" and len(own) > 4)
    chosen = random.sample(names, min(intents, len(names)))
    examples, inside = [], []
    for name in chosen:
        own = random.sample(groups[name], len(groups[name]))
        taken = min(size, len(own) * 4 // 5)
        examples += own[:taken]
        inside += own[taken:][: 3 + 3 * REQUESTS // len(chosen)]
    others = [example for name, own in groups.items() if name not in chosen for example in own]
    count = REQUESTS * (1 + len(chosen) // 30)
    requests = [*map(labelled, random.sample(inside, min(count, len(inside))))]
    requests += [
        Labelled(e.text, None, {}, "stray") for e in random.sample(others, min(len(requests), len(others)))
    ]
    listed = random.sample(others, min(random.choice((0, 0, 0, 0, 3, 20)), len(others)))
    return Project(
        language, examples, _catalogs(groups, examples, random), [e.text for e in listed]
    ), requests


def _catalogs(groups, examples, random):
    """Give some slots a catalog that has most of their values."""
    values = defaultdict(set)
    for example in (example for own in groups.values() for example in own):
        for span in example.slots:
            values[span.slot].add(example.text[span.start : span.end])
    used = sorted({span.slot for example in examples for span in example.slots})
    share = random.choice((0, 0.5, 1))
    listed = {slot: [Entry(name) for name in sorted(values[slot]) if random.random() < 0.8] for slot in used}
    return {
        slot: SlotSpec([catalog_of(entries, slot)] if entries and random.random() < share else [])
        for slot, entries in listed.items()
    }


def projects_of(family, data):
    if family == "assistants":
        yield from assistants(Path(__file__).with_name("assistants"))
        return
    if family == "homes":
        for root, code in other_languages(data):
            project = project_for(root, load_tests(root, code)[0], code)
            yield project, read_requests(Path(__file__).with_name("homes") / f"{code}.tsv")
        return
    for file, language, draws in FAMILIES[family]:
        groups, random = by_intent(read_examples(data / file)), Random(file)
        for _ in range(draws):
            code = "und" if random.random() < UNKNOWN_LANGUAGE else language
            yield draw(groups, code, random.choice(INTENTS), random.choice(EXAMPLES), random)
        for size in (10, 80, 1500) if draws > 10 else ():
            yield draw(groups, language, len(groups) * 7 // 8, size, random)
