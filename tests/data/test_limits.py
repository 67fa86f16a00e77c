"""Small files that would expand without end are refused, in a process with little memory and time."""

import bz2
import gzip
import subprocess
import sys

import pytest

READ = """import pathlib, resource, sys
from purport.data.files import read_lines
from purport.data.projects.sources import read_project
from purport.errors import DataError

resource.setrlimit(resource.RLIMIT_DATA, (1 << 29, 1 << 29))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in pathlib.Path(sys.argv[1]).iterdir():
    try:
        sum(1 for _ in read_lines(path)) if ".txt" in path.name else read_project([path])
    except DataError as error:
        print(error)
"""
TEMPLATE = "intents: {a: {templates: ['%s']}}\n"
DOUBLING = "".join(f"  r{n}: <r{n + 1}> <r{n + 1}>\n" for n in range(25)) + "  r25: a\n"
CHAIN = "".join(f"  r{n}: <r{n + 1}>\n" for n in range(5000))
LIST = "intents: {a: {data: [{sentences: ['{b}']}]}}\nexpansion_rules: {r: '%s'}\nlists: {b: {values: [%s]}}"
ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20))
BOMBS = {
    "aliases.yml": ("a0: &a0 x\n" + ALIASES, "aliases add over"),
    "nested.yml": ("[" * 100 + "]" * 100, "nested over 64"),
    "unclosed.yml": ("[" * 1_000_000, "nest"),
    "nested.jsonl": ('{"text": "a", "more": ' + "[" * 1_000_000, "Each line is one JSON object"),
    "brackets.yml": (TEMPLATE % ("(a " * 100 + ")" * 100), "nested over 64"),
    "long.yml": (TEMPLATE % ("[a] " * 100_000), "limit of 10,000"),
    "doubling.yml": (TEMPLATE % "<r0>" + "rules:\n" + DOUBLING, "expands to over"),
    "chain.yml": (TEMPLATE % "<r0>" + "rules:\n" + CHAIN, "nested over 64"),
    "value.yml": (LIST % ("(a|b)" * 40, "<r>"), "10,000 wordings"),
    "values.yml": (LIST % ("(a|b)" * 12 + "c" * 1000, "<r>, " * 1000), "values expand to over"),
    "whole.jsonl.gz": (gzip.compress(b" " * 10**7) * 1000, "100 times its size"),
    "packed.parquet.gz": (gzip.compress(b"a" * 10**7) * 1000, "100 times its size"),
    "line.txt.gz": (gzip.compress(b"a" * 10**7) * 1000, "longer than the limit"),
    "line.txt.bz2": (bz2.compress(b"a" * 10**7) * 1000, "longer than the limit"),
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    pytest.importorskip("resource")
    folder = tmp_path_factory.mktemp("limits")
    for name, (content, _) in BOMBS.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return refused(folder)


def refused(folder):
    printed = subprocess.check_output([sys.executable, "-c", READ, folder], text=True)
    return dict(line.removeprefix(f"{folder}/").split(":", 1) for line in printed.splitlines())


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_past_a_limit_is_refused_under_a_cap(refusals, name):
    assert BOMBS[name][1] in refusals[name]


def test_parquet_that_expands_is_refused_under_a_cap(tmp_path):
    pytest.importorskip("resource")
    tables = {
        "rows.parquet": "SELECT 'a' AS text FROM range(20_000_000)",
        "cell.parquet": "SELECT repeat('a', 30_000_000) AS text",
        "repeated.parquet": "SELECT repeat('a', 100_000) AS text FROM range(8000)",
        "items.parquet": "SELECT 'a' AS text, list_resize([true], 20_000_000) AS more",
        "repeated items.parquet": "SELECT 'a' AS text, [repeat('a', 100_000)] AS more FROM range(3000)",
    }
    with pytest.importorskip("duckdb").connect() as database:
        for name, rows in tables.items():
            database.sql(rows).write_parquet(str(tmp_path / name), compression="zstd")
    assert {name: "100 times its size" in why for name, why in refused(tmp_path).items()} == dict.fromkeys(
        tables, True
    )
