"""Fit the weights by which `parse_ctc` takes frames for a catalog's entry, and print them.

    python -m scripts.fit_hearing DATA_FOLDER [WORK_FOLDER]

It needs what benchmarks/speech.py does, and uses that benchmark's dev requests and voice.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.names import CATALOGS, plain, train_on
from benchmarks.speech_frames import WORK, Studio
from benchmarks.speech_sets import calls, name_requests
from purport.engine.parser import Parser
from purport.engine.speech.choosing import SKETCH_WEIGHTS
from purport.engine.speech.names import FITTED
from purport.engine.speech.sketches import gaps_in
from purport.engine.speech.transcriber import attend


def options_of(utterance, engine, label):
    """Return the measures of each sketch, alone and with each entry, and which of those are right."""
    sketches, rows, right = [*utterance.sketches], [], []
    wanted = label["value"] and (label["slot"], "".join(plain([label["value"]])[0].split()))
    for sketch, measures in zip(sketches, utterance.measure(sketches), strict=True):
        own = [*measures, utterance.sketches[sketch]]
        rows.append([*own, *[0] * len(FITTED)])
        right.append(None)
        for gap in gaps_in(sketch):
            for name, features in zip(*utterance.candidates[gap], strict=True):
                listed = plain([engine.catalogs.identify(name.slot, name.place)[0]])[0]
                rows.append([*own, *features[: len(FITTED)]])
                right.append((engine.model.slots[name.slot].key, "".join(listed.split())) == wanted)
    return np.array(rows), np.array([each if any(right) else each is None for each in right], bool)


def fit(requests):
    rows, right = (np.concatenate(column) for column in zip(*requests, strict=True))
    sizes = np.array([len(each) for each, _ in requests])
    starts = sizes.cumsum() - sizes
    rows[:, : len(SKETCH_WEIGHTS)] -= rows[starts, : len(SKETCH_WEIGHTS)].repeat(sizes, axis=0)

    def loss(weights):
        scores = rows @ weights
        odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, starts).repeat(sizes), -300))
        totals, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = (odds / totals.repeat(sizes) - odds * right / wanted.repeat(sizes)) @ rows
        return np.log(totals / wanted).sum() + 0.5 * weights @ weights, slope + weights

    # No measure of a sketch may count against it.
    bounds = [(0.1, None)] * len(SKETCH_WEIGHTS) + [(None, None)] * len(FITTED)
    return minimize(loss, np.full(rows.shape[1], 0.1), jac=True, method="L-BFGS-B", bounds=bounds).x


def main(data: Path, work: Path = WORK):
    studio, requests = Studio(work), []
    for engine, rows in ((train_on(data, CATALOGS), name_requests(data, "dev")), calls("dev")):
        parser = Parser(engine.model)
        for row in rows:
            utterance = attend(parser, studio.frames("dev", row["text"]), studio.labels, engine.catalogs)
            requests.append(options_of(utterance, engine, row["slots"][0]))
    weights = iter(fit(requests).round(3).tolist())
    for name, table in (("SKETCH_WEIGHTS", SKETCH_WEIGHTS), ("FITTED", FITTED)):
        print(name, "=", {key: next(weights) for key in table})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
