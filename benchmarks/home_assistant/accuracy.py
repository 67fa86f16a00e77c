"""Both agents on the same homes, judged by the states that change."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .cases import Case
from .rig import DEFAULT, PURPORT, HomeAssistant, Purport

AGENTS = {"Purport": PURPORT, "Default agent": DEFAULT}
HEADER = "\n| Requests | Agent | Right | Not done | Wrong action | Median ms |\n" + "|---" * 6 + "|"


def compare(homes: Iterable[tuple[str, dict, list[Case]]], store: Path) -> None:
    """Print a row for each language and kind of request. With SHOW set, also each of Purport's failures."""
    tallies, times = defaultdict(Counter), defaultdict(list)
    with TemporaryDirectory() as scratch, HomeAssistant(Path(scratch)) as hass:
        running, spoken = None, None
        try:
            for language, home, cases in homes:
                hass.furnish(home, language)
                if language != spoken:
                    port = running and running.port
                    if running:
                        running.__exit__()
                    running, spoken = Purport(hass, store, port=port or 0).__enter__(), language
                    running.wait_until()
                    if not port:
                        hass.add_wyoming(running.port)
                time.sleep(1.5)
                for case in cases:
                    for name, agent in AGENTS.items():
                        reply = hass.say(case.text, agent, setup=case.setup, device=case.device)
                        verdict, row = case.verdict(reply), (f"{case.kind}, {language}", name)
                        tallies[row][verdict] += 1
                        times[row].append(reply["seconds"])
                        if verdict != "right" and agent == PURPORT and os.environ.get("SHOW"):
                            print(verdict, case.text, reply["speech"], reply["told"], sep=" | ")
        finally:
            if running:
                running.__exit__()
    print(HEADER)
    for (title, name), tally in tallies.items():
        counts = " | ".join(str(tally[key]) for key in ("right", "failed", "wrong"))
        print(
            f"| {title} ({tally.total()}) | {name} | {counts} | {1000 * median(times[title, name]):.1f} |",
            flush=True,
        )
