"""One of these downloads sentence-transformers/all-MiniLM-L6-v2, once."""

from pathlib import Path

import numpy as np
import pytest

import purport
from purport.encoder import Encoder, load_encoder
from purport.encoder.conversion import convert
from purport.encoder.files import find_bert
from purport.text.tokens import tokens_of

TEXTS = ["wake me at seven", "Spiel etwas von Nora Veil in der Küche", "", "on and " * 300]


def test_a_conversion_agrees_with_the_published_one(plain):
    ours = Encoder(plain.files._replace(network=convert(find_bert(plain.origin))))
    pair = [encoder.encode(TEXTS[:2], tokens_of(TEXTS[:2])) for encoder in (ours, plain)]
    for first, second in zip(*pair, strict=True):
        assert (first * second).sum(axis=1).min() > 0.93


def renamed(arrays):
    return {
        f"bert.{k}".replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): v
        for k, v in arrays.items()
    }


def with_two_unused_places(arrays):
    name = "embeddings.position_embeddings.weight"
    return arrays | {name: np.pad(arrays[name], ((2, 0), (0, 0)), constant_values=500)}


def halved(arrays):
    from ml_dtypes import bfloat16

    return {name: array.astype(bfloat16) for name, array in arrays.items()}


@pytest.mark.parametrize(
    ("change", "config"),
    [(renamed, {}), (halved, {}), (with_two_unused_places, {"model_type": "xlm-roberta", "pad_token_id": 1})],
)
def test_weights_are_read_however_they_were_saved(write_bert, change, config):
    expected = load_encoder(write_bert()).sentence_vectors(TEXTS)
    found = load_encoder(write_bert(change, **config)).sentence_vectors(TEXTS)
    assert (found * expected).sum(axis=1).min() > 0.999


def test_weights_that_cannot_be_used_are_named(write_bert):
    for config, message in (
        ({"num_hidden_layers": 2}, r"model.safetensors lacks 'encoder.layer.1"),
        ({"num_attention_heads": 5}, "The encoder does not run"),
        ({"model_type": "mpnet"}, "For a BERT or RoBERTa"),
    ):
        with pytest.raises(purport.DataError, match=message):
            load_encoder(write_bert(**config))
    weights = Path(write_bert(), "model.safetensors")
    weights.write_bytes(weights.read_bytes()[:5000])
    with pytest.raises(purport.DataError, match=r"Cannot read .*model.safetensors"):
        load_encoder(str(weights.parent))
