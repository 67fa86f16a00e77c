"""Prints the weights for cutting a request into commands: python -m scripts.fit_cuts DATA_FOLDER

Each project reads its labelled requests alone, and joined in twos and threes. SNIPS is left out, since
MixSNIPS is made of it.
"""

import logging
import sys
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np

from purport.engine.conversation.collage import Reader, as_command
from purport.engine.conversation.cutting import WEIGHTS
from purport.engine.conversation.words import words_of
from purport.engine.decoding.layout import LINKED
from purport.languages.phrases import any_form
from purport.numeric.choices import Choices, fit_choices
from purport.training import train_project

from .scorer_projects import projects_of

FAMILIES = ("assistants", "clinc150", "slurp", "rasa")
JOINED = 0.02  # the share of requests that have several commands
MOST_CUTS = 8


def joined(texts, language, random):
    """Return the texts as one, and where each begins and ends."""
    gap, text, bounds = "" if language.code[:2] in ("zh", "ja") else " ", "", []
    for own in texts:
        if text:
            word = any_form(language.words.joining[: random.choice((1, 1, 3))], random)
            text += random.choices([f"{gap}{word}{gap}", f",{gap}", gap], (7, 2, 1))[0]
        bounds.append((len(text), len(text) + len(own)))
        text += own
    return text, bounds


def paths(lattice, start=0):
    for low, high in lattice.measures:
        if low == start:
            rests = [[]] if high == len(lattice.cuts) - 1 else paths(lattice, high)
            yield from ([(low, high), *rest] for rest in rests)


def choice_of(engine, text, bounds):
    """Return the measures of each way to cut the text, and which is right."""
    listener, request = engine._listener, engine._request(True, None, None, None, None)
    whole, words = listener.parser.read([text], None, request)[0], words_of(text, engine.model.core)
    if not words or not whole.row[LINKED]:
        return None
    lattice = listener.lattice(Reader(listener.parser, text, "", request), words, as_command(whole))
    if not lattice or len(lattice.cuts) > MOST_CUTS + 2:
        return None
    gaps, ways = [(one[1], other[0]) for one, other in pairwise(bounds)], [*paths(lattice)]

    def is_right(way):
        cuts = [lattice.cuts[low] for low, _ in way[1:]]
        return len(cuts) == len(gaps) and all(
            words[cut.end - 1].end <= start and end <= words[cut.start].start
            for cut, (end, start) in zip(cuts, gaps, strict=True)
        )

    right = np.array([*map(is_right, ways)])
    measures = np.array([sum(lattice.measures[part] for part in way) for way in ways], np.float32)
    return (measures - measures[right.argmax()], right) if right.any() else None


def gather(data):
    random, found, weights = Random(0), [], []
    for family in FAMILIES:
        for number, (project, requests) in enumerate(projects_of(family, data)):
            large = len(project.examples) > 2000
            if family != "assistants" and not large and number % 3:
                continue
            engine, texts = train_project(project), [each.text for each in requests if each.intent]
            language, count = engine.model.language_file, 40 + 400 * large
            if not language.words.joining or len(texts) < 3:
                continue
            several = [random.sample(texts, random.choice((2, 2, 3))) for _ in range(count)]
            for own in (*([text] for text in texts), *several):
                if choice := choice_of(engine, *joined(own, language, random)):
                    found.append(choice)
                    weights.append(JOINED if own[1:] else (1 - JOINED) * count / len(texts))
    return Choices.among(found)._replace(weights=np.array(weights))


if __name__ == "__main__":
    logging.getLogger("purport").setLevel(logging.ERROR)
    fitted = fit_choices(gather(Path(sys.argv[1])), [0.0] * len(WEIGHTS), 0.3, or_none=False)
    for name, weight in zip(WEIGHTS, fitted, strict=True):
        print(f'    "{name}": {weight:.2f},')
