"""Word error and speed on spoken news, with a model of news that has the default settings."""

from functools import cache, partial

import numpy as np
from rapidfuzz.distance import Levenshtein

import purport.lm
from purport.lm import Settings

from .lm_runs import cpu_seconds, table
from .speech_frames import FRAME_SECONDS
from .speech_peers import Flashlight, Ours, Pyctcdecode, descend
from .speech_sets import articles

TUNING, THOROUGH = (20, 12, 48), (28, 15, 200)  # beam, label beam and width


@cache
def news_model(data, work):
    if not (work / "news").exists():
        corpus = data / "corpora/news"
        purport.lm.train(corpus / "train.txt.gz", dev=corpus / "dev.txt.gz").save(work / "news")
    return purport.lm.load(work / "news")


def spoken(runs, studio, split):
    return [
        [(text, studio.frames(split, text)) for text in article] for article in articles(runs.data, split)
    ]


def errors_of(decode, sentences):
    return [Levenshtein.distance(text.split(), decode(frames).split()) for text, frames in sentences]


def in_order(lm, labels, documents, settings):
    """Return each sentence's errors. The history is what was recognized, and not what was said."""
    errors = []
    for document in documents:
        history = lm.start()
        for text, frames in document:
            best = lm.decode(frames, labels, history, count=1, settings=settings)[0].text
            history = lm.advance_text(history, best)
            errors.append(Levenshtein.distance(text.split(), best.split()))
    return errors


def semantics(runs, studio):
    lm, dev, test = (
        news_model(runs.data, runs.work),
        *(spoken(runs, studio, split) for split in ("dev", "test")),
    )
    run = partial(in_order, lm, studio.labels)
    run([dev[0][:2]], Settings())

    def tuned(start, steps):
        return descend(lambda weights: sum(run(dev, Settings(*weights, *TUNING))), start, steps)

    plain = runs.remembered("trigram-weights", lambda: tuned((1.1, 0, 2.5, 0, -2), (0.2, 0, 1, 2, 0.5)))
    both = runs.remembered("semantic-weights", lambda: tuned((plain[0], 1, *plain[2:]), (0.2, 0.3, 1, 2, 0)))
    words = np.array([len(text.split()) for document in test for text, _ in document])
    audio = FRAME_SECONDS * sum(len(frames) for document in test for _, frames in document)
    greedy = errors_of(studio.greedy, [pair for document in test for pair in document])
    rows, draws = [], np.random.default_rng(0).integers(len(words), size=(2000, len(words)))
    for name, weights in (("Trigram", plain), ("Semantic model in the search", both)):
        measure = partial(run, test, Settings(*weights, *THOROUGH))
        seconds, errors = runs.remembered(name, partial(cpu_seconds, measure))
        errors = np.array(errors)
        first = np.array(runs.remembered("Trigram", None)[1])
        low, high = np.percentile(1 - errors[draws].sum(axis=1) / first[draws].sum(axis=1), [2.5, 97.5])
        gain = f"{1 - errors.sum() / first.sum():.1%} ({low:.1%} to {high:.1%})" if rows else ""
        rows.append([name, f"{errors.sum() / words.sum():.2%}", gain, f"{seconds / audio:.2%}"])
    rows.insert(0, ["Greedy", f"{sum(greedy) / words.sum():.2%}", "", ""])
    header = ["", "Word error", "Fewer errors (95%)", "Time, of the audio's"]
    table(f"{len(words)} spoken news sentences", header, rows)
    print(f"\nWeights from dev: {plain} and {both}.")


def peers(runs, studio):
    lm, arpa = news_model(runs.data, runs.work), runs.work / "news.arpa"
    if not arpa.exists():
        lm.export_arpa(arpa)
    dev, test = ([pair for each in spoken(runs, studio, split) for pair in each] for split in ("dev", "test"))
    dev, test, rows = dev[::2], test[::3], []
    words = sum(len(text.split()) for text, _ in test)
    audio = FRAME_SECONDS * sum(len(frames) for _, frames in test)
    for make in (Ours, partial(Pyctcdecode, kenlm_file=arpa), partial(Flashlight, kenlm_file=arpa)):
        decoder = make(lm, studio.labels)

        def on_dev(weights, decoder=decoder):
            return sum(errors_of(decoder(weights, decoder.efforts[decoder.usual]), dev))

        weights = runs.remembered(
            f"{decoder.name}-weights", partial(descend, on_dev, decoder.start, decoder.steps)
        )
        for effort in decoder.efforts:
            decode = decoder(weights, effort)
            decode(test[0][1])
            seconds, errors = cpu_seconds(partial(errors_of, decode, test))
            cells = f"{sum(errors) / words:.2%}", f"{1000 * seconds / audio:.3f} ms"
            rows.append([decoder.name, weights, effort, *cells])
    header = ["Decoder", "Weights", "Beam, label beam, width", "Word error", "For a second of audio"]
    table(f"Decoders with one trigram, on {len(test)} sentences", header, rows)
