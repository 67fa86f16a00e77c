"""Weighting at scale: a million entries against a graph of two million, and 100 M generated click rows."""

import subprocess
import sys
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from .speed import MEASURE, Cost, run
from .understanding import heading, line
from .weighting_data import catalogs_of, graph_files

CLICK_ROWS = 100_000_000
_BARE = """import duckdb, sys
with duckdb.connect(config={"memory_limit": "1GB", "temp_directory": sys.argv[2]}) as database:
    database.execute("SET preserve_insertion_order = false")
    totals = "SELECT query, url, sum(count) AS total FROM read_csv(?) GROUP BY ALL"
    database.execute(f"SELECT count(*), sum(total) FROM ({totals})", [sys.argv[1] + "/*.tsv"]).fetchall()"""
_OURS = """import pathlib, sys
from purport.data.evidence.click_totals import sum_clicks
for rows in sum_clicks([pathlib.Path(sys.argv[1])]):
    pass"""


def run_python(*arguments):
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    status, *cost = map(float, subprocess.check_output(command).split())
    assert not status
    return Cost(*cost)


def weigh(scratch, *options):
    files = [scratch / "catalog.txt", "--seeds", scratch / "seeds.txt", "-o", scratch / "weights.tsv"]
    return run("weigh", *files, *options)


def graph(data, scratch):
    catalogs = catalogs_of(data, "snips")
    names = dict.fromkeys(chain(*(catalog.names for catalog in catalogs.values())))
    (scratch / "catalog.txt").write_text("\n".join(islice(names, 1_000_000)), "utf-8")
    (scratch / "seeds.txt").write_text("\n".join(catalogs["artist"].names[::200]), "utf-8")
    options = ["--background", data / "queries" / "queries.txt.gz"]
    for path in graph_files(data, "mit_movie_eng"):  # 2.09 M entities; copies have no index yet
        (scratch / path.name).write_bytes(path.read_bytes())
        options += ["--graph", scratch / path.name]
    heading("`purport weigh`, 1 M entries", "Cost")
    line("No evidence", weigh(scratch))
    line("A graph of 2 M entities, read and indexed", weigh(scratch, *options))
    line("The same again, from its index", weigh(scratch, *options))
    line("From its index, `--weighting paper`", weigh(scratch, *options, "--weighting", "paper"))


def clicks(scratch):
    """Queries follow Zipf's law, and each has up to five pages."""
    (logs := scratch / "logs").mkdir()
    duckdb.execute("SET enable_progress_bar = false")
    for part in range(10):
        duckdb.execute(f"""COPY (
            SELECT 'some query ' || q AS query,
                'https://www.site' || hash(q, page) % 50000 || '.example/page/' || q AS url,
                1 + i % 3 AS count
            FROM (
                SELECT i, floor(pow({CLICK_ROWS / 2}, hash(i, {part}) % 1e9 / 1e9))::BIGINT AS q,
                    floor(pow(hash(i, {part}, 1) % 1000 / 1000, 3) * 5) AS page
                FROM range({CLICK_ROWS // 10}) AS rows(i)
            )) TO '{logs / f"{part}.tsv"}' (DELIMITER '\t')""")
    (scratch / "catalog.txt").write_text("\n".join(f"Some Query {n}" for n in range(0, 10**7, 100)))
    (scratch / "seeds.txt").write_text("\n".join(f"Some Query {n}" for n in range(0, 10**5, 100)))
    heading(f"{CLICK_ROWS:,} click rows", "Cost", "CPU time, against DuckDB")
    bare = run_python("-c", _BARE, logs, scratch / "spilled")
    for title, cost in [
        ("A bare DuckDB group-by that returns one row", bare),
        ("Ours: checked, summed and handed to Python", run_python("-c", _OURS, logs)),
        ("All of `purport weigh --clicks`, 100,000 entries", weigh(scratch, "--clicks", logs)),
    ]:
        line(title, cost, f"{cost.cpu / bare.cpu:.2f}")


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        graph(data, Path(scratch))
        clicks(Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
