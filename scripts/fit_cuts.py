"""Fits the weights for cutting a request into commands: python -m scripts.fit_cuts DATA_FOLDER

Each project reads its labelled requests alone, and joined in twos and threes. SNIPS is left out, since
MixSNIPS is made of it.
"""

import logging
import sys
from itertools import combinations, pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from purport import Engine
from purport.engine.conversation import weights
from purport.engine.conversation.cutting import measures
from purport.engine.conversation.gaps import MEASURES, WORDS_END, WORDS_START, Measure
from purport.engine.conversation.weights import PARTS
from purport.engine.conversation.words import BEGINS, ENDS
from purport.engine.decoding.layout import LINKED
from purport.languages.phrases import any_form
from purport.numeric.choices import Choices, fit_choices
from purport.training import train_project

from .scorer_projects import projects_of

FAMILIES = ("assistants", "clinc150", "slurp", "rasa")
JOINED = 0.02  # the share of requests that have several commands
MOST_GAPS = 6
STIFFNESS = 0.1


class Sample(NamedTuple):
    engine: Engine
    text: str
    joints: list[tuple[int, int]]  # the offsets between its commands
    weight: float


def joined(texts, language, random):
    """Return the texts as one, and the offsets between them."""
    gap, text, bounds = "" if language.code[:2] in ("zh", "ja") else " ", "", []
    for own in texts:
        if text:
            word = any_form(language.words.joining[: random.choice((1, 1, 3))], random)
            text += random.choices([f"{gap}{word}{gap}", f",{gap}", gap], (7, 2, 1))[0]
        bounds.append((len(text), len(text) + len(own)))
        text += own
    return text, [(one[1], other[0]) for one, other in pairwise(bounds)]


def engines(data):
    for family in FAMILIES:
        for number, (project, requests) in enumerate(projects_of(family, data)):
            if family == "assistants" or len(project.examples) > 2000 or number % 3 == 0:
                yield train_project(project), [each.text for each in requests if each.intent]


def samples(trained):
    random = Random(0)
    for engine, texts in trained:
        language, count = engine.model.language_file, 60 + 600 * (len(texts) > 400)
        if language.words.joining and len(texts) >= 3:
            yield from (Sample(engine, text, [], (1 - JOINED) * count / len(texts)) for text in texts)
            for _ in range(count):
                several = random.sample(texts, random.choice((2, 2, 3)))
                yield Sample(engine, *joined(several, language, random), JOINED)


def first_readings(engine, texts):
    listener, request = engine._request(True, None, None, None, None)
    return listener.parser.decoder.read(texts, None, request)


def is_joint(sample, end, start):
    return any(end <= low and high <= start for low, high in sample.joints)


def ways_to_cut(sample):
    """Return the measures of each way to cut the text, and which is right."""
    engine, text = sample.engine, sample.text
    [whole] = first_readings(engine, [text])
    words, gaps = engine._tutor.listener._cutter.gaps(whole)
    if not whole.row[LINKED] or not 0 < len(gaps) <= MOST_GAPS:
        return None
    ends, starts = gaps[:, WORDS_END].astype(int) - 1, gaps[:, WORDS_START].astype(int)
    ends, starts = [*words[ends, ENDS], words[-1, ENDS]], [*words[starts, BEGINS], words[0, BEGINS]]
    joints = (*(at for at in range(len(gaps)) if is_joint(sample, ends[at], starts[at])),)
    if len(joints) != len(sample.joints):
        return None
    ways = [way for count in range(len(gaps) + 1) for way in combinations(range(len(gaps)), count)]
    parts = {way: [text[starts[low] : ends[high]] for low, high in pairwise((-1, *way, -1))] for way in ways}
    texts = sorted({part for own in parts.values() for part in own})
    measured = dict(zip(texts, map(measures, first_readings(engine, texts)), strict=True))
    rows = np.float32(
        [
            [*gaps[[*way], :MEASURES].sum(axis=0), *np.sum([*map(measured.get, parts[way])], axis=0)]
            for way in ways
        ]
    )
    return rows - rows[ways.index(joints)], np.array([way == joints for way in ways])


def fit(trained):
    found = [(ways, sample.weight) for sample in samples(trained) if (ways := ways_to_cut(sample))]
    choices = Choices.among([ways for ways, _ in found])._replace(
        weights=np.array([each for _, each in found])
    )
    fitted = iter(fit_choices(choices, [0.0] * (MEASURES + len(PARTS)), STIFFNESS, or_none=False))
    lines = [f'"""{weights.__doc__}"""', ""]
    for title, names in (("GAPS", [each.name.lower() for each in Measure]), ("PARTS", PARTS)):
        lines += [f"{title} = {{", *(f'    "{name}": {next(fitted):.2f},' for name in names), "}"]
    Path(weights.__file__).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    logging.getLogger("purport").setLevel(logging.ERROR)
    fit(engines(Path(sys.argv[1])))
