"""How long requests wait while two workers take large edits, or their folder is copied over."""

import gzip
import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import purport
from purport.example import write_example

from .servers import brief, purport_server
from .understanding import heading, line

NAMES = 358_000


def ask(server, path, body=None):
    """Use a new connection, so that every worker gets some."""
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        return json.loads(server._replace(connection=connection).ask(path, body))


def meanwhile(server, label, act):
    waits = []
    with ThreadPoolExecutor(1) as pool:
        acting = pool.submit(act)
        while not acting.done():
            began = time.perf_counter()
            ask(server, "/v1/parse/nbest", {"nbest": ["play nora veil", "play norah vale"]})
            waits.append(time.perf_counter() - began)
            time.sleep(0.02)
        acting.result()
    waits.sort()
    line(label, len(waits), *(brief(waits[round(share * (len(waits) - 1))]) for share in (0.5, 0.99, 1)))


def serving(model: Path, names: Path) -> None:
    def add():
        subprocess.run(
            [sys.executable, "-m", "purport", "-q", "catalog", "add", model, "artist", names], check=True
        )
        while any(ask(server, "/v1/model")["slots"]["artist"]["entries"] < NAMES // 2 for _ in range(8)):
            time.sleep(0.2)

    def edit(number):
        return ask(
            server, "/v1/catalog/add", {"slot": "room", "entries": [f"{number} {at}" for at in range(500)]}
        )

    def queue():
        with ThreadPoolExecutor(24) as pool:
            return [*pool.map(edit, range(24))]

    def copy():
        new = shutil.copytree(model, model.with_name("new"))
        for _ in range(4):
            subprocess.run(["cp", "-r", f"{new}/.", model], check=True)
            time.sleep(2)

    with purport_server(model, "--workers=2") as server:
        edit("warm")
        heading("While", "N-best requests", "Median", "99th percentile", "Slowest")
        meanwhile(server, f"`purport catalog add` adds {NAMES:,} names", add)
        meanwhile(server, "24 edits of 500 names wait in line", queue)
        meanwhile(server, "The folder is copied over four times", copy)


def namesakes(model: Path) -> None:
    heading('Songs called "Intro"', "Adding them again", "Loading after that")
    for count in (250, 2000, 16_000):
        engine = purport.load(shutil.copytree(model, model.with_name(str(count))))
        songs = [purport.Entry("Intro", links={"artist": f"Band {at}"}) for at in range(count)]
        engine.add_entries("song", songs, save=True)
        began = time.process_time()
        engine.add_entries("song", songs, save=True)
        added = time.process_time()
        purport.load(engine.folder)
        line(f"{count:,}", brief(added - began), brief(time.process_time() - added))


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        project, model, file = (Path(scratch, name) for name in ("project", "model", "names.txt"))
        write_example(project)
        purport.train(project).save(model)
        lists = (data / f"catalogs/wikidata_{kind}.txt.gz" for kind in ("artists", "albums", "movies"))
        names = dict.fromkeys(
            name for path in lists for name in gzip.decompress(path.read_bytes()).splitlines()
        )
        file.write_bytes(b"\n".join([*names][:NAMES]))
        namesakes(model)
        serving(model, file)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
