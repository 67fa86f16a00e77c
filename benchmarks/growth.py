"""Reading and weighting real data at two sizes, one ten times the other: python -m benchmarks.growth DATA

Figures are CPU time. The command line's include its start, reading the files and writing the weights.
"""

import csv
import json
import sys
from itertools import chain, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from purport.data.catalogs import read_catalog
from purport.data.files import read_lines
from purport.teaching.exporting import marked_up

from .generated import write_lines
from .reading import graph, project, seconds, shown
from .understanding import heading, line, rows
from .weighting_data import CATALOGS, catalog_file, graph_files
from .weighting_scale import uncached, weigh, weigh_in_process


def write_csv(path, header, table):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(chain([header], table))
    return path


def readings(scratch, names, examples, entities):
    """Yield each reader's title, rows and time."""
    table = [(name, f"e{at}", at % 97) for at, name in enumerate(names)]
    objects = (json.dumps(dict(zip(("name", "id", "count"), row, strict=True))) for row in table)
    for title, path in (
        ("a list", write_lines(scratch / "a.txt", names)),
        ("CSV", write_csv(scratch / "a.csv", ["name", "id", "count"], table)),
        ("JSON Lines", write_lines(scratch / "a.jsonl", objects)),
    ):
        yield f"Reading a catalog, {title}", len(names), seconds(len(names), read_catalog, path)
    said = [(marked_up(example.text, example.slots), example.intent) for example in examples]
    intents = {}
    for text, intent in said:
        intents.setdefault(intent, []).append(f"    - {json.dumps(text)}")
    nested = chain(["intents:"], *([f"  {intent}:", *texts] for intent, texts in intents.items()))
    for title, path in (
        ("CSV", write_csv(scratch / "b.csv", ["text", "intent"], said)),
        ("purport.yml", write_lines(scratch / "purport.yml", nested)),
    ):
        yield f"Reading examples, {title}", len(said), seconds(len(said), project, path)
    path = write_lines(scratch / "graph.tsv", entities)
    yield "Reading a graph, TSV", len(entities) - 1, seconds(len(entities), graph, path)


def weighings(scratch, names, seeds):
    """Yield each way's title, entries and time. The graph is the one that `readings` wrote."""
    write_lines(scratch / "seeds.txt", seeds)
    for title, entries, settings in (
        ("no evidence", names, {}),
        ("a graph of twice as many", names[: len(names) // 10], {"graph": "graph.tsv"}),
    ):
        write_lines(scratch / "catalog.txt", entries)

        def afresh(settings=settings):
            return uncached(scratch, settings, {})

        yield (
            f"Weighting, {title}: API",
            len(entries),
            seconds(len(entries), weigh_in_process, entries, seeds, afresh),
        )
        options = (f"--{key}={value}" for key, value in afresh().items())
        yield f"Weighting, {title}: `purport weigh`", len(entries), weigh(scratch, *options).cpu


def main(data: Path):
    lists = {
        name: read_catalog(catalog_file(data, name)).names
        for name in " ".join(CATALOGS["snips"].values()).split()
    }
    names, examples = [*chain(*lists.values())], rows(data, "slurp", "train")
    Random(0).shuffle(names)
    largest = max(graph_files(data, "mit_movie_eng"), key=lambda path: path.stat().st_size)
    entities, seeds = [*islice(read_lines(largest), 200_001)], lists["wikidata_artists"][::200]
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        _, usual, large = (  # the first only imports and compiles
            [
                *readings(scratch, names[: 1000 * size], examples[: 11 * size], entities[: 200 * size + 1]),
                *weighings(scratch, names[: 1000 * size], seeds),
            ]
            for size in (2, 100, 1000)
        )
    heading("Job", "Rows", "CPU time", "With ten times the rows", "Growth")
    for (title, count, before), (_, _, after) in zip(usual, large, strict=True):
        line(title, f"{count:,}", shown(before), shown(after), f"{after / before:.1f}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
