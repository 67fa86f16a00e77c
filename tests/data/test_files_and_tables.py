import csv
import gzip
import json
import random
from unicodedata import normalize

import pytest

from purport.data import files
from purport.data.catalogs import read_catalog
from purport.data.files import read_lines, read_text
from purport.data.tables import read_table, write_table
from purport.errors import DataError

AWKWARD = ["NaN", "null", "007", "=Love", '"Heroes"', "Earth, Wind & Fire", '"Tiny" Tam', "'39", "Zoë’s Café"]
CLEAN = "name,id,aliases,count,artist\nCafé Noir,s1,Noir|The Café,1234,Zoë\nRain,s2,,7,Mossy Gate\n"


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_is_the_same_however_it_was_saved(tmp_path, encoding, ending, pack):
    lines = ["Zoë’s Café-Light", "", "the attic fan"]
    path = saved(tmp_path, "a b.txt", pack(ending.join(lines).encode(encoding)))
    assert list(read_lines(path)) == read_text(path).split("\n") == lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_streaming_survives_a_character_across_the_sample_s_end(tmp_path, monkeypatch, encoding, shift):
    monkeypatch.setattr(files, "_BLOCK", 1024)
    lines = ["x" * shift, *["播放雾港乐队的歌"] * 200]
    assert list(read_lines(saved(tmp_path, "a.txt", "\n".join(lines).encode(encoding)))) == lines


def test_a_gzip_bomb_is_refused(tmp_path):
    path = saved(tmp_path, "bomb.txt.gz", gzip.compress(b"a" * 10**7) * 1000)
    with pytest.raises(DataError, match="limit"):
        read_text(path)
    with pytest.raises(DataError, match=r"bomb.txt.gz:1: .* limit"):
        list(read_lines(path))


def test_missing_and_truncated_files_are_named(tmp_path):
    for path in (tmp_path / "none.txt", saved(tmp_path, "cut.gz", gzip.compress(b"some words")[:-9])):
        with pytest.raises(DataError, match=path.name):
            read_text(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", CLEAN.replace(",", ";").replace("1234", "1.234")),
        ("a.csv", "sep=;\n" + CLEAN.replace(",", ";").replace("1234", "1 234")),
        ("a.tsv", CLEAN.replace(",", "\t").replace("1234", "1,234")),
        ("a.txt", CLEAN.replace(",", "\t").encode("utf-16")),
        ("a.csv", "My songs,,,,\n\n" + CLEAN.replace("1234", '"1,234"').replace("Rain", ",,,,\nRain")),
        ("a.csv", CLEAN.replace(",", ", ").replace("|", "; ")),
        ("a.csv", normalize("NFD", CLEAN).replace(" ", "\xa0")),
        ("a.csv", CLEAN + "Total,,,1241,"),
        (
            "a.csv",
            "Plays,Artist,TITLE,Alias,ID,\n1234,Zoë,Café Noir,Noir|The Café,s1,\n7,Mossy Gate,Rain,,s2",
        ),
        (
            "a.jsonl",
            '{"name": "Café Noir", "id": "s1", "aliases": ["Noir", "The Café"], "count": 1234, '
            '"artist": "Zoë"}\n'
            '\n{"name": "Rain", "id": "s2", "count": 7.0, "artist": "Mossy Gate"}',
        ),
    ],
)
def test_a_catalog_is_the_same_however_it_was_saved(tmp_path, name, content):
    catalog = read_catalog(saved(tmp_path, name, content))
    assert (catalog.names, catalog.ids, catalog.counts) == (["Café Noir", "Rain"], ["s1", "s2"], [1234, 7])
    assert (catalog.aliases, catalog.links) == ({0: ("Noir", "The Café")}, {"artist": ["Zoë", "Mossy Gate"]})


def test_parquet(tmp_path):
    duckdb = pytest.importorskip("duckdb")
    path = tmp_path / "songs [1].parquet"
    duckdb.sql("SELECT '007' AS Title, 5 AS id, ['a|b'] AS aliases, 9 AS count").write_parquet(str(path))
    catalog = read_catalog(path)
    assert (catalog.names, catalog.ids, catalog.aliases, catalog.counts) == (
        ["007"],
        ["5"],
        {0: ("a|b",)},
        [9],
    )


def test_awkward_names_are_kept_exactly(tmp_path):
    paths = [
        saved(tmp_path, "list.txt", "\n".join(AWKWARD)),
        saved(tmp_path, "list.json", json.dumps(AWKWARD)),
        saved(tmp_path, "plain.tsv", "name\tcount\n" + "".join(f"{name}\t1\n" for name in AWKWARD)),
        saved(tmp_path, "bare.tsv", "".join(f"{name}\t1\n" for name in AWKWARD)),
        saved(tmp_path, "rows.jsonl", "\n".join(json.dumps({"name": name}) for name in AWKWARD)),
    ]
    for number, dialect in enumerate(["excel", "excel-tab", "unix"]):
        paths.append(tmp_path / f"{number}.{'tsv' if 'tab' in dialect else 'csv'}")
        with paths[-1].open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, dialect).writerows([["name", "count"], *([name, 1] for name in AWKWARD)])
    for path in paths:
        assert read_catalog(path).names == AWKWARD, path.name


def test_a_name_is_not_mistaken_for_a_header(tmp_path):
    names = ["Rain", "Stop", "Name", "Title, Rank and Number", "Wind"]
    for name in ("songs.txt", "songs.csv"):
        assert read_catalog(saved(tmp_path, name, "\n".join(names))).names == names


def test_the_name_column_may_be_called_after_the_slot(tmp_path):
    assert read_catalog(saved(tmp_path, "a.csv", "artist,song\nMossy Gate,Rain"), "song").names == ["Rain"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,count\nRain,1\nEarth, Wind,2", r"a.csv:3: .* quotes"),
        ("name,count\nRain,many", r"a.csv:2: count 'many'"),
        ("name,count\nRain,-1", r"a.csv:2: count '-1'"),
        ("name,count\n,3", r"a.csv:2: .* no name"),
        ("who,what\nMossy Gate,Rain", "no column called 'name'"),
        ("name,Name\nRain,Stop", "two columns"),
        ("\n\n", "empty"),
    ],
)
def test_a_bad_catalog_names_its_line(tmp_path, content, message):
    with pytest.raises(DataError, match=message):
        read_catalog(saved(tmp_path, "a.csv", content))


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.tsv.gz"])
def test_a_written_table_reads_back_unchanged(tmp_path, name):
    rng = random.Random(0)
    tables = [AWKWARD] + [
        [
            rng.choice("=-@\"'a1") + "".join(rng.choices("\"',;\t\n=a1 ", k=3)) + rng.choice("\"'a1")
            for _ in range(3)
        ]
        for _ in range(60)
    ]
    for names in tables:
        write_table(tmp_path / name, ["name", "weight"], [(each, -0.5) for each in names])
        columns = read_table(tmp_path / name, {"name": ()}, ["name"]).columns
        assert columns == {"name": names, "weight": ["-0.5"] * len(names)}


def test_a_spreadsheet_would_compute_and_convert_nothing(tmp_path):
    risky = ["=Love", "+44", "-M-", "@home", "007", "1/2", "1e5", "7:30 pm", "March 3", "TRUE"]
    write_table(tmp_path / "out.csv", ["name"], [[name] for name in [*risky, "Blink 182"]])
    cells = [row[0] for row in csv.reader((tmp_path / "out.csv").read_text().splitlines())]
    assert cells == ["name", *("'" + name for name in risky), "Blink 182"]
