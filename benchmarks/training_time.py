"""CRFsuite's training time against its slot F1 on SNIPS, at many settings, beside Purport's.

The dev split chooses QUICK in peers.py. Times are CPU time, with the examples already in memory.
"""

import logging
import sys
import time
from pathlib import Path

from purport.evaluation import score
from purport.training import train_project

from .peers import Crfsuite, result_of, svm
from .plots import keep
from .understanding import heading, line, project, rows

SETTINGS = [
    *(("pa", {"max_iterations": passes}) for passes in (1, 2, 3, 5, 10, 20)),
    *(("ap", {"max_iterations": passes}) for passes in (3, 12)),
    ("l2sgd", {"c2": 0.1, "max_iterations": 10}),
    *(("lbfgs", {"c1": 0.1, "c2": 0.1, "max_iterations": passes}) for passes in (40, 100)),
]
MARGIN = 0.5  # points of F1


def timed(job, *arguments):
    started = time.process_time()
    return job(*arguments), time.process_time() - started


def main(data: Path):
    logging.getLogger("purport").setLevel(logging.ERROR)
    given, splits = project(data, "snips"), [rows(data, "snips", split) for split in ("dev", "test")]
    texts = [[example.text for example in split] for split in splits]

    def report(name, seconds, results):
        dev, test = (100 * score(*pair).slot_f1 for pair in zip(splits, results, strict=True))
        line(name, f"{seconds:.1f}", f"{dev:.1f}", f"{test:.1f}")
        return {"name": name, "seconds": seconds, "dev": dev, "test": test}

    classifier, svm_seconds = timed(svm, given.examples)
    intents = [[*zip(own, classifier.predict(own).tolist(), strict=True)] for own in texts]
    heading("Trained", "CPU-s", "Slot F1, dev", "Slot F1, test")
    train_project(given)  # so that neither compiling nor importing is timed
    engine, seconds = timed(train_project, given)
    ours = report("Purport, intents too", seconds, [engine.parse_many(own, refuse=False) for own in texts])
    theirs = []
    for algorithm, parameters in SETTINGS:
        crf, seconds = timed(Crfsuite, given.examples, (algorithm, parameters))
        results = [[result_of(*pair, crf.slots(*pair)) for pair in own] for own in intents]
        theirs.append(report(f"{algorithm} {parameters['max_iterations']}", seconds, results))
    best = max(theirs, key=lambda run: run["dev"])
    quick = min((run for run in theirs if run["dev"] >= best["dev"] - MARGIN), key=lambda run: run["seconds"])
    print(f"\nBest: {best['name']}. Quickest within {MARGIN} of it: {quick['name']}.")
    print(f"The peer's LinearSVC takes {svm_seconds:.1f} CPU-s more.")
    keep("training_time", {"ours": ours, "theirs": theirs})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
