"""What catalog weighting does for accuracy: our targets, Liu and Sarikaya's Tables 3 and 4, and buckets.

Dev and test are scored together, with predicted intents and no refusals. Figures are means of three seeds.
"""

import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from purport.data.records import Evidence, Project, SlotSpec
from purport.evaluation import score
from purport.training import train_project

from .understanding import heading, line, rows
from .weighting_data import CATALOGS, catalogs_of, graph_files, split_queries, with_junk, write_derived_clicks

SEEDS = 3
SETS = {"Movie": "mit_movie_eng", "SNIPS": "snips", "SLURP": "slurp"}
SETTINGS = [("Movie", 500), ("Movie", None), ("SNIPS", 500), ("SNIPS", None)]
PAPER_ROWS = {
    "No catalogs": {"method": "none", "catalogs": None},
    "Unweighted": {"method": "none"},
    "Clicks (derived)": {"method": "clicks", "sources": ("clicks",)},
    "Clicks (derived) and graph": {"method": "paper", "sources": ("clicks", "graph")},
    "Ours, clicks (derived) and graph": {"sources": ("clicks", "graph")},
}


class Trials:
    def __init__(self, data, scratch):
        self.data, self.scratch, self.done = data, scratch, {}
        self.tests = {name: rows(data, key, "dev") + rows(data, key, "test") for name, key in SETS.items()}
        (scratch / "queries.txt").write_text("\n".join(split_queries(data)[0]), "utf-8")

    def results(self, name, size=None, *, method="auto", catalogs="clean", sources=(), buckets=5):
        """Return the parses of the test rows, for each seed."""
        key = name, size, method, catalogs, sources, buckets
        if key not in self.done:
            dataset, evidence = (
                SETS[name],
                Evidence(background=self.scratch / "queries.txt" if sources else None),
            )
            if "graph" in sources:
                evidence.graphs = graph_files(self.data, dataset)
            if "clicks" in sources:
                evidence.clicks = [write_derived_clicks(self.data, dataset, self.scratch / "derived.tsv")]
            lists = catalogs_of(self.data, dataset) if catalogs else {}
            lists = with_junk(self.data, lists) if catalogs == "doubled" else lists
            slots = {slot: SlotSpec([catalog]) for slot, catalog in lists.items()}
            project = Project("en", rows(self.data, dataset, "train")[:size], slots, evidence=evidence)
            engines = (
                train_project(project, weighting=method, buckets=buckets, seed=n) for n in range(SEEDS)
            )
            texts = [example.text for example in self.tests[name]]
            self.done[key] = [engine.parse_many(texts, refuse=False) for engine in engines]
        return self.done[key]

    def catalog_f1(self, name, size=None, **options):
        """Return F1 over the slots that have a catalog."""

        def f1(results):
            labelled = [
                (example.slots, result.slots)
                for example, result in zip(self.tests[name], results, strict=True)
            ]
            gold, found = (
                {
                    (row, s.slot, s.start, s.end)
                    for row, slots in enumerate(side)
                    for s in slots
                    if s.slot in CATALOGS[SETS[name]]
                }
                for side in zip(*labelled, strict=True)
            )
            return 200 * len(gold & found) / (len(gold) + len(found))

        return fmean(map(f1, self.results(name, size, **options)))


def targets(trials):
    def row(title, **options):
        scores = [trials.catalog_f1(name, size, **options) for name, size in SETTINGS]
        plain = [trials.catalog_f1(name, size, method="none") for name, size in SETTINGS]
        cut = fmean((ours - base) / (100 - base) for ours, base in zip(scores, plain, strict=True))
        line(title, *(f"{f1:.1f}" for f1 in scores), f"{cut:.1%}")

    columns = (f"{name}, {size or 'all'}" for name, size in SETTINGS)
    heading("F1 over slots with a catalog", *columns, "Error cut, against `none`")
    row("`none`", method="none")
    row("`auto`, graphs and queries", sources=("graph",))
    row("`auto`, no evidence files")
    row("`auto`, graphs and queries, catalogs doubled with junk", sources=("graph",), catalogs="doubled")


def paper_tables(trials, name, group_of):
    """Print intent error and F1 over all slots, with a row per group where the paper has a column."""
    test = trials.tests[name]
    groups = {"All": range(len(test))} | {
        group: [row for row, example in enumerate(test) if group_of(example) == group]
        for group in sorted({*map(group_of, test)} - {None})
    }
    runs = [trials.results(name, **options) for options in PAPER_ROWS.values()]

    def cell(seeds, chosen):
        found = [score([test[row] for row in chosen], [results[row] for row in chosen]) for results in seeds]
        error = f"{fmean(100 - 100 * one.intent_accuracy for one in found):.1f}" if test[0].intent else "-"
        return f"{error} / {fmean(100 * (one.slot_f1 or 0) for one in found):.1f}"

    heading(f"{name}: intent error / slot F1", *PAPER_ROWS)
    for group, chosen in groups.items():
        line(group, *(cell(seeds, chosen) for seeds in runs))


def bucket_sweep(trials):
    heading("Buckets: Movie, 500, graphs and queries", *range(1, 11))
    for method in ("paper", "auto"):
        scores = (
            trials.catalog_f1("Movie", 500, method=method, sources=("graph",), buckets=n)
            for n in range(1, 11)
        )
        line(f"`{method}`", *(f"{f1:.1f}" for f1 in scores))


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        trials = Trials(data, Path(scratch))
        targets(trials)
        paper_tables(trials, "Movie", lambda _: None)
        paper_tables(trials, "SNIPS", lambda example: example.intent)
        paper_tables(trials, "SLURP", lambda example: example.domain)
        bucket_sweep(trials)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
