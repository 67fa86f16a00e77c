"""These download Xenova/all-MiniLM-L6-v2 and the settings of intfloat/e5-small-v2, once."""

import json
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest
from click.testing import CliRunner

import purport
from purport import storage
from purport.cli import main
from purport.encoder import Encoder, EncoderFiles, files, load_encoder
from purport.encoder.settings import Settings
from purport.text.tokens import tokens_of

pytest.importorskip("onnxruntime")

NAME = "Xenova/all-MiniLM-L6-v2"
ROWS = [
    *[(f"will it rain in [{city}=city]", "forecast") for city in ("oslo", "lima", "cairo")],
    *[(text, "order_food") for text in ("get me a pizza", "i want some noodles", "order a burger")],
    *[(text, "ride") for text in ("call a taxi", "i need a lift home", "book a car")],
]


def test_token_vectors_follow_their_words():
    texts = ["Unquestionably, a cat.", "the kitten", "", "a " * 900]
    tokens = tokens_of(texts)
    vectors = load_encoder(NAME).encode(texts, tokens).tokens
    assert (vectors[:3] @ vectors[4]).argmax() == 2


def test_an_encoder_understands_new_words_and_the_model_then_works_offline(train_rows, tmp_path):
    text = "i need a cab"
    engine = train_rows(ROWS, encoder=NAME)
    assert engine.parse("i am starving", refuse=False).intent == "order_food"
    texts = [text, "will it snow in nairobi", "who wrote this opera", ""]
    results = engine.parse_many(texts)
    assert [result.intent for result in results] == ["ride", "forecast", None, None]
    assert results[1].slots[0].text == "nairobi"
    assert [engine.parse(text).intent for text in texts] == [result.intent for result in results]
    engine.save(tmp_path / "model")
    script = """import sys, purport
sys.modules["huggingface_hub"] = None
print(purport.load(sys.argv[1]).parse(sys.argv[2]).intent)"""
    assert (
        subprocess.check_output([sys.executable, "-c", script, tmp_path / "model", text]).strip() == b"ride"
    )


def test_the_encoder_reads_only_what_the_plain_models_are_unsure_of(train_rows, monkeypatch):
    engine, encoded, encode = train_rows(ROWS, encoder=NAME), [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda *given: encoded.extend(given[1]) or encode(*given))
    engine.parse_many(["call a taxi", "i am starving"])
    assert encoded == ["i am starving"]
    engine.parse("call a taxi", threshold=1)
    assert encoded[-1] == "call a taxi"


def test_cross_validation_takes_an_encoder(train_rows, tmp_path):
    train_rows(ROWS)
    arguments = ["evaluate", str(tmp_path / "rows.jsonl"), "--folds=3", "--no-refuse", "--encoder", NAME]
    assert json.loads(CliRunner().invoke(main, arguments).stdout)["intent_accuracy"] > 0.85


def test_a_mistyped_folder_is_an_error_and_not_a_download(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path)
    for name, message in (
        ("models/minilm", "neither a folder nor a hub name"),
        ("models", "needs tokenizer.json"),
    ):
        with pytest.raises(purport.DataError, match=message):
            load_encoder(name)


@pytest.fixture
def with_settings(plain, tmp_path):
    """Load MiniLM from a folder, with these files beside it."""

    def load(**contents):
        (tmp_path / "1_Pooling").mkdir(exist_ok=True)
        (tmp_path / "model.onnx").write_bytes(plain.files.network)
        (tmp_path / "tokenizer.json").write_bytes(plain.files.tokenizer)
        names = {"pooling": "1_Pooling/config.json", "prompts": "config_sentence_transformers.json"}
        for key, content in contents.items():
            (tmp_path / names.get(key, f"{key}.json")).write_text(json.dumps(content))
        return load_encoder(str(tmp_path))

    return load


def test_e5_gets_the_prompt_that_its_card_asks_for_also_when_converted(tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text('{"_name_or_path": "intfloat/e5-small-v2"}')
    on_hub = files._on_hub
    monkeypatch.setattr(
        files,
        "_on_hub",
        lambda name, file: files._in_folder(tmp_path, file) if name == "my/copy" else on_hub(name, file),
    )
    for name in ("intfloat/e5-small-v2", "my/copy"):
        assert files._settings_on_hub(name) == Settings("mean", "query: ")


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda pieces: pieces[0]),
        ({"pooling_mode": "max"}, lambda pieces: pieces.max(axis=0)),
        ({"pooling_mode": ["lasttoken"]}, lambda pieces: pieces[-1]),
        ({"pooling_mode": "weightedmean"}, lambda pieces: np.average(pieces, 0, range(1, len(pieces) + 1))),
        ({"pooling_mode": "mean", "include_prompt": False}, lambda pieces: pieces[3:].mean(axis=0)),
    ],
)
def test_an_encoder_is_pooled_and_prompted_as_it_says(plain, with_settings, pooling, pool):
    encoder = with_settings(
        pooling=pooling, prompts={"prompts": {"a": "query: "}, "default_prompt_name": "a"}
    )
    expected = pool(plain._run("query: call a taxi"))
    assert encoder.sentence_vectors(["call a taxi"])[0] @ expected == pytest.approx(np.linalg.norm(expected))


@pytest.mark.parametrize(
    ("prompts", "prompt"),
    [
        ({"query": "q: ", "document": "d: ", "Classification": "c: "}, "c: "),
        ({"query": "q: ", "passage": "p: "}, "q: "),
        ({"query": "For searching: ", "document": ""}, ""),
    ],
)
def test_the_prompt_is_one_for_comparing_like_with_like(with_settings, prompts, prompt):
    assert with_settings(prompts={"prompts": prompts}).files.settings.prompt == prompt


def test_token_vectors_leave_out_the_prompt(plain):
    prompted = Encoder(plain.files._replace(settings=Settings(prompt="query: ")))
    vectors = prompted.encode(["a cat"], tokens_of(["a cat"])).tokens
    pieces = plain._run("query: a cat")[3:5]
    assert np.allclose(vectors, pieces / np.linalg.norm(pieces, axis=1, keepdims=True), atol=1e-6)


def test_dense_layers_are_applied_in_turn_and_stored(plain, with_settings, train_rows, tmp_path):
    from safetensors.numpy import save_file

    random, modules = np.random.default_rng(0), []
    first, second, biases = (random.normal(0, 0.3, size).astype("f") for size in ((20, 384), (8, 20), 20))
    for name, activation, arrays in (
        ("2_Dense", "Tanh", {"linear.weight": first, "linear.bias": biases}),
        ("3_Dense", "Identity", {"linear.weight": second}),
    ):
        (tmp_path / name).mkdir()
        save_file(arrays, tmp_path / name / "model.safetensors")
        (tmp_path / name / "config.json").write_text(f'{{"activation_function": "torch.nn.{activation}"}}')
        modules.append({"path": name, "type": "sentence_transformers.models.Dense"})
    with_settings(pooling={}, modules=modules)
    train_rows(ROWS, encoder=tmp_path).save(tmp_path / "saved")
    engine = purport.load(tmp_path / "saved")
    expected = second @ np.tanh(first @ plain._run("a cab").mean(axis=0) + biases)
    [found] = Encoder(engine.model.encoded.files).sentence_vectors(["a cab"])
    assert found == pytest.approx(expected / np.linalg.norm(expected), abs=1e-4)
    assert engine.parse("will it rain in lima", refuse=False, threshold=1).slots[0].text == "lima"


def test_settings_that_cannot_be_followed_are_named(with_settings, caplog):
    with_settings(pooling={}, modules=[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}])
    assert "Dense" in caplog.text
    with pytest.raises(purport.DataError, match=r"config.json:1: .*'median'"):
        with_settings(pooling={"pooling_mode": "median"})


def test_settings_are_stored_and_a_model_without_them_keeps_the_plain_mean(tmp_path):
    class Released(NamedTuple):
        network: np.ndarray
        tokenizer: np.ndarray

    data, own = np.zeros(3, np.uint8), Settings("cls", "query: ", False)
    for record, settings in (
        (Released(data, data), Settings("mean", "")),
        (EncoderFiles(data, data, own), own),
    ):
        storage.save(tmp_path, "model", record)
        assert storage.load(tmp_path, "model", EncoderFiles).settings == settings
