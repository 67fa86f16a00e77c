"""Liu and Sarikaya's Tables 3 and 4 under conditions like theirs, and with each condition changed in turn.

Dev and test are scored together. Figures are means of three seeds, with half their range.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from purport.data.tables import read_table
from purport.weighting.names import keys_of
from purport.weighting.phrases import Phrases

from .understanding import heading, line
from .weighting_data import CATALOGS
from .weighting_trials import SETS, Setting, Trials

THEIRS = {"size": 2000, "catalogs": "doubled", "clicks": "simulated", "plain": True, "sampled": True}
CONDITIONS = {
    "Like the paper's": {},
    "Evidence for a quarter of the names": {"known": 0.25},
    "The derived log": {"clicks": "derived"},
    "No junk added": {"catalogs": "clean"},
    "500 examples": {"size": 500},
    "6,000 examples": {"size": 6000},
    "Purport's tagger": {"plain": False},
}
METHODS = "No catalogs", "Unweighted", "Clicks", "Clicks and graph"


def methods(setting):
    unweighted = replace(setting, method="none", clicks=None, known=1)
    return [
        replace(unweighted, catalogs=None),
        unweighted,
        replace(setting, method="clicks"),
        replace(setting, method="paper", graph="dssm"),
    ]


def cell(trials, setting, measure="slot_f1"):
    found = [getattr(scores, measure) for scores in trials.scores(setting)]
    return f"{np.mean(found):.1f} ± {np.ptp(found) / 2:.1f}"


def coverage(trials, setting):
    """Return the share of the test rows' names that the log has."""
    [log] = trials.evidence(setting.name, None, setting.clicks, setting.size, setting.known).clicks
    slots, test = CATALOGS[SETS[setting.name]], trials.test[setting.name]
    names = [row.text[span.start : span.end] for row in test for span in row.slots if span.slot in slots]
    return f"{np.isin(keys_of(names), keys_of(read_table(log, {}, ['query']).columns['query'])).mean():.0%}"


def ablation(trials, name, conditions=CONDITIONS):
    heading(f"{name}", "Names in the log", *METHODS)
    for title in conditions:
        setting = Setting(name, **THEIRS | CONDITIONS[title])
        for measure in ["catalog_f1", "slot_f1", "intent_error"][: 3 if trials.test[name][0].intent else 2]:
            cells = (cell(trials, one, measure) for one in methods(setting))
            line(f"{title}: {measure}", coverage(trials, setting), *cells)


def false_matches(trials, name):
    """Print how many of the matches that are no slot's value the graph vouches for, as it does true ones."""
    setting, test = Setting(name, method="paper", graph="dssm", **THEIRS), trials.test[name]
    trials.scores(setting)
    searches, phrases = trials.searches[name, "dssm"], Phrases(test, [])
    heading(f"{name}: matches to which the graph gives the seeds' commonest type", "True", "False")
    searches.known = 1
    for slot, catalog in trials.lists(name, "doubled").catalogs.items():
        listed, said = keys_of(catalog.names), np.repeat(phrases.keys, phrases.uses_outside(slot))
        values = keys_of([row.text[s.start : s.end] for row in test for s in row.slots if s.slot == slot])
        true, false = (searches.of(keys[np.isin(keys, listed)])["exact types"] for keys in (values, said))
        [(commonest, _)] = Counter(true.keys.tolist()).most_common(1)
        shares = (
            len({*bags.owners()[bags.keys == commonest]}) / (len(bags.starts) - 1) for bags in (true, false)
        )
        line(slot, *(f"{share:.0%}" for share in shares))


def searches(trials, name):
    heading(f"{name}: F1 over slots with a catalog, by graph search", "Trigrams", "DSSM")
    theirs = Setting(name, method="paper", **THEIRS)
    ours = replace(theirs, method="auto", without="word classes")
    for setting in (theirs, ours):
        cells = (cell(trials, replace(setting, graph=kind), "catalog_f1") for kind in ("trigrams", "dssm"))
        line(f"`{setting.method}`", *cells)


def bucket_sweep(trials):
    counts, theirs = (1, 2, 3, 5, 7, 10), Setting("Movie", method="clicks", **THEIRS)
    heading("Movie, `clicks`: buckets", *counts)
    line(
        "F1 over slots with a catalog",
        *(cell(trials, replace(theirs, buckets=n), "catalog_f1") for n in counts),
    )


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        trials = Trials(data, Path(scratch))
        for name in SETS:
            ablation(trials, name)
            searches(trials, name)
        false_matches(trials, "Movie")
        bucket_sweep(trials)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
