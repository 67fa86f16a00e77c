import bz2
import gzip
import json
import os
import re
from collections import Counter

import duckdb
import numpy as np
import pytest

from purport.data.evidence.click_totals import site_of, sum_clicks
from purport.errors import DataError
from purport.weighting import evidence
from purport.weighting.names import keys_of

ROWS = [
    ("Zoë’s café", "https://www.Menus.example/zoe?x=1", "1200"),
    ("Zoë’s café", "menus.example:8080/other", "34"),
    ("null", "http://user@docs.example", "2"),
    ("rain", "http://songs.example/rain", "5"),
]
TOTALS = {("Zoë’s café", "menus.example"): 1234, ("null", "docs.example"): 2, ("rain", "songs.example"): 5}


def table(separator="\t", header=("query", "url", "count"), rows=ROWS):
    return "".join(separator.join(row) + "\n" for row in [header, *rows] if row)


def totals(*paths, spark=None):
    summed = Counter()
    for rows in sum_clicks(paths, spark):
        for query, url, clicks in rows:
            summed[query, site_of(url)] += clicks
    return summed


JSON = "".join(json.dumps({"Query": q, "url": u, "clicks": int(n)}) + "\n" for q, u, n in ROWS)
SAVED = {
    "plain.tsv": table().encode(),
    "it's a [log]*.csv": table(",").encode(),
    "semicolons.CSV": table(";").replace("\n", "\r\n").encode("cp1252"),
    "excel.txt": table().encode("utf-16"),
    "marked.csv": table(",").encode("utf-8-sig"),
    "mixed endings.tsv": table().replace("\n", "\r\n", 2).encode(),
    "titled.csv": ("Clicks in May\n\n" + table(",") + ",,\n\n").encode(),
    "thousands.csv": table(",").replace("1200", '"1,200"').encode(),
    "german.csv": table(";").replace("1200", "1.200").encode(),
    "reordered.tsv": table(header=("Clicks", "Clicked URL", "Query"), rows=[r[::-1] for r in ROWS]).encode(),
    "headless.tsv": table(header=()).encode(),
    "raw.tsv": table(header=("query", "url"), rows=[r[:2] for r in ROWS for _ in range(int(r[2]))]).encode(),
    "unclicked.tsv": (table() + "no click\t\t\n" * 9).encode(),
    "zipped.tsv.gz": gzip.compress(table().encode()),
    "packed.tsv.bz2": bz2.compress(table().encode()),
    "all quoted.tsv": re.sub(r"[^\t\n]+", r'"\g<0>"', table()).encode(),
    "zipped.tsv": gzip.compress(table().encode()),
    "objects.jsonl": JSON.encode(),
    "marked.jsonl.gz": gzip.compress(JSON.encode("utf-8-sig")),
}
BROKEN = {
    "short.tsv": (table() + "\nonly a query\n" + "a\tb\tc\td\n", "short.tsv:7: skipped 2 malformed rows"),
    "counts.csv": (
        "Title\n" + table(",") + "\nq,u,many\nq,u,-1\nq\n",
        "counts.csv:8: skipped 3 malformed rows",
    ),
    "cut.jsonl": (JSON + '\n{"Query": "ra\n', "cut.jsonl:6: skipped 1 malformed row"),
    "stray byte.tsv": (table() + "ra\udcffin\ta.example\t1\n", "stray byte.tsv:6: skipped 1 malformed row"),
}


def write_parquet(folder):
    (source := folder / "source.tsv").write_text(table(), "utf-8")
    duckdb.read_csv(str(source)).write_parquet(str(folder / "log.parquet"))
    source.unlink()
    return folder / "log.parquet"


@pytest.mark.parametrize("name", SAVED)
def test_a_log_gives_the_same_totals_however_it_was_saved(tmp_path, name, caplog):
    (tmp_path / name).write_bytes(SAVED[name])
    assert totals(tmp_path / name) == TOTALS
    assert "malformed" not in caplog.text


def test_the_first_accent_of_a_log_may_come_late(tmp_path):
    rows = [("padding", "a.example/" + "x" * 5000, "1")] * 1000 + ROWS
    (tmp_path / "log.tsv").write_text(table(rows=rows), "cp1252")
    assert totals(tmp_path / "log.tsv") == TOTALS | {("padding", "a.example"): 1000}


def test_what_a_killed_run_left_is_cleared_away(tmp_path, own_cache):
    for name in ("scratch-old", "scratch-running"):
        (own_cache / name).mkdir()
    os.utime(own_cache / "scratch-old", (0, 0))
    totals(write_parquet(tmp_path))
    assert [path.name for path in own_cache.iterdir()] == ["scratch-running"]


def test_a_folder_of_mixed_logs_is_summed_with_each_file_once(tmp_path):
    for name in ("plain.tsv", "objects.jsonl"):
        (tmp_path / name).write_bytes(SAVED[name])
    (tmp_path / "empty.tsv").touch()
    assert totals(tmp_path, write_parquet(tmp_path)) == {pair: 3 * count for pair, count in TOTALS.items()}


@pytest.mark.parametrize("name", BROKEN)
def test_malformed_rows_are_counted_from_their_first_line(tmp_path, name, caplog):
    (tmp_path / name).write_text(BROKEN[name][0], "utf-8", "surrogateescape")
    assert totals(tmp_path / name) == TOTALS
    assert BROKEN[name][1] in caplog.text


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("log.tsv", (table() + "stray\n" * 5).encode(), "log.tsv:6: most rows are malformed"),
        ("log.tsv", b"name\tplays\nRain\t3\n", "'query', 'url'"),
        ("log.parquet", b"not Parquet", "log.parquet"),
        ("log.tsv.gz", gzip.compress(table().encode() * 50)[:-20], "log.tsv.gz"),
    ],
)
def test_a_file_that_is_no_log_is_an_error(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(DataError, match=message):
        totals(tmp_path / name)


def test_spellings_are_summed_and_sampled_queries_keep_all_their_clicks():
    batches = [[(f"query {n}", site, 1.0) for n in range(40)] for site in "abc"]
    batches.append([("RAIN!", "a", 2.0), ("rain", "A", 3.0)])
    clicks, sample = evidence.keep_clicks(batches, keys_of(["Rain"]), 5)
    rain = clicks.of(keys_of(["rain"]))
    assert (rain.totals().tolist(), len(np.unique(rain.keys))) == ([5], 1)
    assert clicks.of(sample.keys).totals().tolist() == [3] * 5


@pytest.mark.skipif("PURPORT_TEST_SPARK" not in os.environ, reason="slow; set PURPORT_TEST_SPARK to run it")
def test_spark_agrees_with_duckdb(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    for name, data in SAVED.items():
        (tmp_path / name).write_bytes(data)
    for name, (text, _) in BROKEN.items():
        (tmp_path / name).write_text(text, "utf-8", "surrogateescape")
    write_parquet(tmp_path)
    on_spark = totals(tmp_path, spark="local[1]")
    assert [message.partition(": ")[2] for message in sorted(caplog.messages) if "malformed" in message] == [
        "skipped 3 malformed rows.",
        "skipped 1 malformed row.",
        "skipped 2 malformed rows.",
        "skipped 1 malformed row.",
    ]
    assert on_spark == totals(tmp_path) == {p: (len(SAVED) + len(BROKEN) + 1) * n for p, n in TOTALS.items()}


@pytest.mark.parametrize("name", ["thousands.csv", "headless.tsv", "objects.jsonl"])
def test_a_damaged_log_is_read_or_refused_by_name(tmp_path, name, damaged):
    for data in damaged(SAVED[name], 15):
        (tmp_path / name).write_bytes(data)
        try:
            assert all(clicks >= 0 for clicks in totals(tmp_path / name).values())
        except DataError as error:
            assert name in str(error)


def test_a_fault_is_traced_to_its_own_file_among_like_ones(tmp_path, caplog):
    for name, extra in {"a.tsv": "", "b.tsv": "q\tu\tmany\n", "c.tsv": "\nstray\n"}.items():
        (tmp_path / name).write_text(table() + extra, "utf-8")
    assert totals(tmp_path) == {pair: 3 * count for pair, count in TOTALS.items()}
    assert re.findall(r"(\w\.tsv:\d): skipped 1 ", caplog.text) == ["b.tsv:6", "c.tsv:7"]
