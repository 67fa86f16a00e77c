"""Requests far past a limit are refused by a server that has little memory and CPU time to spare."""

import os
import resource
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from purport.server.routing import MAX_BODY

LONG = "a" * (MAX_BODY - 100)
MANY = [""] * (MAX_BODY // 5)
PAST_A_LIMIT = [
    ("/v1/parse", {"text": LONG}),
    ("/v1/parse", {"text": "a", "context": LONG}),
    ("/v1/parse", {"text": "a", "timezone": LONG}),
    ("/v1/parse", {"text": "a", LONG: 1}),
    ("/v1/parse", {"text": "a", "entries": {LONG: []}}),
    ("/v1/parse", {"text": "a", "entries": {slot: ["a"] * 15_000 for slot in ("room", "artist")}}),
    ("/v1/parse/batch", {"texts": MANY}),
    ("/v1/parse/nbest", {"nbest": MANY}),
    ("/v1/parse/nbest", {"nbest": ["a"], "history": MANY}),
    ("/v1/catalog/search", {"slot": "room", "text": LONG}),
    ("/v1/catalog/add", {"slot": "room", "entries": ["a"] * len(MANY)}),
    ("/v1/catalog/add", {"slot": "room", "entries": [{"name": "a", "links": {"b": LONG}}]}),
    ("/v1/catalog/add", {"slot": "room", "entries": [{"name": "a", "aliases": ["b"] * len(MANY)}]}),
    ("/model/parse", {"text": LONG}),
]


def cap(pid, *, megabytes, seconds):
    """Allow the process this much more than it has used. Past either, it fails."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    memory = int(status["VmData"].split()[0]) * 1024 + megabytes * 2**20
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    cpu = sum(map(int, ticks)) // os.sysconf("SC_CLK_TCK") + seconds
    resource.prlimit(pid, resource.RLIMIT_DATA, (memory, memory))
    resource.prlimit(pid, resource.RLIMIT_CPU, (cpu, cpu))


def test_each_limit_is_cheap_to_enforce(serve, model):
    server = serve(model)
    cap(server.process.pid, megabytes=200, seconds=5)
    for path, body in PAST_A_LIMIT:
        reply = server.owner.post(path, json=body)
        assert (reply.status_code, len(reply.content) < 1000) == (422, True), (path, str(body)[:80])
    assert server.guest.post("/v1/parse", content=(b" " * 2**20 for _ in range(300))).status_code == 413

    address = urlsplit(server.wyoming)
    with socket.create_connection((address.hostname, address.port)) as connection, suppress(ConnectionError):
        for _ in range(300):  # a header that never ends
            connection.sendall(b" " * 2**20)
        raise AssertionError("The connection stayed open.")
    assert server.guest.post("/v1/parse", json={"text": "play mossy gate"}).json()["intent"] == "play_music"
