"""Intent and slot accuracy, beside LinearSVC + CRFsuite."""

import sys
from collections import Counter
from pathlib import Path

from msgspec.structs import replace
from sklearn.metrics.pairwise import cosine_similarity

from purport import Engine
from purport.data.projects.sources import read_examples
from purport.data.records import Project, SlotSpec
from purport.encoder import load_encoder
from purport.evaluation import evaluate, score
from purport.training import train_project

from .peers import BEST, SvmAndCrfsuite, tfidf
from .weighting_data import catalogs_of

ENCODER = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def rows(data, name, part):
    """The label "oos" marks rows to refuse, which training never sees."""
    examples = read_examples(data / "nlu" / name / f"{part}.jsonl.gz")
    return [example for example in examples if example.intent != "oos" or "train" not in part]


def in_scope(data, name, part):
    return [example for example in rows(data, name, part) if example.intent != "oos"]


def project(data, name, part="train", catalogs=False):
    slots = {slot: SlotSpec([found]) for slot, found in catalogs_of(data, name).items()} if catalogs else {}
    return Project(
        name.removeprefix("massive_") if "massive" in name else "en", rows(data, name, part), slots
    )


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells):
    print()
    line(*cells)
    print("|---" * len(cells) + "|")


def percents(*shares):
    return " / ".join("-" if share is None else f"{100 * share:.1f}" for share in shares)


def summary(found):
    return percents(found.in_scope_accuracy, found.slot_f1, found.frame_accuracy)


def engines(project):
    """Return the engine without an encoder, with one as it is, and with it tuned."""
    encoder = load_encoder(ENCODER if project.language == "en" else MULTILINGUAL)
    encoded = train_project(project, encoder=encoder, tune=False)
    plain = Engine(replace(encoded.model, encoded=None))  # a model with an encoder holds the plain models too
    return plain, encoded, train_project(project, encoder=encoder, tune=True)


def closed_sets(data, split):
    heading(
        "Set: intent / slot F1 / whole frame", "Purport", "With the encoder", "Tuned", "LinearSVC + CRFsuite"
    )
    for name, part, catalogs in [
        *[("snips", "train", False), ("snips", "train", True), ("slurp", "train", False)],
        *[(name, "train", False) for name in ("mit_movie_eng", "massive_de-DE", "massive_zh-CN", "clinc150")],
        *[("clinc150", "train_10", False), ("hwu64", "train_10", False)],
    ]:
        given, inside = project(data, name, part, catalogs), in_scope(data, name, split)
        closed = [evaluate(engine, inside, refuse=False) for engine in engines(given)]
        texts = [example.text for example in inside]
        peer = (
            "" if catalogs else summary(score(inside, SvmAndCrfsuite(given.examples, BEST).parse_many(texts)))
        )
        title = (
            name
            + (", its catalogs" if catalogs else "")
            + (", 10 examples an intent" if "10" in part else "")
        )
        line(title, *map(summary, closed), peer)


def first_of_each(examples, count):
    seen = Counter()
    return [example for example in examples if seen.update([example.intent]) or seen[example.intent] <= count]


def intent_methods(data, split):
    heading("Set, examples an intent", "`svm`", "`lsa`", "Nearest TF-IDF example")
    for name in ("clinc150", "hwu64"):
        test = in_scope(data, name, split)
        for size, part in ((1, "train_5"), (5, "train_5"), (10, "train_10"), (None, "train")):
            examples = first_of_each(rows(data, name, part), size or 10**9)
            trained = (train_project(Project("en", examples), intents=method) for method in ("svm", "lsa"))
            shares = [evaluate(engine, test, refuse=False).in_scope_accuracy for engine in trained]
            vectors = tfidf()
            known = vectors.fit_transform([example.text for example in examples])
            nearest = cosine_similarity(vectors.transform([example.text for example in test]), known).argmax(
                axis=1
            )
            shares.append(
                sum(examples[at].intent == e.intent for at, e in zip(nearest, test, strict=True)) / len(test)
            )
            line(f"{name}, {size or 'all'}", *map(percents, shares))


def main(data: Path, split: str = "test"):
    closed_sets(data, split)
    intent_methods(data, split)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
