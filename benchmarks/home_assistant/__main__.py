"""Purport beside Home Assistant's default agent, in a real Home Assistant on loopback.

Usage: python -m benchmarks.home_assistant DATA [PART ...], after `make test-home-assistant`. A part is
`assist`, `fresh`, `scale`, `tuning`, or the folder of another data set in assist's format.
The requests in fresh/ are model-written and model-labelled, and are for measuring only.
"""

import sys
from pathlib import Path

from .accuracy import compare
from .cases import assist_homes, written_cases, written_home

STORE = Path("build/home-assistant-models")
WRITTEN = {"fresh": Path(__file__).with_name("fresh"), "tuning": Path("scripts/homes/house")}


def homes(data: Path, parts: list[str]):
    for language in ("en", "de"):
        for part in parts:
            if folder := WRITTEN.get(part):
                yield language, written_home(folder, language), [*written_cases(folder, language)]
            elif language == "en":
                folder = (
                    data / "projects/home-assistant-datasets/assist-mini" if part == "assist" else Path(part)
                )
                yield from ((language, *each) for each in assist_homes(folder))


def main(data: Path, *parts: str) -> None:
    parts = parts or ("assist", "fresh", "scale")
    if judged := [part for part in parts if part != "scale"]:
        compare(homes(data, judged), STORE)
    if "scale" in parts:
        from .scale import measure

        measure(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
