import json

import pytest
from click.testing import CliRunner

import purport
from purport.cli import main

ARTISTS = ["Norah Vale", "Mossy Gate", "Copper Finch", "Ida Quill", "Low Harbor", "Tin Orchard"]
WEATHER = ["will it rain", "is it cold outside", "weather today", "will it snow", "is it warm outside"]


def rows(artists, weather):
    for artist in artists:
        slots = [{"slot": "artist", "start": 5, "end": 5 + len(artist)}]
        yield {"text": f"play {artist}", "intent": "play", "slots": slots}
    yield from ({"text": text, "intent": "weather"} for text in weather)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    test = [*rows(ARTISTS[:2], WEATHER[:1]), {"text": "my cousin turned forty", "intent": "chat"}]
    for name, examples in (("train", rows(ARTISTS, WEATHER)), ("test", test)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, examples)))
    (folder / "artists.txt").write_text("\n".join(ARTISTS))
    purport.train(folder / "train.jsonl", catalogs={"artist": [folder / "artists.txt"]}).save(
        folder / "model"
    )
    return folder


@pytest.fixture
def evaluate(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return lambda *arguments: CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False)


def test_a_model_is_scored_with_and_without_refusal(evaluate, folder):
    figures = json.loads(evaluate("model", "test.jsonl", "--report", "report.html").stdout)
    assert [figures[name] for name in ("in_scope_accuracy", "out_of_scope_recall", "slot_f1")] == [1, 1, 1]
    assert "What each catalog contributes" in (folder / "report.html").read_text("utf-8")
    figures = json.loads(evaluate("model", "test.jsonl", "--no-refuse").stdout)
    assert (figures["intent_accuracy"], figures["refusals"]) == (0.75, {})


def test_without_a_test_set_every_example_is_tested_once(evaluate):
    run = evaluate("train.jsonl", "--folds=2", "--no-refuse", "--catalog=artist=artists.txt")
    figures = json.loads(run.stdout)
    assert figures["examples"] == len(ARTISTS) + len(WEATHER)
    assert figures["intent_accuracy"] > 0.8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["model"], "is a trained model"),
        (["model", "missing.jsonl"], "missing.jsonl"),
        (["model", "test.jsonl", "--language=de"], "cross-validation"),
        (["model", "test.jsonl", "--report=test.jsonl"], "must end in .html"),
        (["model", "test.jsonl", "--report=nowhere/report.html"], "no folder nowhere"),
        (["train.jsonl", "test.jsonl"], "give --folds"),
    ],
)
def test_mistakes_are_plain_errors(evaluate, arguments, message):
    run = evaluate(*arguments)
    assert run.exit_code and message in run.stderr
