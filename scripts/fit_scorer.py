"""Fits the built-in scorer: python -m scripts.fit_scorer DATA_FOLDER

It trains many small projects, reads labelled requests with each, and fits the four heads to that evidence.
Which reading wins depends on the scorer in place, so after a change to the evidence, run it twice.
"""

import logging
import sys
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from purport.catalog.layers import Catalogs, Layer
from purport.data.catalogs import read_catalog
from purport.data.records import FROM_CALLER
from purport.deciding.evidence import SIGNS, Sign
from purport.deciding.scorer import BUILT_IN, CHOICE, DIRECT, FORM, HEADS, HIDDEN, SCOPE, SLOTS, Scorer
from purport.encoder import load_encoder
from purport.engine.decoding.layout import NO_HINTS, TRACED_CLASS
from purport.engine.encoded import EncodingDecoder
from purport.engine.parser import Parser
from purport.engine.request import Request
from purport.numeric.arrays import frozen
from purport.numeric.lanes import WIDTH
from purport.training import train_project
from purport.training.fillers import Fillers
from purport.training.probes import probes

from .scorer_network import fit_head
from .scorer_projects import FAMILIES, Labelled, drawn, projects_of, with_titles

ENCODER = "Xenova/all-MiniLM-L6-v2"
# What a request counts for. Together they say how common strays and near misses are taken to be.
WRITTEN, STRAY, GENERATED, DRAWN = 7.0, 1.2, 0.7, 2.0
_SMALL = 15  # intents


class Rows(NamedTuple):
    """A row per request."""

    traces: np.ndarray  # of its rivals
    winners: np.ndarray
    right: np.ndarray  # by rival: whether it is the labelled class
    slots_right: np.ndarray
    ruled_out: np.ndarray
    wanted: np.ndarray  # it should be acted on
    kinds: np.ndarray
    weights: np.ndarray
    projects: np.ndarray


def joined(parts):
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def has_slots(request, slots, fixed=()):
    """Tell whether these are the request's slots, by their words or their values."""

    def plain(value):
        return f"{value:g}" if isinstance(value, int | float) else str(value).lower().replace(" ", "")

    wanted = {name: value for name, value in request.slots.items() if value != FROM_CALLER}
    found = {name: {plain(value)} for name, value in fixed if value != FROM_CALLER}
    found |= {slot.slot: {plain(slot.text), plain(slot.value)} for slot in slots}
    same = found.keys() == wanted.keys() and len({slot.slot for slot in slots}) == len(slots)
    return same and all(value == "*" or plain(value) in found[name] for name, value in wanted.items())


def _fit_of(known, request):
    """Return how many of the request's labels a class accounts for, or 0 if it contradicts one."""
    said = [
        request.slots.get(name, value if value == FROM_CALLER else None) == value
        for name, value in known.fixed
    ]
    return (known.intent == request.intent and all(said)) * (
        1 + sum(name in request.slots for name, _ in known.fixed)
    )


def rows_of(project, requests, encoder, weight, number, titles=()):
    with patch("purport.training.fitting.refined", lambda scorer, _: scorer):
        model = train_project(project, encoder=encoder, tune=False).model
    decoder = None
    if encoder:
        model = replace(model, core=model.encoded.core)
        decoder = EncodingDecoder(model, model.encoded.projections, encoder)
    examples = [example for example in model.examples() if example.intent]
    made = probes(
        model,
        examples,
        Fillers(examples, project.slots, {}, model.language_file, 1),
        len(requests) * (3 if weight > 1 else 1),
    )
    requests = [
        *requests,
        *(Labelled(example.text, None, {}, "generated") for example in made),
        *(Labelled(text, None, {}, "stray") for text in project.negatives),
        *with_titles(model, titles, 120 if titles else 0),
        *drawn(project, min(len(project.templates) + 10, 800)),
    ]
    asked = Request(Catalogs((Layer(model.index),)), NO_HINTS.allowed, 0.5, traced=True)
    frames = Parser(model, decoder).read([request.text for request in requests], None, asked)

    # The more a project covers, the less there is to stray to.
    strays = STRAY * min(1, _SMALL / len({known.intent for known in model.classes}))
    rows = []
    for request, frame in zip(requests, frames, strict=True):
        rivals = frame.traces[:, TRACED_CLASS].astype(int).tolist()
        fits = [_fit_of(model.classes[rival], request) if rival >= 0 else 0 for rival in rivals]
        right = [at == np.argmax(fits) and fit > 0 for at, fit in enumerate(fits)]
        share = {"generated": weight**0.5 * GENERATED, "drawn": DRAWN, "stray": weight * strays}.get(
            request.kind, weight
        )
        slots_right = has_slots(request, frame.slots, model.classes[frame.number].fixed)
        wanted = request.intent is not None
        rows.append(
            (
                frame.traces,
                rivals.index(frame.number),
                right,
                slots_right,
                bool(frame.fault),
                wanted,
                request.kind,
                share,
                number,
            )
        )
    return Rows(*map(np.array, zip(*rows, strict=True)))


def gather(family, data, encoder=None):
    """Return the evidence on a family's requests. The encoder knows English alone."""
    weight, random = WRITTEN if family not in FAMILIES else 1.0, Random(0)
    songs = read_catalog(data / "catalogs" / "billboard_songs.tsv.gz", "song").names if weight > 1 else []
    titles = [
        name.lower() for name in songs if name.replace(" ", "").isalpha() for _ in name.split()
    ]  # long ones are the hard ones
    return joined(
        rows_of(project, requests, encoder, weight, number, titles)
        for number, (project, requests) in enumerate(projects_of(family, data))
        if not encoder or (project.language == "en" and (family == "assistants" or random.random() < 0.6))
    )


def fit(rows):
    every = np.arange(len(rows.winners))
    won, right = rows.traces[every, rows.winners, :SIGNS], rows.right[every, rows.winners]
    stray = rows.kinds == "stray"
    lacking = (rows.kinds == "missing") & (won[:, Sign.NEEDED_SLOT] > 0)
    judged = rows.wanted | ~rows.ruled_out  # a hard rule refuses the others, whatever the scorer says

    def alone(chosen, good, free=()):
        present = np.ones((chosen.sum(), 1), bool)
        return fit_head(won[chosen, None], present, good[chosen, None], rows.weights[chosen], free)

    rivals, wanted = rows.traces[rows.wanted], rows.wanted
    heads = {
        SCOPE: alone(rows.kinds != "generated", ~stray),
        # A near miss is more like the examples than a rewording is.
        FORM: alone(judged & ~stray & ~lacking, wanted, free=range(Sign.SAME_ACT)),
        CHOICE: fit_head(
            rivals[..., :SIGNS], rivals[..., TRACED_CLASS] >= 0, rows.right[wanted], rows.weights[wanted]
        ),
        SLOTS: alone((right | lacking) & ~rows.ruled_out, rows.slots_right & ~lacking),
    }
    weights, outputs = (
        np.zeros((SIGNS + 1, DIRECT + WIDTH), np.float32),
        np.zeros((HEADS, HIDDEN), np.float32),
    )
    for head, (inner, outputs[head]) in heads.items():
        weights[:, head * HIDDEN : (head + 1) * HIDDEN], weights[:, DIRECT + head] = (
            inner[:, :-1],
            inner[:, -1],
        )
    return frozen(Scorer(weights, outputs))


def remembering_encoder():
    return load_encoder(ENCODER).remembering(100_000)  # the draws share their sentences


def gather_all(data, encoder=None):
    logging.getLogger("purport").setLevel(logging.ERROR)
    families = ("assistants", *(() if encoder else ("homes",)), *FAMILIES)  # no home is in English
    return {family: gather(family, data, encoder) for family in families}


if __name__ == "__main__":
    scorers = [
        fit(joined(gather_all(Path(sys.argv[1]), each).values())) for each in (None, remembering_encoder())
    ]
    np.savez(BUILT_IN, weights=[each.weights for each in scorers], outputs=[each.outputs for each in scorers])
