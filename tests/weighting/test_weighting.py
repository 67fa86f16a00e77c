import json
import os
import subprocess
import sys
from math import log

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.cluster import KMeans

from purport import storage
from purport.cli import main
from purport.cli.weigh import _show
from purport.data.records import Catalog, Evidence, Example, Span
from purport.data.tables import read_table
from purport.errors import DataError
from purport.languages import language_file
from purport.text.language import load_language
from purport.text.meanings import meanings_of
from purport.weighting import weigh_catalogs
from purport.weighting.bags import bags_of, fit_log_ratios, label_keys, make_lookup
from purport.weighting.buckets import bucket_of, fit_edges
from purport.weighting.classifier import REASONS
from purport.weighting.names import keys_of
from purport.weighting.paper import rescaled
from purport.weighting.phrases import Names, Phrases, distinct
from purport.weighting.samples import Sampler
from purport.weighting.scorer import Scorer, Words
from purport.weighting.table import _read_seeds, weigh_file

_random = np.random.default_rng(0)
# Made-up names, alike in every way but what the evidence says of them.
NAMES = list(
    {" ".join("".join(_random.choice(list("aeioubdklmrst"), 6)) for _ in "ab"): 0 for _ in range(500)}
)
SEEDS, FILMS, OTHERS, QUERIES = NAMES[:30], NAMES[30:80], NAMES[80:100], NAMES[100:]
JUNK = ["the", "please", "some music"]
WORDS = Words(load_language(language_file("en")), meanings_of("en"))


def labelled(name, origin=""):
    return Example(f"play {name} please", slots=(Span("film", 5, 5 + len(name)),), origin=origin)


def weigh(names, seeds=SEEDS, evidence=None, method="auto", counts=None, **options):
    catalogs, examples = {"film": Catalog(names, counts=counts)}, [*map(labelled, seeds)]
    options = {"evidence": evidence or Evidence(), "method": method, "language": "en"} | options
    return weigh_catalogs(catalogs, examples, **options)["film"]


def test_the_click_score_is_equations_2_to_4():
    films, news, new = label_keys(["films", "news", "new"])
    clicks = [{films: 6, news: 1}, {films: 3}, {films: 1, news: 29}]

    def bags(rows):
        starts = np.cumsum([0, *map(len, rows)])
        return bags_of(
            starts, *(np.array([x for row in rows for x in part(row)]) for part in (dict, dict.values))
        )

    ratios, held_out = fit_log_ratios(bags(clicks), np.array([True, True, False]))
    # The seeds have 10 of the 40 clicks, so smoothing gives each site 0.5 more of theirs and 1.5 of the rest.
    for_films, for_news = log((9.5 / 11) / (2.5 / 33)), log((1.5 / 11) / (30.5 / 33))
    scores = make_lookup(ratios).means(bags([{films: 3, news: 1}, {films: 1, new: 1}, {}]))[:, 0]
    assert scores == pytest.approx([0.75 * for_films + 0.25 * for_news, for_films / 2, 0])
    assert held_out[1] == pytest.approx(log((6.5 / 11) / (2.5 / 33)))


def test_a_held_out_score_is_the_score_without_that_name():
    random = np.random.default_rng(0)
    counts, is_seed = random.integers(0, 3, (300, 40)), np.arange(300) < 60
    keys = np.repeat(np.tile(label_keys([*map(str, range(40))]), 300), counts.ravel())
    _, held_out = fit_log_ratios(bags_of(np.cumsum([0, *counts.sum(axis=1)]), keys), is_seed)
    share = counts[is_seed].sum() / counts.sum()
    seeds, rest = (counts[side].sum(axis=0) - counts * side[:, None] for side in (is_seed, ~is_seed))
    ratios = np.log((seeds / share + 2) / (rest / (1 - share) + 2))
    assert held_out == pytest.approx(np.average(ratios, axis=1, weights=counts), abs=1e-6)


def test_buckets_agree_with_scikit_learn_and_are_ordered():
    weights = np.random.default_rng(1).beta(2, 1, 2000).astype(np.float32)
    start = np.linspace(0.1, 0.9, 5)[:, None]
    peer = KMeans(5, init=start, n_init=1, tol=0).fit_predict(weights[:, None].astype(float))
    assert bucket_of(weights, fit_edges(weights, 5)).tolist() == peer.tolist()


def test_the_papers_negatives_are_ten_a_seed_and_never_a_seed_or_an_entry():
    catalog, phrases = Names(FILMS, keys_of(FILMS)), Phrases([*map(labelled, SEEDS)], [])
    sampler = Sampler({"film": catalog}, phrases, distinct([name.upper() for name in NAMES]), "en", 0)
    names, is_seed = sampler.seeds("film", mixed=False)
    negatives = {names.texts[row].lower() for row in np.flatnonzero(~is_seed)}
    assert (is_seed.sum(), len(negatives)) == (30, 300)
    assert not negatives & {*SEEDS, *FILMS}


def test_a_templates_fillers_are_neither_seeds_nor_negatives():
    phrases = Phrases([labelled("mossy gate", "purport.yml:3 (template)")], [])
    assert phrases.values().texts == []
    assert sorted(phrases.take(np.arange(len(phrases.keys))).texts) == ["play", "please"]


@pytest.fixture
def evidence_of(tmp_path, serve):
    """Each kind of evidence tells films, the seeds among them, from everything else."""

    def write(name, header, row):
        rows = [row(entry, "film" if entry in SEEDS + FILMS else "other") for entry in NAMES]
        (tmp_path / name).write_text("\n".join([header, *rows]))
        return tmp_path / name

    def answer(form, site):
        kind = "film" if form["q"] in SEEDS + FILMS else "other"
        return {
            "results": [
                {"url": f"https://{kind if site else 'all'}.example", "content": "" if site else kind}
            ]
        }

    background = tmp_path / "queries.txt"
    background.write_text("\n".join(QUERIES))
    options = {
        "types": lambda: {"graphs": [write("g.csv", "label,types", "{},{}".format)]},
        "descriptions": lambda: {"graphs": [write("g.csv", "label,types,description", "{},,{}".format)]},
        "log": lambda: {"clicks": [write("c.csv", "query,url", "{},{}.example/".format)], "background": None},
        "results": lambda: {"search": serve(lambda form: answer(form, site=True))[0]},
        "snippets": lambda: {"search": serve(lambda form: answer(form, site=False))[0]},
    }
    return lambda kind: Evidence(**{"background": background} | options[kind]())


@pytest.mark.parametrize(
    ("method", "kind", "reason"),
    [
        *[(method, "types", "another type in the graph") for method in ("auto", "paper")],
        ("auto", "descriptions", "another kind of description"),
        *[(method, "log", "clicks on other sites") for method in ("auto", "paper", "clicks")],
        ("clicks", "results", "clicks on other sites"),
        ("auto", "snippets", "another kind of search snippets"),
    ],
)
def test_each_kind_of_evidence_tells_junk_from_entries(evidence_of, method, kind, reason):
    weight, bucket, reasons, scorer = weigh(FILMS + OTHERS, evidence=evidence_of(kind), method=method)
    assert np.mean(weight[:50, None] > weight[50:]) > 0.97
    assert bucket[:50].mean() > bucket[50:].mean() + 1.5
    assert REASONS[np.bincount(reasons[50:]).argmax()] == reason
    later, _ = scorer.score(["Norah Vale", "the"], None, WORDS)
    assert weight.max() >= later[0] > later[1] >= weight.min()


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_seeds_score_like_unseen_entries(method):
    weight = weigh(SEEDS + FILMS, method=method).weight
    assert weight[:30].mean() == pytest.approx(weight[30:].mean(), abs=0.02)


@pytest.mark.parametrize("seeds", [[], ["Paper Kite"], ["Paper Kite", "Rain"]])
def test_a_tiny_catalog_with_few_seeds_still_sinks_its_junk(seeds):
    weight, bucket, *_ = weigh(["Norah Vale", "Lantern Suite IV", "Mossy Gate", *JUNK], seeds)
    assert weight[:3].min() > 0.8 > weight[3:].max()
    assert bucket[:3].min() > bucket[3:].max()


def test_by_clicks_alone_a_name_that_the_log_lacks_is_weighted_lowest(evidence_of):
    weight, bucket, reason, _ = weigh(
        [*FILMS, *OTHERS, "Mossy Gate"], evidence=evidence_of("log"), method="clicks"
    )
    assert (weight[-1], bucket[-1], REASONS[reason[-1]], bucket[0]) == (0, 0, "no evidence", 4)


def test_the_papers_buckets_are_clusters_of_the_scores_themselves():
    assert rescaled(np.array([-8, -6, 0, 2], np.float32)) == pytest.approx([0, 0.2, 0.8, 1])


def test_names_that_mean_things_like_the_seeds_weigh_more():
    seeds = [
        "apple",
        "banana",
        "cherry",
        "lemon",
        "mango",
        "peach",
        "grape",
        "melon",
        "plum",
        "pear",
        "pineapple",
        "coconut",
    ]
    weight = weigh(["strawberry", "raspberry", "tomato", "mortgage", "gearbox", "tribunal"], seeds).weight
    assert weight[:3].min() > weight[3:].max()


def test_counts_and_use_outside_the_slot_matter():
    weight = weigh(["Tree", "Tree", "Tree"], counts=[1, 0, 9000]).weight
    assert weight[0] < weight[1] < weight[2]
    said = weigh(["Velvet Hour"], negatives=[f"velvet hour {word}" for word in "abcdefghij"])
    assert said.weight[0] < weigh(["Velvet Hour"]).weight[0] - 0.1


@pytest.mark.parametrize("method", ["auto", "none", "paper"])
@pytest.mark.parametrize("names", [[], ["?"], ["雾港乐队", "a" * 100_000]], ids=range(3))
def test_odd_catalogs_get_weights(names, method):
    weight, bucket, *_ = weigh(names, ["Rain", "?"], method=method, language="xx")
    assert len(weight) == len(bucket) == len(names)
    assert ((weight >= 0) & (weight <= 1)).all()


@pytest.mark.parametrize("method", ["auto", "none"])
def test_a_saved_scorer_weights_a_later_entry_as_training_would_have(tmp_path, method):
    weight, bucket, _, scorer = weigh(FILMS + JUNK[::2], method=method)
    storage.save(tmp_path, "scorer", scorer)
    later = storage.load(tmp_path, "scorer", Scorer).score(FILMS + JUNK[::2], None, WORDS)
    assert later[0] == pytest.approx(weight, abs=1e-5)
    assert later[1].tolist() == bucket.tolist()


def test_the_scorer_imports_no_training_library():
    code = "import sys, purport.weighting.scorer; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "scipy.sparse", "duckdb", "httpx"} & set(loaded)


def test_evidence_that_knows_no_seed_is_reported(tmp_path, caplog):
    (tmp_path / "graph.csv").write_text("label,types\nKettle,device")
    weigh(FILMS, evidence=Evidence([tmp_path / "graph.csv"]))
    assert "no type for any seed of 'film'" in caplog.text
    (tmp_path / "log.csv").write_text("query,url\n")
    with pytest.raises(DataError, match="no row has both"):
        weigh(FILMS, evidence=Evidence(clicks=[tmp_path / "log.csv"]))


def test_a_wrong_method_or_missing_clicks_is_an_error():
    with pytest.raises(DataError, match="Did you mean 'paper'"):
        weigh(FILMS, method="papers")
    with pytest.raises(DataError, match="--clicks"):
        weigh(FILMS, method="clicks")
    with pytest.raises(DataError, match="no graph search 'deep'"):
        weigh(FILMS, evidence=Evidence(graph_search="deep"))


AWKWARD = ["NaN", "null", "007", "=Love", '"Heroes"', "Earth, Wind & Fire", "[bold]Zoë"]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "films.txt").write_text("\n".join(FILMS + JUNK + AWKWARD), "utf-8")
    (tmp_path / "seeds.txt").write_text("\n".join(SEEDS))
    slots = [{"slot": "film", "start": 5, "end": 18}, {"slot": "manner", "start": 19, "end": 25}]
    rows = (json.dumps({"text": f"play {name} please", "slots": slots}) for name in SEEDS)
    (tmp_path / "labelled.jsonl").write_text("\n".join(rows))
    return tmp_path


def run(files, seeds, output, *options):
    paths = [files / "films.txt", "--seeds", files / seeds, "-o", files / output]
    return CliRunner().invoke(main, ["weigh", *map(str, paths), *options])


@pytest.mark.parametrize("given", [("seeds.txt", "out.tsv"), ("labelled.jsonl", "out.csv", "--slot", "film")])
def test_the_command_writes_every_entry_and_shows_the_junk(files, given):
    summary = json.loads(run(files, *given).stdout)
    table = read_table(files / given[1], {}, ["name"]).columns
    assert list(table) == ["name", "weight", "bucket", "reason"]
    assert table["name"] == FILMS + JUNK + AWKWARD
    assert [bucket["entries"] for bucket in summary["buckets"]] == [table["bucket"].count(n) for n in "01234"]
    assert set(JUNK) <= {entry["name"] for entry in summary["likeliest_junk"]} <= {*JUNK, *AWKWARD}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("seeds.json", '["Paper Kite"]'),
        ("seeds.csv", "text\nplay [Paper Kite](film)"),
        ("seeds.conll", "play O\nPaper B-film\nKite I-film"),
        ("tagged.txt", "play\tO\nPaper\tB-film\nKite\tI-film"),
    ],
)
def test_seeds_are_told_from_labelled_examples(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    _, [example] = _read_seeds(tmp_path / name, None, "en")
    assert [example.text[span.start : span.end] for span in example.slots] == ["Paper Kite"]


def test_a_pipe_is_not_replaced_by_the_table(files):
    os.mkfifo(files / "pipe")
    assert "cannot write a file here" in run(files, "seeds.txt", "pipe").stderr
    assert (files / "pipe").is_fifo()


def test_a_terminal_shows_names_as_they_are(files, capsys):
    summary = weigh_file(files / "films.txt", files / "seeds.txt", files / "out.tsv", evidence=Evidence())
    summary.likeliest_junk[0].name = "[bold]:star:\x1b"
    _show(summary)
    shown = capsys.readouterr().out
    assert "[bold]:star: " in shown
    assert "####" in shown


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (("seeds.txt", "films.txt"), "would be lost"),
        (("seeds.txt", "no/out.tsv"), "a folder that exists"),
        (("seeds.txt", "out.xlsx"), ".tsv or .csv"),
        (("seeds.txt", "out.tsv", "--language", "english"), "no language code"),
        (("labelled.jsonl", "out.tsv"), "--slot"),
        (("labelled.jsonl", "out.tsv", "--slot", "films"), "Did you mean 'film'"),
        (("seeds.txt", "out.tsv", "--graph", "missing.nt"), "missing.nt"),
        (("seeds.txt", "out.tsv", "--clicks", "missing.tsv"), "missing.tsv"),
    ],
)
def test_the_command_names_a_mistake(files, given, message):
    result = run(files, *given)
    assert result.exit_code == 1
    assert message in result.stderr


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_services_that_find_nothing_leave_the_other_evidence_in_force(evidence_of, serve, method):
    evidence = evidence_of("types")
    evidence.sparql = serve(lambda _: {"results": {"bindings": []}})[0]
    evidence.search = serve(lambda _: {"results": []})[0]
    weight = weigh(FILMS + OTHERS, SEEDS[:8], evidence, method).weight
    assert weight[:50].min() > weight[50:].max()
