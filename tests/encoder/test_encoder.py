"""These download Xenova/all-MiniLM-L6-v2, once."""

import subprocess
import sys

import pytest

import purport
from purport.encoder import load_encoder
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
    text = "fetch a cab"
    assert train_rows(ROWS).parse(text).intent != "ride"
    engine = train_rows(ROWS, encoder=NAME)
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


def test_a_mistyped_folder_is_an_error_and_not_a_download(tmp_path, monkeypatch):
    (tmp_path / "models").mkdir()
    monkeypatch.chdir(tmp_path)
    for name, message in (
        ("models/minilm", "neither a folder nor a hub name"),
        ("models", "needs tokenizer.json"),
    ):
        with pytest.raises(purport.DataError, match=message):
            load_encoder(name)
