"""`purport serve` under wrk, with 1.36 M catalog entries, beside an endpoint that does nothing."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from fastapi import FastAPI, Response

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

idle = FastAPI(openapi_url=None)


@idle.post("/nothing")
async def nothing() -> Response:
    """Reads no body, checks nothing and returns nothing: the least that FastAPI can do."""
    return Response()


@contextmanager
def running(*arguments):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments), f"--port={port}"])
    url = f"http://127.0.0.1:{port}"
    try:
        while process.poll() is None:
            with suppress(httpx.TransportError):
                httpx.get(url, timeout=120, trust_env=False)
                break
            time.sleep(0.2)
        yield process.pid, url
    finally:
        process.terminate()
        process.wait()


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    """Return the process's own memory, and the mapped files that it shares with any other worker."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return [int(status[kind].split()[0]) / 1024 for kind in ("RssAnon", "RssFile")]


def load(scratch, pid, url, bodies, seconds):
    """Return the requests answered, the errors, and the CPU time that the server took."""
    before = cpu_seconds(pid)
    command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "--timeout=10s", "-s", scratch / "load.lua", url]
    report = subprocess.check_output([*command, "--", scratch / bodies], text=True)
    return *map(int, report.splitlines()[-1].split()), cpu_seconds(pid) - before


def main(data: Path, model: Path | None = None, soak: int = 1_000_000) -> None:
    import purport
    from purport.data.projects.sources import read_examples

    from .weighting_data import CATALOGS, catalog_file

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

        quiet = ("--log-level=warning", "--no-access-log", "--no-proxy-headers", "--no-server-header")
        idle_pid, idle_url = stack.enter_context(running("uvicorn", "benchmarks.server:idle", *quiet))
        pid, url = stack.enter_context(running("purport", "-q", "serve", model, "--token=benchmark"))
        targets = {
            "An endpoint that does nothing": (idle_pid, f"{idle_url}/nothing", "all"),
            "`/v1/parse`, one request with no doubtful name": (pid, f"{url}/v1/parse", "one"),
            "`/v1/parse`, SNIPS test": (pid, f"{url}/v1/parse", "all"),
            "`/model/parse`, SNIPS test": (pid, f"{url}/model/parse", "all"),
        }
        rounds = [[load(scratch, *target, SECONDS) for target in targets.values()] for _ in range(ROUNDS)]
        print("| Route | Requests a second | Requests a CPU-second | Share of the idle endpoint's | Errors |")
        print("|---|---|---|---|---|")
        for name, runs in zip(targets, zip(*rounds, strict=True), strict=True):
            rates = [count / cpu for count, _, cpu in runs]
            shares = [rate * cpu / count for rate, ((count, _, cpu), *_) in zip(rates, rounds, strict=True)]
            wall, errors = median(run[0] for run in runs) / SECONDS, sum(run[1] for run in runs)
            print(f"| {name} | {wall:,.0f} | {median(rates):,.0f} | {median(shares):.0%} | {errors} |")

        print(
            "\n| Requests, both loads in turn | Errors | Own memory, MB | Mapped files, MB |\n"
            + "|---" * 4
            + "|"
        )
        total = errors = 0
        for goal in (0, soak // 4, soak // 2, soak):
            while total < goal:
                for bodies in ("all", "one"):
                    count, failed, _ = load(scratch, pid, f"{url}/v1/parse", bodies, 5)
                    total, errors = total + count, errors + failed
            print("| {:,} | {} | {:.1f} | {:.1f} |".format(total, errors, *megabytes(pid)), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
