"""What lessons gain and cost, with a simulated owner who gives each request its label from the data set."""

import logging
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles, stdev
from tempfile import TemporaryDirectory

from msgspec.structs import replace

import purport
from purport import Engine, Example, Span
from purport.teaching.queue import is_doubtful
from purport.training import train_project
from scripts.fit_scorer import has_slots
from scripts.scorer_projects import assistants

from .generated import World, write_lines
from .servers import purport_server
from .understanding import heading, line, percents, project, rows

SETS = ("clinc150", "hwu64")
TRAFFIC, DRAWS, ROUND = (
    4000,
    5,
    20,
)  # requests; how often they are drawn; lessons between two looks at the queue
TRIALS, TRIALS_A_PROJECT = 50, 7
ENTRIES = 1_000_000


def start(data, name, split):
    """Return a model of five examples an intent, the other training rows as traffic, and the test."""
    model = train_project(project(data, name, "train_5")).model
    known = {example.text for example in model.examples()}
    traffic = {example.text: example for example in rows(data, name, "train") if example.text not in known}
    return model, [*traffic.values()], [each for each in rows(data, name, split) if each.intent != "oos"]


def in_queue_order(model, traffic, count):
    engine, labelled = Engine(model), {example.text: example for example in traffic}
    while len(engine.lessons) < count:
        groups = purport.review(engine, labelled, limit=ROUND).groups
        engine.teach_many(labelled[group.requests[0].result.text] for group in groups)
    return engine


def at_random(model, traffic, count):
    engine = Engine(model)
    engine.teach_many(Random(0).sample(traffic, count))
    return engine


def among_the_doubtful(model, traffic, count):
    results = Engine(model).parse_many(example.text for example in traffic)
    return at_random(
        model, [e for e, result in zip(traffic, results, strict=True) if is_doubtful(result)], count
    )


def shares(engine, test):
    found = purport.evaluate(engine, test)
    return found.in_scope_accuracy, found.wrong_actions / len(test)


def queue_order(starts):
    orders = {
        "100 in the queue's order": (in_queue_order, 100),
        "100 of the doubtful, at random": (among_the_doubtful, 100),
        "200 at random": (at_random, 200),
    }
    heading("Right (± over draws) / wrong intent", "No lessons", *orders)
    for name, (model, traffic, test) in starts.items():
        drawn, cells = [Random(seed).sample(traffic, TRAFFIC) for seed in range(DRAWS)], []
        for choose, count in orders.values():
            right, wrong = zip(*(shares(choose(model, each, count), test) for each in drawn), strict=True)
            cells.append(f"{percents(fmean(right))} (±{percents(stdev(right))}) / {percents(fmean(wrong))}")
        line(name, percents(*shares(Engine(model), test)), *cells)


def lesson_trials(model, cases, rest, is_right):
    """Teach each of (lesson, request) by itself. Yield what that did, as pairs of a measure and a value."""
    base = Engine(model)
    before = [*map(is_right, rest, base.parse_many(each.text for each in rest))]
    for lesson, request in cases:
        engine, began = Engine(model), time.process_time()
        taught = engine.teach_many([lesson])[0].result
        yield "seconds", time.process_time() - began
        yield "right", is_right(request, taught)
        fitted = Engine(replace(engine.model, taught=()))
        yield "right by the fit alone", is_right(request, fitted.parse(request.text))
        after = map(is_right, rest, engine.parse_many(each.text for each in rest))
        yield (
            "change",
            fmean(
                now - then for each, then, now in zip(rest, before, after, strict=True) if each is not request
            ),
        )
        for text in with_other_values(engine, taught if lesson.intent else base.parse(lesson.text)):
            yield "reworded before", base.parse(text).intent == lesson.intent
            yield "reworded after", engine.parse(text).intent == lesson.intent


def with_other_values(engine, result):
    for slot in [slot for slot in result.slots if slot.match and slot.text][:1]:
        for entry in [each for each in engine.list_entries(slot.slot).entries if each.name != slot.value][:3]:
            yield result.text[: slot.start] + entry.name + result.text[slot.end :]


def public_trials(model, traffic, test):
    def is_right(example, result):
        return result.intent == example.intent and not result.then

    sample = Random(0).sample(traffic, TRAFFIC)
    results = Engine(model).parse_many(example.text for example in sample)
    wrong = [(e, e) for e, result in zip(sample, results, strict=True) if not is_right(e, result)]
    return lesson_trials(model, wrong[:TRIALS], test, is_right)


def written_trials(folder):
    """A request is left out if a label gives a value that its words do not spell."""

    def is_right(request, result):
        same = result.intent == request.intent and not result.then
        return same and (not request.intent or has_slots(request, result.slots))

    for given, requests in assistants(folder):
        engine, cases = train_project(given), []
        for request in Random(0).sample(requests, len(requests)):
            starts = {slot: request.text.lower().find(value.lower()) for slot, value in request.slots.items()}
            if all(at >= 0 and slot in engine.slots for slot, at in starts.items()) and not is_right(
                request, engine.parse(request.text)
            ):
                spans = tuple(Span(slot, at, at + len(request.slots[slot])) for slot, at in starts.items())
                cases.append((Example(request.text, request.intent, slots=spans), request))
        yield from lesson_trials(engine.model, cases[:TRIALS_A_PROJECT], requests, is_right)


def one_lesson(starts, split):
    trials = {name: public_trials(*begun) for name, begun in starts.items()}
    home = Path(__file__).parent if split == "test" else Path(__file__).parent.with_name("scripts")
    trials["Written projects"] = written_trials(home / "assistants")
    heading(
        "One lesson",
        "Trials",
        "Right",
        "By the fit alone",
        "Change on the rest",
        "Other values, before / after",
        "CPU-s",
    )
    for name, measures in trials.items():
        found = defaultdict(list)
        for measure, value in measures:
            found[measure].append(value)
        mean = defaultdict(lambda: None, {measure: fmean(values) for measure, values in found.items()})
        line(
            name,
            len(found["right"]),
            percents(mean["right"]),
            percents(mean["right by the fit alone"]),
            f"{100 * mean['change']:+.2f}",
            percents(mean["reworded before"], mean["reworded after"]),
            f"{median(found['seconds']):.2f}",
        )


def served(model):
    """Return the server's CPU seconds for its first lesson and a later one, and parses' waits meanwhile."""
    seconds, waits = [], []
    with purport_server(model) as server, ThreadPoolExecutor(1) as pool:
        for text in ("blast [Norah Vale](artist)", "crank up [Mossy Gate](artist)"):
            began = server.cpu_seconds()
            server.ask("/v1/teach", {"text": text, "intent": "play_music"})
            seconds.append(server.cpu_seconds() - began)
        with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
            lesson = pool.submit(
                server._replace(connection=connection).ask, "/v1/teach", {"text": "hush", "intent": "stop"}
            )
            while not lesson.done():
                began = time.perf_counter()
                server.ask("/v1/parse", {"text": "play mossy gate in the study"})
                waits.append(1000 * (time.perf_counter() - began))
                time.sleep(0.005)
            lesson.result()
        pages = []
        for body in ({"offset": ENTRIES - 50}, {"text": "an"}, {"text": "norah"}):
            began = server.cpu_seconds()
            server.ask("/v1/catalog/list", {"slot": "artist", **body})
            pages.append(1000 * (server.cpu_seconds() - began))
    return (
        " / ".join(f"{each:.2f}" for each in seconds),
        f"{median(waits):.1f} / {quantiles(waits, n=100, method='inclusive')[-1]:.0f}",
        " / ".join(f"{each:.0f}" for each in pages),
    )


def speed():
    heading(
        "Example project, served",
        "First / later lesson, CPU-s",
        "A parse meanwhile, median / 99th, wall ms",
        "Last page / common / rare search, CPU-ms",
    )
    with TemporaryDirectory() as scratch:
        folder, world = Path(scratch), World("en", 1, 1)
        purport.write_example(folder / "project")
        names = write_lines(folder / "names.txt", (world.name() for _ in range(ENTRIES)))
        for title, catalogs in (("As it is", {}), (f"With {ENTRIES:,} more artists", {"artist": names})):
            purport.train(folder / "project", catalogs=catalogs).save(model := folder / str(len(catalogs)))
            line(title, *served(model))


def main(data: Path, split: str = "test"):
    logging.getLogger("purport").setLevel(logging.ERROR)
    starts = {name: start(data, name, split) for name in SETS}
    queue_order(starts)
    one_lesson(starts, split)
    speed()


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
