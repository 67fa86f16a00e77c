import bz2
import gzip
import json
import re
from collections import Counter
from math import sqrt

import duckdb
import numpy as np
import pytest

from purport.data.evidence.entities import Entity
from purport.data.evidence.graphs import read_graph
from purport.errors import DataError
from purport.text.tokens import tokens_of
from purport.weighting import graph_cache, graph_rows
from purport.weighting.bags import label_keys
from purport.weighting.graph import build_graph
from purport.weighting.graph_cache import graph_parts
from purport.weighting.graph_rows import columns_of, gathered
from purport.weighting.graph_search import Matcher, search_graph
from purport.weighting.names import keys_of
from purport.weighting.near_names import find_near
from purport.weighting.phrases import distinct


def graph_of(entities):
    return [build_graph(gathered(columns_of(entities)))]


def load_graph(paths, language):
    return [*graph_parts(paths, language)]


def type_scores(parts, name, types, embed=None):
    bags = search_graph(parts, distinct([name]), Matcher("trigrams"), embed).of(keys_of([name]))["types"]
    return [float(bags.amounts[bags.keys == key].sum()) for key in label_keys(types)]


def test_type_scores_are_equation_1():
    graph = graph_of(
        [
            Entity("a", ("Mossy Gate", "mossy gate!"), ("film", "album")),
            Entity("b", ("The Gate", "Mossy Gate"), ("band",)),
            Entity("c", ("Mossy Gates",), ("film",)),
            Entity("d", ("Kettle",), ("device",)),
        ]
    )
    # "mossy gate" has 9 trigrams and "mossy gates" 10. They share all but "te#", "tes" and "es#".
    near = 8 / sqrt(9 * 10)
    scores = type_scores(graph, "MOSSY GATE", ["film", "album", "band", "device"])
    assert scores == pytest.approx([1 / 2 + near, 1 / 2, 1, 0])


def test_a_search_returns_the_ten_most_popular_namesakes():
    graph = graph_of(Entity(str(n), ("Rain",), (str(n),), popularity=n) for n in range(30))
    assert type_scores(graph, "rain", [*map(str, range(30))]) == [0] * 20 + [1] * 10


def test_unspaced_names_are_found_by_near_spelling():
    graph = graph_of([Entity("a", ("雾港乐队的第一张唱片",), ("album",))])
    assert type_scores(graph, "雾港乐队的第一张唱片集", ["album"]) == pytest.approx([9 / sqrt(10 * 11)])


def test_search_agrees_with_comparing_every_name():
    def trigrams(name):
        return {f"#{word}#"[at : at + 3] for word in name.split() for at in range(len(word))}

    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("aeioubdklmnrst"), random.integers(3, 9))) for _ in range(150)]
    names = sorted({" ".join(random.choice(words, 3)) for _ in range(1500)})
    [graph], sets = graph_of(Entity(name, (name,)) for name in names), [*map(trigrams, names)]
    queries = [name[:-1] + "z" for name in names[::5]]
    hits, outcomes = find_near(graph.spellings, tokens_of(queries), 10), Counter()
    for query, found, similarities in zip(map(trigrams, queries), *hits, strict=True):
        cosines = np.array([len(query & other) / sqrt(len(query) * len(other)) for other in sets])
        assert similarities[found >= 0] == pytest.approx(cosines[found[found >= 0]])
        assert list(similarities) == sorted(similarities, reverse=True)
        outcomes.update(row in found for row in np.flatnonzero(cosines >= 0.8))
    assert outcomes[True] > 30 * outcomes[False]


def test_an_encoder_reranks_near_spellings_only():
    names = ["Harbour Lights", "Harbour Lights II", "Harbour Light"]
    graph = graph_of(Entity(name, (name,), (name,)) for name in names)

    def embed(texts):
        return np.array([[0, 1] if text.endswith("ii") else [1, 0] for text in texts], np.float32)

    numbered, singular = 13 / sqrt(13 * 15), 11 / sqrt(12 * 13)
    assert type_scores(graph, names[0], names) == pytest.approx([1, numbered, singular])
    assert type_scores(graph, names[0], names, embed) == pytest.approx([1, numbered / 2, (singular + 1) / 2])


TABLE = "id\tlabel\taliases\ttypes\tpopularity\tdescription\n1\tZoë\tZed\tQ1|Q2\t1200\ta singer\n"
TRIPLES = """<x:1> <http://www.w3.org/2000/01/rdf-schema#label> "Zoë"@en .
<x:1> <http://www.w3.org/2000/01/rdf-schema#label> "Soi"@de .
<x:1> <http://www.w3.org/2004/02/skos/core#altLabel> "Zed" .
<x:1> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <x:Q1> .
<x:1> <http://www.wikidata.org/prop/direct/P106> <x:Q2> .
<x:1> <http://www.wikidata.org/prop/P106> <x:statement> .
<x:1> <http://wikiba.se/ontology#sitelinks> "1200" .
<x:1> <http://schema.org/description> "a singer"@en-GB .
"""
FLAT = {
    "Name": "Zoë",
    "aliases": ["Zed"],
    "types": ["Q1", "Q2"],
    "popularity": 1200,
    "description": "a singer",
}
ITEM = {
    "id": "Q9",
    "labels": {"de": {"value": "Soi"}, "mul": {"value": "Zoë"}},
    "aliases": {"en": [{"value": "Zed"}]},
    "descriptions": {"en": {"value": "a singer"}},
    "claims": {
        "P31": [{"mainsnak": {"datavalue": {"value": {"id": "Q1"}}}}, {"mainsnak": {"snaktype": "novalue"}}],
        "P106": [
            {"mainsnak": {"datavalue": {"value": {"numeric-id": 2}}}},
            {"mainsnak": {"datavalue": {"value": {"id": "Q3"}}}, "rank": "deprecated"},
        ],
    },
    "sitelinks": {str(n): {} for n in range(1200)},
}
DUMP = f'[\n{json.dumps(ITEM)},\n{{"id": "Q8", "labels": [], "claims": []}}\n]\n'
SAVED = {
    "table.tsv": TABLE.encode(),
    "table.tsv.gz": gzip.compress(TABLE.encode()),
    "excel.txt": TABLE.encode("utf-16"),
    "my table.CSV": ("People\n\n" + TABLE.replace("\t", ";").replace("1200", "1.200") + ";;\n").encode(
        "cp1252"
    ),
    "quoted.csv": TABLE.replace("\t", ",")
    .replace("1200", '"1,200"')
    .replace("\n", "\r\n")
    .encode("utf-8-sig"),
    "flat.jsonl": json.dumps(FLAT).encode(),
    "triples.nt": TRIPLES.encode("utf-8-sig"),
    "quads.nq": TRIPLES.replace(" .\n", " <x:graph> .\n").encode(),
    "turtle.ttl": ("@prefix x: <x:> .\n" + TRIPLES.replace("<x:1>", "x:1")).encode(),
    "dump.json.bz2": bz2.compress(DUMP.encode()),
    "all quoted.tsv": re.sub(r"[^\t\n]+", r'"\g<0>"', TABLE).encode(),
    "dump.json.gz": gzip.compress(DUMP.encode()),
}


def facts(path):
    warnings = []
    entities = list(read_graph(path, "en", warnings))
    assert len({entity.id for entity in entities}) == 1
    return (
        [name for entity in entities for name in entity.names],
        [name.removeprefix("x:") for entity in entities for name in entity.types],
        max(entity.popularity for entity in entities),
        "".join(entity.description for entity in entities),
        [warning.removeprefix(str(path)) for warning in warnings],
    )


FACTS = (["Zoë", "Zed"], ["Q1", "Q2"], 1200, "a singer")


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_entity(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert facts(tmp_path / name) == (*FACTS, [])


def test_a_parquet_table_is_a_graph(tmp_path):
    (tmp_path / "flat.jsonl").write_bytes(SAVED["flat.jsonl"])
    duckdb.read_json(str(tmp_path / "flat.jsonl")).write_parquet(str(tmp_path / "flat.parquet"))
    assert facts(tmp_path / "flat.parquet") == (*FACTS, [])


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("g.tsv", TABLE + "\n2\tCut\n", 4),
        ("g.tsv", TABLE + "2\tRain\t\tsong\tlots\t\n", 3),
        ("g.nt", '# note\n<x:2> <x:name> "unclosed\n' + TRIPLES, 2),
        ("g.ttl", "\nnot turtle .\n" + TRIPLES, 2),
        ("g.json", DUMP + '{"id": "Q7", "lab', 5),
        ("g.jsonl", "[" * 9999 + "\n" + json.dumps(FLAT), 1),
        ("g.tsv", TABLE + "2\tRa\udcffin\t\tsong\n", 3),
        ("g.nt", '<x:2> <x:name> "Caf\udce9" .\n' + TRIPLES, 1),
        ("g.json", DUMP.replace("\\u00eb", "ë") + '{"id": "Q7\udc81"}', 5),
    ],
    ids=range(9),
)
def test_a_malformed_row_is_reported_and_costs_only_itself(tmp_path, name, text, line):
    (tmp_path / name).write_text(text, "utf-8", "surrogateescape")
    assert facts(tmp_path / name) == (*FACTS, [f":{line}: skipped 1 malformed row, the first on this line."])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.nt", TABLE, "g.nt:1: most rows are malformed"),
        ("g.tsv", "Rain\nStop\n", "'label' and 'types'"),
        ("g.rdf", "", "Convert or rename"),
        ("g.nt", '<x:1> <x:label> "Regen"@de .', "no entity has a label in 'en'"),
        ("g.ttl", "", "no entity has a label"),
    ],
)
def test_a_file_that_is_no_graph_is_an_error(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(DataError, match=message):
        load_graph([tmp_path / name], "en")


def test_rdf_files_share_entities_and_tables_do_not(tmp_path):
    texts = {
        "labels.nt": '<x:1> <x:label> "Rain" .',
        "types.nt": "<x:1> <x:type> <x:song> .",
        "a.csv": "id,label,types\n1,Stop,song",
        "b.csv": "id,label,types\n1,Cellar,room",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    graph = load_graph([tmp_path / name for name in texts], "en")
    assert type_scores(graph, "rain", ["x:song"]) == [1]
    assert type_scores(graph, "stop", ["song", "room"]) == [1, 0]


@pytest.mark.parametrize("lost", [None, "0", "2"])
def test_a_graph_in_parts_answers_as_a_whole_one(tmp_path, monkeypatch, own_cache, lost):
    labels = [f'<x:{n}> <x:label> "{"Rain" if n % 10 else f"Harbour Lights {n}"}" .' for n in range(600)]
    facts = [f'<x:{n}> <x:type> <x:t{n}> .\n<x:{n}> <x:sitelinks> "{n}" .' for n in range(600)]
    paths = [tmp_path / "labels.nt", tmp_path / "facts.nt"]
    for path, lines in zip(paths, (labels, facts), strict=True):
        path.write_text("\n".join(lines))
    types = [f"x:t{n}" for n in range(600)]
    monkeypatch.setattr(graph_rows, "_PART", 20_000)
    monkeypatch.setattr(graph_rows, "_BIN_IN_MEMORY", 100)
    assert len(load_graph(paths, "en")) > 3
    if lost:
        next(own_cache.glob(f"graphs/*/{lost}/arrays-*")).write_bytes(b"")
    else:
        monkeypatch.delattr(graph_cache, "read_graph")
    assert type_scores(graph_parts(paths, "en"), "rain", types) == [n > 588 and n != 590 for n in range(600)]
    parts = load_graph(paths, "en")
    assert sum(len(part.popularity) for part in parts) == 600
    near = type_scores(parts, "harbour lights 120", types)
    assert (near[120], np.count_nonzero(near)) == (1, 10)


def test_old_indexes_are_removed(tmp_path, monkeypatch, own_cache):
    monkeypatch.setattr(graph_cache, "_INDEXES_KEPT", 2)
    for name in "abc":
        (tmp_path / f"{name}.tsv").write_text(TABLE, "utf-8")
        load_graph([tmp_path / f"{name}.tsv"], "en")
    assert len([*(own_cache / "graphs").iterdir()]) == 2


def test_the_index_is_reused_until_the_file_changes(tmp_path, monkeypatch, caplog):
    (path := tmp_path / "g.tsv").write_text(TABLE + "cut\n", "utf-8")
    load_graph([path], "en")
    with monkeypatch.context() as patch:
        patch.delattr(graph_cache, "read_graph")
        assert type_scores(load_graph([path], "en"), "zoe", ["Q1"]) == [0.5]
    assert caplog.text.count("skipped 1 malformed row") == 2
    path.write_text(TABLE.replace("|Q2", ""), "utf-8")
    assert type_scores(load_graph([path], "en"), "zoe", ["Q1"]) == [1]


@pytest.mark.parametrize("name", SAVED)
def test_a_damaged_graph_is_read_or_refused_by_name(tmp_path, name, damaged):
    for data in damaged(SAVED[name], 40):
        (tmp_path / name).write_bytes(data)
        try:
            assert len(graph_of(read_graph(tmp_path / name, "en", []))[0].popularity) <= 3
        except DataError as error:
            assert name in str(error)
