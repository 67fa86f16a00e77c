"""`purport serve` under wrk, with 1.36 M catalog entries, beside an endpoint that does nothing."""

import json
import subprocess
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import purport
from purport.data.projects.sources import read_examples

from .servers import idle_server, purport_server
from .understanding import heading, line
from .weighting_data import CATALOGS, catalog_file

ROUNDS, SECONDS = 5, 2
SCRIPT = """
local requests, turn = {}, 0
function init(args)
  for body in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(summary)
  local e = summary.errors
  io.write(string.format("%d %d\\n", summary.requests, e.connect + e.read + e.write + e.status + e.timeout))
end
"""


def megabytes(pid):
    """Return the process's own memory, and the mapped files that it shares with any other worker."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    own, files, shared = (int(status[f"Rss{kind}"].split()[0]) / 1024 for kind in ("Anon", "File", "Shmem"))
    return own, files + shared


def load(scratch, server, path, bodies, seconds):
    """Return the requests answered, the errors, and the CPU time that the server took."""
    before, url = server.cpu_seconds(), f"http://127.0.0.1:{server.port}{path}"
    command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout=10s", "-s", scratch / "load.lua", url]
    report = subprocess.check_output([*command, "--", scratch / bodies], text=True)
    return *map(int, report.splitlines()[-1].split()), server.cpu_seconds() - before


def main(data: Path, model: Path | None = None, soak: int = 1_000_000) -> None:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory()))
        if model is None:
            files = {
                slot: [catalog_file(data, name) for name in names.split()]
                for slot, names in CATALOGS["snips"].items()
            }
            model = scratch / "model"
            purport.train(data / "nlu/snips/train.jsonl.gz", catalogs=files).save(model)
        texts = [example.text for example in read_examples(data / "nlu/snips/test.jsonl.gz")]
        for name, some in (("all", texts), ("one", ["play a song by miles davis"])):
            (scratch / name).write_text("\n".join(json.dumps({"text": text}) for text in some))
        (scratch / "load.lua").write_text(SCRIPT)

        idle, server = stack.enter_context(idle_server()), stack.enter_context(purport_server(model))
        targets = {
            "An endpoint that does nothing": (idle, "/nothing", "all"),
            "`/v1/parse`, one request with no doubtful name": (server, "/v1/parse", "one"),
            "`/v1/parse`, SNIPS test": (server, "/v1/parse", "all"),
            "`/model/parse`, SNIPS test": (server, "/model/parse", "all"),
        }
        rounds = [[load(scratch, *target, SECONDS) for target in targets.values()] for _ in range(ROUNDS)]
        heading(
            "Route", "Requests a second", "Requests a CPU-second", "Share of the idle endpoint's", "Errors"
        )
        for name, runs in zip(targets, zip(*rounds, strict=True), strict=True):
            rates = [count / cpu for count, _, cpu in runs]
            shares = [rate * cpu / count for rate, ((count, _, cpu), *_) in zip(rates, rounds, strict=True)]
            wall, errors = median(run[0] for run in runs) / SECONDS, sum(run[1] for run in runs)
            line(name, f"{wall:,.0f}", f"{median(rates):,.0f}", f"{median(shares):.0%}", errors)

        heading("Requests, both loads in turn", "Errors", "Own memory, MB", "Mapped files, MB")
        total = errors = 0
        for goal in (0, soak // 4, soak // 2, soak):
            while total < goal:
                for bodies in ("all", "one"):
                    count, failed, _ = load(scratch, server, "/v1/parse", bodies, 5)
                    total, errors = total + count, errors + failed
            line(f"{total:,}", errors, *(f"{size:.1f}" for size in megabytes(server.pid)))


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path, nargs="?", help="one that is trained already")
    parser.add_argument("--soak", type=int, default=1_000_000, help="requests over which to watch memory")
    main(**vars(parser.parse_args()))
