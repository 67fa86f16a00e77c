"""Weighting by clicks on a standalone Spark cluster, against DuckDB: python -m benchmarks.spark DATA [ROWS]

A master and two workers of one core each run on loopback. It needs Linux, Java and the extra `spark`.
"""

import csv
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pyspark

from .servers import free_port
from .speed import Cost
from .understanding import heading, line
from .weighting_scale import write_clicks

ROWS = 5_000_000
SETTINGS = """spark.master.rest.enabled false
spark.driver.host 127.0.0.1
spark.executor.memory 1g
spark.scheduler.minRegisteredResourcesRatio 1
spark.cores.max 2
"""


@contextmanager
def session(command, log: Path):
    """Start a process in a session of its own, which takes in all that it starts, and end them all after."""
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def cluster(scratch: Path):
    """Yield the master's address, and the sessions of the master and the workers."""
    (scratch / "spark-defaults.conf").write_text(SETTINGS)
    home, port = Path(pyspark.__file__).parent, free_port()
    os.environ.update(
        SPARK_HOME=str(home),
        SPARK_CONF_DIR=str(scratch),
        SPARK_LOCAL_DIRS=str(scratch),
        SPARK_LOCAL_IP="127.0.0.1",
    )
    master = f"spark://127.0.0.1:{port}"
    with ExitStack() as running:

        def start(name, kind, ready, *options):
            command = [home / "bin/spark-class", f"org.apache.spark.deploy.{kind}", "--host", "127.0.0.1"]
            command += ["--webui-port", str(free_port()), *options]
            process = running.enter_context(session(command, log := scratch / f"{name}.log"))
            while ready not in log.read_text():
                if process.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.2)
            return process.pid

        sessions = [start("master", "master.Master", "ALIVE", "--port", str(port))]
        for name in ("first", "second"):
            options = "--cores", "1", "--memory", "1g", "--work-dir", scratch / name, master
            sessions.append(start(name, "worker.Worker", "Successfully registered", *options))
        yield master, sessions


def usage(sessions):
    """Return the CPU seconds and the resident megabytes of each process in these sessions, by its id."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has just ended
            fields = path.read_text().rpartition(")")[2].split()
            if int(fields[3]) in sessions:
                seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
                found[path.parent.name] = seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return found


def weigh(scratch: Path, *options, others=()):
    """Return each entry's row, and what the command cost together with the `others` sessions."""
    files = [scratch / "catalog.txt", "--seeds", scratch / "seeds.txt", "-o", scratch / "weights.tsv"]
    command = [sys.executable, "-m", "purport", "weigh", *files, "--clicks", scratch / "logs", *options]
    before, latest, peak, started = usage(others), {}, 0, time.perf_counter()
    with session(command, log := scratch / "weigh.log") as process:
        while process.poll() is None:
            latest |= (now := usage([process.pid, *others]))
            peak = max(peak, sum(megabytes for _, megabytes in now.values()))
            time.sleep(0.1)
    if process.returncode:
        raise RuntimeError(log.read_text())
    cpu = sum(seconds for seconds, _ in latest.values()) - sum(seconds for seconds, _ in before.values())
    cost = Cost(cpu, time.perf_counter() - started, peak)
    with (scratch / "weights.tsv").open(encoding="utf-8-sig") as file:
        return [*csv.reader(file, delimiter="\t")][1:], cost


def main(_data: Path | None = None, rows: int = ROWS):
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_clicks(scratch, rows)
        weigh(scratch)  # compiles, and brings the logs into memory
        expected, alone = weigh(scratch)
        with cluster(scratch) as (master, sessions):
            found, shared = weigh(scratch, "--spark", master, others=sessions)
            logs = [*scratch.glob("*/app-*/*/stderr")]
            tasks = [path.read_text().count("Finished task") for path in logs]
    heading(f"`purport weigh --clicks`, {rows:,} rows", "Cost of all processes")
    line("DuckDB", alone)
    line(f"Spark, whose workers ran {' and '.join(map(str, tasks))} tasks", shared)
    same = sum(ours == theirs for ours, theirs in zip(expected, found, strict=True))
    print(f"\n{same:,} of {len(expected):,} entries have the same weight, bucket and reason.")
    print(f"There are {len({weight for _, weight, *_ in expected}):,} different weights.")


if __name__ == "__main__":
    main(None, *map(int, sys.argv[2:]))
