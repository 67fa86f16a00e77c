"""What the default weighting does for slots, and what each of its parts gives.

Dev and test are scored together, with the true intents. Figures are means of three seeds.
"""

import sys
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from .understanding import heading, line
from .weighting_trials import Setting, Trials

COLUMNS = [("Movie", 500), ("Movie", None), ("SNIPS", 500), ("SNIPS", None)]
ROWS = {
    "`none`": {"method": "none"},
    "`auto`, no evidence files": {},
    "`auto`, graphs and queries": {"graph": "trigrams"},
    "The same, catalogs doubled with junk": {"graph": "trigrams", "catalogs": "doubled"},
    "`auto`, no evidence files, every weight 1": {"without": "weights"},
    "`auto`, no evidence files, no word classes": {"without": "word classes"},
}


def targets(trials, titles=ROWS):
    def scores(**options):
        return [trials.mean(Setting(name, size, **options)).catalog_f1 for name, size in COLUMNS]

    columns = (f"{name}, {size or 'all'}" for name, size in COLUMNS)
    heading("F1 over slots with a catalog", *columns, "Error cut, against `none`")
    for title in titles:
        found, plain = scores(**ROWS[title]), scores(method="none")
        cut = fmean((ours - base) / (100 - base) for ours, base in zip(found, plain, strict=True))
        line(title, *(f"{f1:.1f}" for f1 in found), f"{cut:.1%}")


def with_junk(trials):
    heading("Movie, 500, catalogs doubled with junk, no evidence files", "F1")
    for title, options in {
        "`none`": {"method": "none"},
        "Every weight 1": {"without": "weights"},
        "`auto`": {},
    }.items():
        line(title, f"{trials.mean(Setting('Movie', 500, catalogs='doubled', **options)).catalog_f1:.1f}")


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        trials = Trials(data, Path(scratch))
        targets(trials)
        with_junk(trials)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
