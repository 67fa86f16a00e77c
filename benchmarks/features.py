"""Each feature's CPU time through the API, the command line and the server, at two sizes.

    python -m benchmarks.features DATA_FOLDER [text] [audio] [tuning]

The usual project has 12 of CLINC150's intents with five examples each, two intents of templates, and 1,000 of
Wikidata's artists. The large one has ten times the intents and the artists. A command's time includes its
start-up, except where lines are piped. `audio` needs the packages that scripts/export_recognizer.py names.
`tuning` runs only when it is named, as it takes many minutes on a processor without AVX-512 BF16.
"""

import json
import logging
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_cache_path

import purport
from purport.data.catalogs import read_catalog
from purport.languages import language_file
from purport.values import sample_phrase

from .generated import write_lines
from .servers import Server, brief, cpu_each, purport_server, served_each
from .speed import run
from .understanding import ENCODER, heading, line, rows

SCALES = (1, 10)
REQUESTS = 300
ROOMS = ["Kitchen", "Study", "Guest Room", "Cellar"]
TEMPLATES = {
    "play_artist": {"templates": ["(play|put on) [something by] {artist} [in the {room}]"]},
    "start_countdown": {"templates": ["(start|begin) a countdown [of {length}]"], "required": ["length"]},
}


@dataclass
class Bench:
    """A trained model, open in this process and in a server, and things to say to it."""

    scale: int
    model: Path
    engine: purport.Engine
    server: Server
    artists: list[str]
    unseen: list[purport.Example]  # of its intents
    strays: list[str]
    random: Random

    def play(self):
        return f"play {self.random.choice(self.artists)} in the {self.random.choice(ROOMS)}".lower()

    def length(self):
        return sample_phrase("duration", language_file("en"), self.random)

    def file(self, name, lines):
        return write_lines(self.model.with_name(name), lines)

    def piped(self, objects):
        """Return the time of a line of `parse --jsonl`. A run of the same first lines stands for start-up."""
        times, first = [], objects[:20]
        for lines in (first, first + objects * 10):
            with self.file("lines.jsonl", map(json.dumps, lines)).open() as given:
                times.append(run("parse", self.model, "--jsonl", stdin=given).cpu)
        return (times[1] - times[0]) / len(objects) / 10

    def parses(self, texts):
        bodies = [{"text": text} for text in texts]
        self.engine.parse_many(texts[:20])
        return (
            timed(self.engine.parse, texts),
            self.piped(bodies),
            served_each(self.server, "/v1/parse", bodies),
        )


def timed(call, inputs):
    return cpu_each(time.process_time, call, inputs)


@contextmanager
def bench_of(data, scale, *options):
    random, train = Random(0), rows(data, "clinc150", "train_5")
    intents = random.sample(sorted({example.intent for example in train}), 12 * scale)
    listed = read_catalog(data / "catalogs/wikidata_artists.txt.gz", "artist").names
    artists, test = random.sample(listed, 1000 * scale), rows(data, "clinc150", "test")
    project = {
        "slots": {
            "artist": {"values": artists},
            "room": {"values": ROOMS, "closed": True},
            "length": {"type": "duration"},
        },
        "intents": TEMPLATES
        | {intent: {"examples": [e.text for e in train if e.intent == intent]} for intent in intents},
    }
    with TemporaryDirectory() as scratch:
        source, model = Path(scratch, "purport.yml"), Path(scratch, "model")
        source.write_text(json.dumps(project, ensure_ascii=False), encoding="utf-8")
        purport.train(source).save(model)
        unseen = [example for example in test if example.intent in intents]
        strays = [example.text for example in test if example.intent not in intents]
        for texts in (unseen, strays):
            random.shuffle(texts)
        with purport_server(model, *options) as server:
            yield Bench(scale, model, purport.load(model), server, artists, unseen, strays, random)


def requests(bench):
    """Like every part below, yield a row's label and its times: API, command line, server."""
    many = range(REQUESTS)
    yield "A command that matches a template", *bench.parses([bench.play() for _ in many])
    yield "A command in other words", *bench.parses([example.text for example in bench.unseen[:REQUESTS]])
    yield "A duration", *bench.parses([f"start a countdown of {bench.length()}" for _ in many])
    owners = [f"play {bench.random.choice(bench.artists)}'s songs".lower() for _ in many]
    yield "An inflected name", *bench.parses(owners)
    for size in (2, 10):
        texts = [" and ".join(bench.play() for _ in range(size)) for _ in range(REQUESTS // size)]
        yield f"{size} commands in one utterance", *bench.parses(texts)


def follow_ups(bench):
    engine, talks = bench.engine, [("start a countdown", bench.length()) for _ in range(REQUESTS // 2)]
    talks += [(bench.play(), f"in the {bench.random.choice(ROOMS)} too") for _ in range(REQUESTS // 2)]
    bench.random.shuffle(talks)
    lines = [{"text": text, "conversation": at} for at, talk in enumerate(talks) for text in talk]
    bodies = [
        body
        for first, second in talks
        for body in ({"text": first}, {"text": second, "previous": engine.parse(first).to_dict()})
    ]
    yield (
        "A turn and its follow-up",
        timed(lambda talk: engine.parse(talk[1], previous=engine.parse(talk[0])), talks),
        2 * bench.piped(lines),
        2 * served_each(bench.server, "/v1/parse", bodies),
    )


def looking(bench):
    engine, size = bench.engine, 5 * bench.scale
    lists = [[bench.play() for _ in range(size)] for _ in range(20)]
    served = served_each(bench.server, "/v1/explain/nbest", [{"nbest": each} for each in lists])
    yield "Explaining 5 (50) hypotheses", timed(engine.explain_nbest, lists), None, served
    texts = [name[:3] for name in bench.artists[:100]]
    served = served_each(bench.server, "/v1/catalog/list", [{"slot": "artist", "text": t} for t in texts])
    yield "A page of a catalog", timed(lambda text: engine.list_entries("artist", text), texts), None, served


def exports(bench):
    arpa = bench.model.with_name("model.arpa")
    engines = [bench.engine] * 2
    yield (
        "`export hotwords`",
        timed(purport.hotwords, engines),
        run("export", "hotwords", bench.model).cpu,
        None,
    )
    command = run("export", "arpa", bench.model, "-o", arpa).cpu
    yield "`export arpa`", timed(lambda engine: purport.export_arpa(engine, arpa), engines), command, None


def evaluating(bench):
    examples, page = bench.unseen[: 300 * bench.scale], bench.model.with_name("report.html")
    test = bench.file("test.jsonl", (json.dumps({"text": e.text, "intent": e.intent}) for e in examples))

    def report(engine):
        purport.write_report(
            purport.run_trial(engine, examples, each_catalog=True, each_threshold=True), page
        )

    def compare(engine):
        purport.compare(purport.run_trial(engine, examples), purport.run_trial(engine, examples))

    for label, call, options in (
        ("`evaluate` on 300 (3,000) examples", lambda engine: purport.evaluate(engine, examples), []),
        ("The same with `--report`", report, ["--report", page]),
        ("The same with `--against`", compare, ["--against", bench.model]),
    ):
        yield label, timed(call, [bench.engine] * 2), run("evaluate", bench.model, test, *options).cpu, None


def teaching(bench):
    engine, model, server = bench.engine, bench.model, bench.server
    heard = [*bench.strays, *(example.text for example in bench.unseen)][: 500 * bench.scale]
    server.connection.close()
    server.ask("/v1/parse/batch", {"texts": heard})
    yield (
        "Reviewing 500 (5,000) utterances",
        timed(lambda texts: purport.review(engine, texts), [heard] * 2),
        run("review", model, bench.file("heard.txt", heard)).cpu,
        served_each(server, "/v1/review", [None] * 2),
    )
    *lessons, last = ({"text": example.text, "intent": example.intent} for example in bench.unseen[:5])
    yield (
        "A lesson",
        timed(lambda lesson: engine.teach(**lesson), lessons[:2]),
        # A copy, or the server would load each change.
        run("teach", copy_of(model), last["text"], "--intent", last["intent"]).cpu,
        served_each(server, "/v1/teach", lessons[2:]),
    )


def copy_of(model):
    purport.load(model).save(copy := model.with_name("copy"))
    return copy


def recordings(bench, data, recognizer):
    import soundfile

    clips = [soundfile.read(path)[0] for path in sorted(data.glob("formats/audio/*.wav"))]
    path = bench.model.with_name("said.wav")
    soundfile.write(path, np.resize(np.concatenate(clips), 3 * bench.scale * 16_000), 16_000)
    engine, ours = bench.engine, purport.Recognizer(recognizer)
    frames = ours.frames(path)
    search = timed(lambda given: engine.parse_ctc(given, ours.labels), [frames] * 3)
    yield "`parse_ctc` on 3 (30) seconds of a read book", search, None, None
    yield (
        "The same as audio, with wav2vec2",
        timed(lambda given: engine.parse_audio(given, ours), [path] * 2),
        run("parse", bench.model, "--audio", path, "--recognizer", recognizer).cpu,
        served_each(bench.server, "/v1/audio", [path.read_bytes()] * 2),
    )


def text_rows(data, scale):
    with bench_of(data, scale, "--review") as bench:
        for part in (requests, follow_ups, looking, exports, evaluating, teaching):
            yield from part(bench)


def audio_rows(data, scale):
    from scripts.export_recognizer import export

    recognizer = user_cache_path("purport-benchmarks") / "speech/wav2vec2"
    if not (recognizer / "model_quantized.onnx").exists():
        export("facebook/wav2vec2-base-960h", recognizer)
    with bench_of(data, scale, f"--recognizer={recognizer}") as bench:
        yield from recordings(bench, data, recognizer)


def tuning_rows(data, scale):
    """The API runs the same code as the command, so this long job is timed once."""
    examples = Random(0).sample(rows(data, "clinc150", "train"), 1000 * scale)
    train = ({"text": example.text, "intent": example.intent} for example in examples)
    with TemporaryDirectory() as scratch:
        source, model = (
            write_lines(Path(scratch, "train.jsonl"), map(json.dumps, train)),
            Path(scratch, "model"),
        )
        cost = run("train", source, "-o", model, "--encoder", ENCODER, "--tune")
        yield "Tuning the encoder on 1,000 (10,000) examples", None, cost.cpu, None
        texts = [example.text for example in rows(data, "clinc150", "test")[::18]]
        with purport_server(model) as server:
            bench = Bench(scale, model, purport.load(model), server, [], [], [], Random(0))
            yield "A parse with that model", *bench.parses(texts)


PARTS = {"text": text_rows, "audio": audio_rows, "tuning": tuning_rows}


def main(data: Path, *parts: str):
    logging.getLogger("purport").setLevel(logging.ERROR)
    heading("CPU time at the usual size (and at ten times)", "API", "Command line", "Server")
    for part in parts or ("text", "audio"):
        for (label, *usual), (_, *large) in zip(
            *([*PARTS[part](data, scale)] for scale in SCALES), strict=True
        ):
            pairs = zip(usual, large, strict=True)
            line(label, *("" if one is None else f"{brief(one)} ({brief(ten)})" for one, ten in pairs))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
