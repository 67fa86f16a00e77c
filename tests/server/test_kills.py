"""The server, `train` and `catalog` are killed while they edit and save. ROUNDS=150 runs this for longer."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import count

import httpx

import purport

# Dies at the given one of the calls that end the steps of a write, or a moment later.
DOOMED = """import itertools, os, shutil, sys, threading
from purport.cli import main
from purport.engine.edits import ledger
ledger._FOLD_FROM = 5
steps, last, delay = itertools.count(), int(sys.argv[1]), float(sys.argv[2])
def counted(call):
    def step(*arguments):
        if next(steps) == last:
            threading.Timer(delay, os.kill, (os.getpid(), 9)).start() if delay else os.kill(os.getpid(), 9)
        return call(*arguments)
    return step
os.fsync, shutil.copymode = counted(os.fsync), counted(shutil.copymode)
main(["-q", *sys.argv[3:]])"""


@contextmanager
def doomed(rng, steps, *arguments):
    death = rng.randrange(steps), rng.choice([0, rng.uniform(0, 0.002)])
    with subprocess.Popen(map(str, [sys.executable, "-c", DOOMED, *death, *arguments])) as process:
        try:
            yield process
        finally:
            process.kill()


def test_nothing_acknowledged_is_lost(model, trained, tmp_path):
    names, listed = (f"Vault {number}" for number in count()), {}

    def edit_until_it_dies(server, client, rng):
        while server.poll() is None:
            held = [name for name in listed if listed[name]]
            action = "remove" if held and rng.random() < 0.3 else "add"
            name = rng.choice(held) if action == "remove" else next(names)
            listed.pop(name, None)  # without a reply, it may go either way
            with suppress(httpx.TransportError):
                client.post(
                    f"/v1/catalog/{action}", json={"slot": "room", "entries": [name]}
                ).raise_for_status()
                listed[name] = action == "add"
            time.sleep(0.02)

    for turn in range(int(os.environ.get("ROUNDS", 3))):
        rng, batch = random.Random(turn), [next(names) for _ in range(6)]
        (tmp_path / "batch.txt").write_text("\n".join(batch))
        train = "train", trained / "purport.yml", "-o", model, f"--seed={turn}"
        add = "catalog", "add", model, "room", tmp_path / "batch.txt"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        with (
            doomed(rng, 80, "serve", model, f"--port={port}", "--token=kills") as server,
            doomed(rng, 9, *(add if turn % 3 == 1 else train)) as writer,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
        ):
            client.headers["Authorization"] = "Bearer kills"
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    client.get("/health")
                    break
                time.sleep(0.05)
            edit_until_it_dies(server, client, rng)
            assert server.wait() == -signal.SIGKILL and writer.wait() in (0, -signal.SIGKILL)

        engine = purport.load(model)

        def has(name, engine=engine):
            return any(found.value == name for found in engine.search("room", name, 1))

        if turn % 3 == 1:  # an edit that was cut short is there whole or not at all, and stays so
            listed |= dict.fromkeys(batch, writer.returncode == 0 or has(batch[0]))
        assert {name: has(name) for name in listed} == listed
    assert any(listed.values())
