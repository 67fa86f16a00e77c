"""Every reader on generated files: tiny, usual, and ten times that. It needs no data folder.

Each is beside the barest library call that takes the file in, which checks nothing and builds no records.
"""

import csv
import json
import time
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import hassil
import numpy as np
import pyoxigraph
import yaml

from purport.data.catalogs import read_catalog
from purport.data.evidence.graphs import read_graph
from purport.data.evidence.queries import read_queries
from purport.data.projects import wordings
from purport.data.projects.sources import read_project
from purport.data.tables import write_table
from purport.text.language import common_words

from .generated import write_lines
from .understanding import heading, line


def names(count, language="en", seed=0):
    """Yield names of two or three uncommon words."""
    words = np.array([word for word in common_words(language)[0][3000:] if word.isalpha()], object)
    space, random = "" if language == "zh" else " ", np.random.default_rng(seed)
    for done in range(0, count, 100_000):
        first, second, third = random.choice(words, (3, min(count - done, 100_000)))
        yield from np.where(random.random(len(first)) < 0.5, first, first + space + third) + space + second


def seconds(count, call, *arguments):
    """Return the CPU time of a call on `count` rows. A tiny one is made twice, to leave out its imports."""
    for _ in range(2 if count <= 10 else 1):
        started = time.process_time()
        result = call(*arguments)
        taken = time.process_time() - started
        del result
    return taken


def shown(taken):
    return f"{taken:.2f} s" if taken >= 0.1 else f"{1000 * taken:.1f} ms"


def rows(pattern, *header, language="en", encoding="utf-8", footer=()):
    """Return a writer of a file with a row per name. The pattern has {name}, {number}, {kind} and {end}."""

    def write(path, count):
        def lines():
            yield from header
            for number, name in enumerate(names(count, language)):
                yield pattern.format(name=name, number=number, kind=number % 97, end=5 + len(name))
            yield from footer

        write_lines(path, lines(), encoding)

    return write


def parquet(path, count):
    TABLE(source := path.with_suffix(".csv"), count)
    duckdb.execute("SET enable_progress_bar = false")
    duckdb.read_csv(str(source)).write_parquet(str(path))


def snips(path, count):
    said = [{"data": [{"text": "play "}, {"text": n, "entity": "e", "slot_name": "s"}]} for n in names(count)]
    path.write_text(json.dumps({"intents": {"play": {"utterances": said}}}), "utf-8")


def split_lines(path):
    return path.read_text("utf-8").split("\n")


def csv_rows(path, encoding="utf-8", delimiter=","):
    with path.open(encoding=encoding, newline="") as file:
        yield from csv.reader(file, delimiter=delimiter)


def json_rows(path):
    with path.open(encoding="utf-8") as file:
        yield from (json.loads(text.rstrip(",\n")) for text in file if len(text) > 2)


def load_yaml(path):
    return yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)


def parse_templates(path):
    return hassil.Intents.from_dict({"language": "en"} | load_yaml(path)).intents["play"].data[0].sentences


def project(path):
    wordings._parse.cache_clear()
    return read_project([path], language="en")


def graph(path):
    deque(read_graph(path, "en", []), 0)


TABLE = rows("{name},s{number},{kind}", "name,id,count")
EXCEL = rows('"{name}";s{number};1.2{kind:02}.000', "Songs", "", "Name;ID;Plays", encoding="utf-16")
OBJECTS = rows('{{"name": "{name}", "id": "s{number}", "count": {kind}}}')
EXAMPLES = rows(
    '{{"text": "play {name}", "intent": "i{kind}", "slots": [{{"slot": "s", "start": 5, "end": {end}}}]}}'
)
MARKED = "    - play [{name}](s)"
TEMPLATES = rows(
    "    - (play|put on) [the] {name} [in {{area}}]", "intents:", " play:", "  data:", "  - sentences:"
)
TRIPLES = rows('<x:{number}> <x:label> "{name}"@en .\n<x:{number}> <x:type> <x:t{kind}> .')
DUMP = rows(
    '{{"id": "Q{number}", "labels": {{"en": {{"value": "{name}"}}, "de": {{"value": "{name}"}}}}, '
    '"claims": {{"P31": [{{"mainsnak": {{"datavalue": {{"value": {{"id": "Q{kind}"}}}}}}}}]}}}},',
    "[",
    footer=["]"],
)
PEERS = {
    "str.split": split_lines,
    "csv": csv_rows,
    "csv, UTF-16": lambda path: csv_rows(path, "utf-16", ";"),
    "json": json_rows,
    "DuckDB": lambda path: duckdb.execute("FROM read_parquet(?)", [str(path)]).fetchall(),
    "PyYAML": load_yaml,
    "hassil": parse_templates,
    "pyoxigraph": lambda path: pyoxigraph.parse(path=path),
}
# What is read, its file, its usual number of rows, its writer, our reader, and the peer.
JOBS = [
    ("Catalog, a list", "a.txt", 1_000_000, rows("{name}"), read_catalog, "str.split"),
    ("Catalog, a Chinese list", "a.txt", 1_000_000, rows("{name}", language="zh"), read_catalog, "str.split"),
    ("Catalog, CSV", "a.csv", 1_000_000, TABLE, read_catalog, "csv"),
    ("Catalog, quoted CSV from a spreadsheet", "a.csv", 100_000, EXCEL, read_catalog, "csv, UTF-16"),
    ("Catalog, JSON Lines", "a.jsonl", 100_000, OBJECTS, read_catalog, "json"),
    ("Catalog, Parquet", "a.parquet", 100_000, parquet, read_catalog, "DuckDB"),
    ("Background queries", "a.txt", 300_000, rows("{name}"), read_queries, "str.split"),
    ("Examples, JSON Lines", "a.jsonl", 13_000, EXAMPLES, project, "json"),
    ("Examples, CSV", "a.csv", 13_000, rows("play [{name}](s),i{kind}", "text,intent"), project, "csv"),
    ("Examples, BIO", "a.bio", 13_000, rows("play O\nthe O\nsong{number} B-s\n"), project, "str.split"),
    ("Examples, purport.yml", "purport.yml", 13_000, rows(MARKED, "intents:", "  play:"), project, "PyYAML"),
    ("Rasa", "nlu.yml", 13_000, rows(MARKED, "nlu:", "- intent: play", "  examples: |"), project, "PyYAML"),
    ("Snips", "a.json", 13_000, snips, project, "json"),
    ("hassil templates", "a.yaml", 1_000, TEMPLATES, project, "hassil"),
    ("Graph, a table", "a.csv", 100_000, rows("{number},{name},t{kind}", "id,label,types"), graph, "csv"),
    (
        "Graph, JSON Lines",
        "a.jsonl",
        100_000,
        rows('{{"label": "{name}", "types": ["t{kind}"]}}'),
        graph,
        "json",
    ),
    ("Graph, N-Triples", "a.nt", 50_000, TRIPLES, graph, "pyoxigraph"),
    ("Graph, Turtle", "a.ttl", 50_000, TRIPLES, graph, "pyoxigraph"),
    ("Graph, Wikidata dump", "a.json", 50_000, DUMP, graph, "json"),
]


def by_peer(peer, path, kept):
    """Keep the rows or let them go, as our reader does."""
    return deque(PEERS[peer](path), None if kept else 0)


def compared(ours, peer):
    return f"{shown(ours)} ({ours / peer:.1f}x)"


def writing(path, count):
    def by_csv(table):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)

    table = [(name, len(name) / 64, len(name) % 5, "rare words") for name in names(count)]
    header = ["name", "weight", "bucket", "reason"]
    return compared(seconds(count, write_table, path, header, table), seconds(count, by_csv, table))


def main(data: Path | None = None) -> None:
    heading("CPU time (against the peer)", "Peer", "Usual rows", "10 rows", "Usual", "Ten times")
    with TemporaryDirectory() as scratch:
        for title, name, usual, write, read, peer in JOBS:
            path, cells = Path(scratch, name), []
            for count in (10, usual, 10 * usual):
                write(path, count)
                cells.append(
                    compared(
                        seconds(count, read, path), seconds(count, by_peer, peer, path, read is not graph)
                    )
                )
            line(title, peer, f"{usual:,}", *cells)
        cells = [writing(Path(scratch, "out.csv"), count) for count in (10, 100_000, 1_000_000)]
        line("Writing weights", "csv", "100,000", *cells)


if __name__ == "__main__":
    main()
