"""Every server feature, as a part of the `scale` table.

A figure is the server's CPU time for a request, sent one at a time, and its ratio to the baseline: the same
call through the API, plus a request to a FastAPI endpoint that does nothing.
"""

import os
import shutil
import socket
import time
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from wyoming.asr import Transcript
from wyoming.event import read_event, write_event

import purport

from .servers import beside, brief, cpu_each, free_port, idle_server, purport_server, served_each
from .speed import run


def measure(model: Path, texts: list[str], names: list[str], slot: str = "s0"):
    """Yield (row label, figure). `names` are in the slot's catalog. The model folder is left as it is."""
    texts, names = [*islice(cycle(texts), 1000)], [*islice(cycle(names), 1000)]
    with idle_server() as idle:
        idle_start, idle_each = idle.cpu_seconds(), served_each(idle, "/nothing", [{}] * 1000)
    yield "Server: the idle endpoint", brief(idle_each)

    command = min(run("parse", model, texts[0]).cpu for _ in range(2))  # the first may compile
    port = free_port()
    with (
        _copy(model) as ours,
        _copy(model) as served,
        purport_server(served, f"--wyoming-port={port}") as server,
    ):
        start = beside(server.cpu_seconds(), command + idle_start)
        yield "Server: start-up, against `purport parse` plus the idle server's", start
        engine = purport.load(ours)
        yield (
            "Server: reload, against `load`",
            beside(_reload(server, served), _api(purport.load, [ours] * 2)),
        )
        for label, path, call, bodies in _requests(engine, texts, names, slot):
            baseline = _api(lambda body, call=call: call(**body), bodies) + idle_each
            yield f"Server: {label}", beside(served_each(server, path, bodies), baseline)
        spoken = cpu_each(server.cpu_seconds, partial(_ask_wyoming, port), texts[:300])
        yield (
            "Server: Wyoming, a connection each",
            beside(spoken, _api(engine.parse, texts[:300]) + idle_each),
        )
        for path in ("/v1/model", "/health", "/metrics"):
            yield f"Server: `{path}`", beside(served_each(server, path, [None] * 20), idle_each)


def _requests(engine, texts, names, slot):
    """Yield a label, a route, the same call through the API, and the bodies, which are its keywords."""
    plain = [{"text": text} for text in texts]
    yield "parse", "/v1/parse", engine.parse, plain
    yield "Rasa's parse", "/model/parse", engine.parse, plain
    yield "parse with a context", "/v1/parse", engine.parse, [{**body, "context": "i0"} for body in plain]
    long = [{"text": (f"{text} " * 200)[:2000]} for text in texts[:20]]
    yield "parse, 2,000 characters", "/v1/parse", engine.parse, long
    own = [{"text": text, "entries": {slot: names[:200]}} for text in texts[:20]]
    yield "parse with 200 entries of its own", "/v1/parse", engine.parse, own
    yield "a batch of 1,000", "/v1/parse/batch", engine.parse_many, [{"texts": texts}] * 4
    endings = [name[:6] for name in names[:100]]
    lists = [
        {"nbest": [{"text": f"{text} {end}", "score": -0.1 * rank} for rank, end in enumerate(endings)]}
        for text in texts[:20]
    ]
    yield "100 hypotheses", "/v1/parse/nbest", lambda nbest: engine.parse_nbest(nbest), lists
    yield "explain", "/v1/explain", engine.explain, plain[:100]
    yield "search", "/v1/catalog/search", engine.search, [{"slot": slot, "text": name} for name in names[:20]]
    for size in (1, 1000):
        edits = [
            {"slot": slot, "entries": [f"{name} {ending}" for name in names[:size]]}
            for ending in ("oak", "elm", "ash", "yew", "fir", "bay")
        ]
        yield f"add {size:,}", "/v1/catalog/add", partial(engine.add_entries, save=True), edits
        yield f"remove {size:,}", "/v1/catalog/remove", partial(engine.remove_entries, save=True), edits
    yield "replace by 1,000", "/v1/catalog/replace", partial(engine.replace_entries, save=True), edits[:3]


def _api(call, inputs):
    return cpu_each(time.process_time, call, inputs)


@contextmanager
def _copy(model):
    """Yield a copy that takes its own edits. The arrays are never rewritten, so they are linked."""

    def copy(source, target):
        (os.link if source.endswith(".bin") else shutil.copy)(source, target)

    with TemporaryDirectory(dir=model.parent) as scratch:
        yield shutil.copytree(model, Path(scratch, "model"), copy_function=copy)


def _reload(server, folder):
    server.connection.close()
    before, started = server.ask("/health"), server.cpu_seconds()
    (folder / "model.json").touch()
    while server.ask("/health") == before:
        time.sleep(0.3)
    return server.cpu_seconds() - started


def _ask_wyoming(port, text):
    with socket.create_connection(("127.0.0.1", port)) as connection, connection.makefile("rwb") as stream:
        write_event(Transcript(text).event(), stream)
        if read_event(stream).type == "error":
            raise RuntimeError(text)
