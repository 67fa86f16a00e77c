"""Compiles the kernels ahead of time, into `purport/numeric/native`. The package's build runs this.

Kernels declare no types. So each rehearsal below uses Purport as a user would, and the kernels that it
calls are built for the types that they met. Any other call is compiled on first use.
"""

import json
import logging
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from random import Random
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import numpy as np

import purport
from purport.engine.warming import warm_up
from purport.numeric import kernels, prebuilt

PROCESSOR = os.environ.get("PURPORT_PROCESSOR") or prebuilt.processors()[0]
LABELS = ["<pad>", "|", *ascii_lowercase]
WORDS = ["".join(letters) for letters in product("bdklmrst", "aeiou", "lmnrst", "aeio")]


def frames_of(text):
    heard = [at for letter in text.replace(" ", "|") for at in (LABELS.index(letter), 0)]
    return np.log(np.eye(len(LABELS))[heard] + 0.01)


def understanding():
    purport.write_example("project")
    Path("project/cities.csv").write_text(
        "\n".join(["name", *WORDS, *map(" ".join, product(WORDS[:36], repeat=2))])
    )
    trained = purport.train("project")
    trained.save("model")
    for engine in (trained, purport.load("model")):
        warm_up(engine)
        examples = engine.model.examples()[::10]
        engine.add_entries("artist", WORDS[:20])
        engine.remove_entries("city", WORDS[:20])
        engine.parse_many(example.text[:-1] for example in examples)
        engine.parse_nbest([example.text for example in examples[:9]])
        engine.parse_ctc(frames_of("play nora vail"), LABELS)
        engine.list_entries("city", WORDS[30])
    engine.teach(f"{WORDS[0]} [{WORDS[1]}](artist)", "play_music")
    for method in ("auto", "paper"):
        cities, seeds = Path("project/cities.csv"), Path("project/films.txt")
        purport.weigh_file(cities, seeds, Path("weights.tsv"), evidence=purport.Evidence(), method=method)


def language_modeling():
    random, documents = Random(0), []
    for topic in range(48):
        words = WORDS[topic % 8 :: 8][:12] + WORDS[:4]
        documents.append("\n".join(" ".join(random.choices(words, k=8)) + "." for _ in range(6)))
    Path("corpus.txt").write_text("\n\n".join(documents))
    texts = [" ".join(WORDS[at : at + 4]) for at in range(5)]
    for semantic in ("auto", "cache", "joint", "off"):
        trained = purport.lm.train("corpus.txt", semantic=semantic)
        trained.save(semantic)
        for lm in (trained, purport.lm.load(semantic)):
            history = lm.advance(lm.advance_text(lm.start(), texts[0]), WORDS[:2])
            lm.next_logprobs(history)
            lm.score(texts[0])
            lm.score_many(texts)
            lm.score_hypotheses(texts, history)
            lm.decode(frames_of(texts[1]), LABELS, history)
            lm.perplexity("corpus.txt")
    lm.export_arpa("corpus.arpa")
    purport.lm.import_arpa("corpus.arpa").perplexity("corpus.txt")


REHEARSALS = {rehearsal.__name__: rehearsal for rehearsal in (understanding, language_modeling)}


def build(name, folder):
    from purport.numeric.compiling.exports import Library

    library = Library(Path(folder, name), PROCESSOR)  # first, as this fails without a C compiler
    REHEARSALS[name]()
    library.write(sorted(kernels.missed, key=lambda kernel: kernel.name))


def check(name):
    sys.modules["numba"] = None  # so a kernel that is not built fails
    REHEARSALS[name]()


def succeeds(step, *arguments, **options):
    """Take a step for each rehearsal, in a process and a folder of its own."""

    def take(name):
        with TemporaryDirectory() as scratch:
            target = {"NUMBA_CPU_NAME": PROCESSOR, "NUMBA_CPU_FEATURES": ""}
            variables = os.environ | target | {"NUMBA_CACHE_DIR": scratch}
            command = [sys.executable, __file__, step.__name__, name, *arguments]
            return not subprocess.run(command, cwd=scratch, env=variables, **options).returncode

    with ThreadPoolExecutor(kernels.cores()) as pool:
        return all([*pool.map(take, REHEARSALS)])


def main():
    if PROCESSOR not in (runnable := prebuilt.processors()):
        print(f"On this machine, PURPORT_PROCESSOR may be {', '.join(runnable)} or none.", file=sys.stderr)
        sys.exit(2)
    built_for = {json.loads(path.read_bytes())["processor"] for path in prebuilt.FOLDER.glob("*.json")}
    if built_for == {PROCESSOR} and succeeds(check, capture_output=True):
        return
    shutil.rmtree(prebuilt.FOLDER, ignore_errors=True)
    prebuilt.FOLDER.mkdir()
    if not (succeeds(build, prebuilt.FOLDER) and succeeds(check)):
        shutil.rmtree(prebuilt.FOLDER)
        sys.exit("The kernels could not be built.")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    match sys.argv[1:]:
        case ["build", name, folder]:
            build(name, folder)
        case ["check", name]:
            check(name)
        case _:
            main()
