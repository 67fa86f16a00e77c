import logging
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

import purport
from purport.encoder import Encoder, load_encoder
from purport.encoder.files import find_bert
from purport.engine.encoded import is_tuned
from purport.text.tokens import tokens_of
from purport.training import tuning

pytest.importorskip("torch")

CITIES = ["oslo", "lima", "cairo", "new york", "paris", "rome", "delhi", "tokyo", "san diego", "berlin"]
DAYS = ["today", "tomorrow", "tonight", "on monday", "on friday", "next week"]
WORDINGS = {
    "forecast": ["will it rain in {} {}", "weather for {} {}"],
    "flight": ["fly me to {} {}", "book a plane to {} {}"],
}
ROWS = [
    (wording.format(f"[{city}=city]", f"[{day}=day]"), intent)
    for intent, wordings in WORDINGS.items()
    for wording, city, day in product(wordings, CITIES, DAYS)
]


def test_the_tuner_runs_the_network_that_parsing_runs(write_bert):
    from purport.encoder.tuning import Labelled, Tuner

    encoder, texts = load_encoder(folder := write_bert()), ["hello", "a longer text, which pads the other"]
    examples = [Labelled(encoder.pieces(text), None, None, 0) for text in texts]
    tuner = Tuner(find_bert(folder), examples, 1, 0, seed=0)
    vectors = tuner._vectors(*tuner._padded(examples))[0].detach().numpy()
    assert (vectors * encoder.sentence_vectors(texts)).sum(axis=1).min() > 0.999


def test_a_large_project_tunes_and_its_model_parses_without_pytorch(
    train_rows, write_bert, tmp_path, monkeypatch
):
    monkeypatch.setattr(tuning, "FEWEST_TO_TUNE", len(ROWS))
    monkeypatch.setattr(tuning, "_PASSES", (25, 25))  # it has all to learn
    engine = train_rows(ROWS, encoder=(folder := write_bert()))
    files, projections = engine.model.encoded.files, engine.model.encoded.projections
    assert files.network.tobytes() != load_encoder(folder).files.network.tobytes()

    # The encoder by itself, which began with random weights, has learned both jobs.
    texts = ["weather for lima tonight", "fly me to new york today"]
    vectors = Encoder(files).encode(texts, tokens_of(texts))
    classes = [engine.model.classes[at].intent for at in (vectors.sentences @ projections.classes).argmax(1)]
    assert classes == ["forecast", "flight"]
    city, day = (2 * [*engine.slots].index(slot) + 1 for slot in ("city", "day"))
    tags = (vectors.tokens @ projections.tags.T).argmax(1).tolist()
    assert tags == [0, 0, city, day, 0, 0, 0, city, city + 1, day]

    assert engine.parse("who wrote this opera").refusal
    engine.save(tmp_path / "model")
    script = """import sys, purport
sys.modules.update(dict.fromkeys(["torch", "onnx", "safetensors", "huggingface_hub"]))
result = purport.load(sys.argv[1]).parse("fly me to madrid tonight", refuse=False, threshold=1)
print(result.intent, *(slot.text for slot in result.slots))"""
    said = subprocess.check_output([sys.executable, "-c", script, tmp_path / "model"], text=True)
    assert said.split() == ["flight", "madrid", "tonight"]


@pytest.mark.parametrize(
    "rows",
    [[("hello", "greet"), ("bye", "leave")], [("to [oslo=city]",), ("from [lima=city] then",)]],
    ids=["no slots", "no intents"],
)
def test_any_project_can_be_tuned_and_a_seed_gives_one_model(train_rows, write_bert, rows):
    first, again = (train_rows(rows, encoder=write_bert(), tune=True) for _ in range(2))
    assert np.array_equal(first.model.encoded.files.network, again.model.encoded.files.network)
    result = first.parse(rows[0][0].replace("[oslo=city]", "oslo"), refuse=False, threshold=1)
    assert (result.intent or result.slots[0].text) in ("greet", "oslo")


def test_the_encoder_is_left_as_it_is_unless_tuning_helps_and_can_be_done(
    train_rows, write_bert, monkeypatch, caplog
):
    folder, rows = write_bert(), ROWS[::20]

    def is_tuned(**options):
        network = train_rows(rows, encoder=folder, **options).model.encoded.files.network
        return not np.array_equal(network, load_encoder(folder).files.network)

    assert not is_tuned()
    monkeypatch.setattr(tuning, "FEWEST_TO_TUNE", len(rows))
    assert not is_tuned(tune=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with caplog.at_level(logging.INFO, "purport"):
        assert not is_tuned()
    assert "extra 'tuning'" in caplog.text


def test_tuning_that_was_asked_for_and_cannot_be_done_is_an_error(train_rows, write_bert, plain, tmp_path):
    (tmp_path / "model.onnx").write_bytes(plain.files.network)
    (tmp_path / "tokenizer.json").write_bytes(plain.files.tokenizer)
    for options, message in (
        ({}, "no encoder to tune"),
        ({"encoder": tmp_path}, "model.safetensors"),
        ({"encoder": write_bert(), "intents": "lsa"}, "'lsa'"),
    ):
        with pytest.raises(purport.DataError, match=message):
            train_rows(ROWS[::60], tune=True, **options)


@pytest.mark.parametrize("tune", [False, True])
def test_a_model_with_an_encoder_takes_lessons(train_rows, write_bert, tune):
    rows = [
        ("play some jazz", "play"),
        ("put on a record", "play"),
        ("stop it", "stop"),
        ("be quiet", "stop"),
    ]
    engine = train_rows(rows, encoder=write_bert(), tune=tune)
    engine.teach("knock off that racket", "stop")
    engine.teach("spin some vinyl", "play")
    engine.teach("how warm is it outside", "ask", new=True)
    assert is_tuned(engine.model.encoded.core) == tune
    texts = ["knock off the racket", "spin the vinyl", "play some jazz", "how warm is it"]
    assert [result.intent for result in engine.parse_many(texts, refuse=False)] == [
        "stop",
        "play",
        "play",
        "ask",
    ]
