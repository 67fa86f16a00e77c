import bz2
import csv
import gzip
import json
import random
from unicodedata import normalize

import pytest

from purport.data import files
from purport.data.catalogs import read_catalog
from purport.data.evidence.queries import read_queries
from purport.data.files import read_lines, read_text
from purport.data.tables import read_table, write_table
from purport.data.tables.parquet import connect
from purport.errors import DataError

AWKWARD = ["NaN", "null", "007", "=Love", '"Heroes"', "Earth, Wind & Fire", '"Tiny" Tam', "'39", "Zoë’s Café"]
CLEAN = "name,id,aliases,count,artist\nCafé Noir,s1,Noir|The Café,1234,Zoë\nRain,s2,,7,Mossy Gate\n"


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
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


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    "name", ["The Owls™ Live", "Fern® Smart Kettle™", "CAFÉ’S PIÑATA", "« Été »", "Under €5"]
)
def test_a_lone_name_full_of_signs_is_read_as_written(tmp_path, encoding, name):
    assert read_text(saved(tmp_path, "a.txt", name.encode(encoding))) == name


def test_the_first_accent_may_come_late(tmp_path):
    path = saved(tmp_path, "a.txt", b"plain words\r\n" * 500_000 + "Zoë’s".encode("cp1252"))
    *plain, last = read_lines(path)
    assert (len(plain), set(plain), last) == (500_000, {"plain words"}, "Zoë’s")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (b"rain\n" * 99 + "Zoë\n".encode() + b"rain\n" * 99 + "Café\n".encode("cp1252"), 200),
        ("Café\n".encode("cp1252") + "Zoë\n".encode() * 3, 1),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, 1),
    ],
    ids=["mixed", "mixed from the start", "binary"],
)
def test_what_is_in_no_one_encoding_is_refused_at_its_line(tmp_path, content, line):
    with pytest.raises(DataError, match=rf"a.txt:{line}: .* Save it as UTF-8"):
        read_text(saved(tmp_path, "a.txt", content))


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Łódź", "Gdańsk", "Świnoujście", "Białystok"], "cp1250"),
        (["Plzeň", "České Budějovice", "Třebíč", "Šťastný"], "cp1250"),
        (["Дождь в кладовой", "Стоп"], "cp1251"),
        (["雾港乐队的第一张唱片", "下雨的时候"], "gb18030"),
    ],
)
def test_a_code_page_is_read_as_itself_and_named_once(tmp_path, caplog, names, encoding):
    assert read_catalog(saved(tmp_path, "a.txt", "\n".join(names).encode(encoding))).names == names
    (warning,) = caplog.messages
    assert f"read as {encoding}" in warning and names[0] in warning


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_no_mark(tmp_path, encoding):
    text = "name\nRain\nCafé Noir\n"
    assert read_text(saved(tmp_path, "a.txt", text.encode(encoding))) == text


def test_a_stray_byte_costs_a_dump_only_its_line(tmp_path):
    path, rejected = saved(tmp_path, "a.txt", "Zoë\n".encode() + b"Ra\xffin\n" + "Caf\ufffd".encode()), []
    assert (list(read_lines(path, rejected.append)), rejected) == (["Zoë", "", "Caf\ufffd"], [2])


def test_an_early_stray_byte_does_not_garble_what_comes_later(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK", 1024)
    path = saved(tmp_path, "a.txt", b"Ra\xffin\n" + b"rain\n" * 999 + "Zoë".encode())
    assert read_text(path).endswith("\nZoë")


def test_a_markdown_fence_is_no_name(tmp_path):
    assert read_catalog(saved(tmp_path, "a.txt", "```text\nRain\nStop\n```\n")).names == ["Rain", "Stop"]
    with pytest.raises(DataError, match=r"a.csv:4: count 'many'"):
        read_catalog(saved(tmp_path, "a.csv", "\n```csv\nname,count\nRain,many\n```"))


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


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_parquet_as_other_programs_write_it(tmp_path, pack):
    rows = "SELECT encode('Zoë') AS name, 'nan'::DOUBLE AS count, now() AS added, {'a': 1} AS more"
    pytest.importorskip("duckdb").sql(rows).write_parquet(str(path := tmp_path / "a.parquet"))
    catalog = read_catalog(saved(tmp_path, "a.parquet.gz", pack(path.read_bytes())))
    assert (catalog.names, catalog.counts) == (["Zoë"], [0])


def test_duckdb_downloads_no_extension():
    with connect() as database:
        assert database.execute("SELECT current_setting('autoinstall_known_extensions')").fetchall() == [(0,)]


def test_a_table_of_queries_may_be_called_txt(tmp_path):
    path = saved(tmp_path, "q.txt", "Top queries\tClicks\nrain today\t1,200\n".encode("utf-16"))
    assert read_queries(path) == ["rain today"]


def test_a_table_is_written_through_a_link(tmp_path):
    (tmp_path / "link.csv").symlink_to(saved(tmp_path, "a.csv", ""))
    write_table(tmp_path / "link.csv", ["name"], [["Rain"]])
    assert (tmp_path / "a.csv").read_text() == "name\nRain\n"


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
