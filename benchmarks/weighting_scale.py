"""Weighting at scale: each feature on generated names, through the API and the command line; then a
million real entries against a graph of two million, a graph of ten million, and 100 M click rows.
"""

import json
import os
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from uuid import uuid4

import duckdb
import httpx
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import LogisticRegression

from purport.data.records import Catalog, Evidence, Example, Span
from purport.encoder import load_encoder
from purport.weighting import weigh_catalogs

from .generated import write_lines
from .reading import names, seconds, shown
from .servers import free_port
from .speed import MEASURE, Cost, run
from .understanding import ENCODER, heading, line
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


# Each feature's usual number of entries, and its settings.
FEATURES = {
    "`none`": (1_000_000, {"weighting": "none"}),
    "`auto`, no evidence": (1_000_000, {}),
    "The same in Chinese": (1_000_000, {"language": "zh"}),
    "`paper`, background queries": (100_000, {"weighting": "paper", "background": "queries.txt"}),
    "`auto`, a graph of twice as many entities": (100_000, {"graph": "graph.csv"}),
    "The same, searched by the DSSM": (10_000, {"graph": "graph.csv", "graph-search": "dssm"}),
    "The same, re-ranked by the encoder": (1_000, {"graph": "graph.csv", "encoder": ENCODER}),
    "`clicks`, five rows an entry": (100_000, {"weighting": "clicks", "clicks": "clicks.csv"}),
    "`auto`, SPARQL on a local Oxigraph": (1_000, {"sparql": "/query"}),
    "`auto`, search on a local stand-in": (100, {"search": "/search"}),
}


class OneResult(BaseHTTPRequestHandler):
    def do_POST(self):
        asked = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"results": [{"url": f"https://site{len(asked)}.example"}]}).encode())

    def log_message(self, *_):
        pass


@contextmanager
def services():
    """Yield the addresses of a SPARQL server and a search stand-in, both on loopback."""
    address = f"127.0.0.1:{free_port()}"
    command = [Path(sysconfig.get_path("scripts"), "oxigraph"), "serve", "--bind", address]
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE) as oxigraph,
        HTTPServer(("127.0.0.1", 0), OneResult) as search,
    ):
        try:
            oxigraph.stderr.readline()
            Thread(target=search.serve_forever, daemon=True).start()
            yield {"sparql": f"http://{address}", "search": f"http://127.0.0.1:{search.server_port}"}
        finally:
            oxigraph.terminate()
            search.shutdown()


def write_evidence(scratch, entries, settings, servers):
    others = list(names(len(entries), seed=1)) if {"background", "clicks"} & set(settings) else []
    if "background" in settings:
        write_lines(scratch / "queries.txt", others)
    if "graph" in settings:  # half of the entities are near spellings of entries
        labels = chain(entries, (name + "s" for name in entries))
        write_lines(scratch / "graph.csv", chain(["label,types"], (f"{n},t{len(n)}" for n in labels)))
    if "clicks" in settings:
        log = (f"{query},site{len(query)}.example" for query in chain(entries * 3, others * 2))
        write_lines(scratch / "clicks.csv", chain(["query,url"], log))
    if "sparql" in settings:
        label = "<http://www.w3.org/2000/01/rdf-schema#label>"
        turtle = "".join(f'<x:{n}> {label} "{name}" ; a <x:t{n % 9}> .' for n, name in enumerate(entries))
        httpx.put(
            servers["sparql"] + "/store?default", content=turtle, headers={"Content-Type": "text/turtle"}
        )


def uncached(scratch, settings, servers):
    """Return the settings with their files and addresses, changed so that no cache knows them."""
    files = {key: scratch / settings[key] for key in ("background", "graph", "clicks") if key in settings}
    for path in files.values():
        path.touch()
    urls = {key: f"{url}{settings[key]}?run={uuid4()}" for key, url in servers.items() if key in settings}
    return settings | files | urls


def weigh_in_process(entries, seeds, afresh):
    settings = afresh()
    examples = [Example(name, slots=(Span("s", 0, len(name)),)) for name in seeds]
    graphs, clicks = ([settings[key]] if key in settings else [] for key in ("graph", "clicks"))
    weigh_catalogs(
        {"s": Catalog(entries)},
        examples,
        evidence=Evidence(
            graphs, clicks, *map(settings.get, ("background", "sparql", "search", "spark", "graph-search"))
        ),
        method=settings.get("weighting", "auto"),
        language=settings.get("language", "en"),
        encoder=load_encoder(ENCODER) if "encoder" in settings else None,
    )


def classify_by_peer(entries, seeds):
    """Score the entries by logistic regression on word n-grams alone."""
    vectors = HashingVectorizer(ngram_range=(1, 2), n_features=1 << 16).transform
    negatives = list(names(10 * len(seeds), seed=1))
    model = LogisticRegression().fit(vectors(seeds + negatives), [1] * len(seeds) + [0] * len(negatives))
    model.predict_proba(vectors(entries))


def features(scratch):
    heading("API / command line, peak MB", "Usual entries", "10 entries", "Usual", "Ten times")
    os.environ["PURPORT_SEARCH_RATE"] = "100000"
    with services() as servers:
        for title, (usual, settings) in FEATURES.items():
            cells = []
            for count in (10, usual, 10 * usual):
                entries = list(names(count, settings.get("language", "en")))
                seeds = entries[: min(count // 10 + 2, 1000)]
                write_lines(scratch / "catalog.txt", entries)
                write_lines(scratch / "seeds.txt", seeds)
                write_evidence(scratch, entries, settings, servers)
                afresh = partial(uncached, scratch, settings, servers)
                api = seconds(count, weigh_in_process, entries, seeds, afresh)
                cost = weigh(scratch, *(f"--{k}={v}" for k, v in afresh().items()))
                cells.append(f"{shown(api)} / {cost.cpu:.1f} s, {cost.megabytes:,.0f}")
            line(title, f"{usual:,}", *cells)
    sizes = (list(names(count)) for count in (10, 100_000, 1_000_000))
    peers = (shown(seconds(len(entries), classify_by_peer, entries, entries[:1000])) for entries in sizes)
    line("Peer: scikit-learn on word n-grams alone", "100,000", *peers)


def graph(data, scratch):
    catalogs = catalogs_of(data, "snips")
    entries = dict.fromkeys(chain(*(catalog.names for catalog in catalogs.values())))
    (scratch / "catalog.txt").write_text("\n".join(islice(entries, 1_000_000)), "utf-8")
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


def large_graph(scratch, size=10_000_000):
    """Each entity has a type, every fourth an alias, and every other a description."""
    labels, aliases = names(size), names(size, seed=1)
    kinds = [f"thing of kind {n}" * (n % 2) for n in range(1000)]
    rows = (
        f"Q{n},{label},{'' if n % 4 else next(aliases)},t{n % 1000},{n % 97},{kinds[n % 1000]}"
        for n, label in enumerate(labels)
    )
    write_lines(scratch / "large.csv", chain(["id,label,aliases,types,popularity,description"], rows))
    write_lines(scratch / "catalog.txt", entries := list(names(100_000)))
    write_lines(scratch / "seeds.txt", entries[::1000])
    heading(f"`purport weigh`, 100,000 entries, a graph of {size:,} entities", "Cost")
    for title in ("Read and indexed", "From its index"):
        line(title, weigh(scratch, "--graph", scratch / "large.csv"))


def write_clicks(scratch, rows):
    """Write logs, a catalog and seeds. Queries follow Zipf's law, and each has up to five pages."""
    (logs := scratch / "logs").mkdir()
    duckdb.execute("SET enable_progress_bar = false")
    for part in range(10):
        duckdb.execute(f"""COPY (
            SELECT 'some query ' || q AS query,
                'https://www.site' || hash(q, page) % 50000 || '.example/page/' || q AS url,
                1 + i % 3 AS count
            FROM (
                SELECT i, floor(pow({rows / 2}, hash(i, {part}) % 1e9 / 1e9))::BIGINT AS q,
                    floor(pow(hash(i, {part}, 1) % 1000 / 1000, 3) * 5) AS page
                FROM range({rows // 10}) AS rows(i)
            )) TO '{logs / f"{part}.tsv"}' (DELIMITER '\t')""")
    (scratch / "catalog.txt").write_text("\n".join(f"Some Query {n}" for n in range(0, 10**7, 100)))
    (scratch / "seeds.txt").write_text("\n".join(f"Some Query {n}" for n in range(0, 10**5, 100)))


def clicks(scratch):
    write_clicks(scratch, CLICK_ROWS)
    logs = scratch / "logs"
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
        features(Path(scratch))
        graph(data, Path(scratch))
        large_graph(Path(scratch))
        clicks(Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
