"""Reads the weights of a BERT or RoBERTa encoder, as published in safetensors."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..errors import DataError
from ..numeric.arrays import Floats
from .reading import WEIGHTS, Find, decoded, read_arrays

_ROBERTAS = ("roberta", "xlm-roberta", "camembert")

Affine = tuple[Floats, Floats]  # weights, by output and then input if they are a matrix, and biases


class Layer(NamedTuple):
    attention: Affine  # gives the queries, keys and values
    mixing: Affine
    mixed_norm: Affine
    widening: Affine
    narrowing: Affine
    narrowed_norm: Affine


class Bert(NamedTuple):
    pieces: Floats
    places: Floats
    norm: Affine
    layers: list[Layer]
    heads: int
    epsilon: float


class Config(Struct):
    model_type: str = ""
    hidden_act: str = ""
    position_embedding_type: str = "absolute"
    vocab_size: int = 0
    num_hidden_layers: int = 0
    num_attention_heads: int = 0
    layer_norm_eps: float = 1e-12
    pad_token_id: int | None = None


def read_config(find: Find) -> Config:
    return decoded(find, "config.json", Config) or Config()


def read_bert(find: Find) -> Bert | None:
    """Return None for an encoder of another design, or without its weights."""
    config = read_config(find)
    usual = config.hidden_act == "gelu" and config.position_embedding_type == "absolute"
    if not (usual and config.model_type in ("bert", *_ROBERTAS) and (path := find(WEIGHTS))):
        return None
    # A model that was saved with a task's head has a prefix on each name, and an old one has other names.
    arrays = {
        name.removeprefix("bert.")
        .removeprefix("roberta.")
        .replace(".gamma", ".weight")
        .replace(".beta", ".bias"): array
        for name, array in read_arrays(path).items()
    }
    try:
        return _assembled(arrays, config)
    except KeyError as error:
        raise DataError(f"{path} lacks {error}, which its config.json calls for.") from error


def _assembled(arrays: Mapping[str, Floats], config: Config) -> Bert:
    def affine(*names: str) -> Affine:
        weights, biases = ([arrays[f"{name}.{part}"] for name in names] for part in ("weight", "bias"))
        return np.concatenate(weights), np.concatenate(biases)

    def layer(name: str) -> Layer:
        return Layer(
            affine(*(f"{name}.attention.self.{role}" for role in ("query", "key", "value"))),
            affine(f"{name}.attention.output.dense"),
            affine(f"{name}.attention.output.LayerNorm"),
            affine(f"{name}.intermediate.dense"),
            affine(f"{name}.output.dense"),
            affine(f"{name}.output.LayerNorm"),
        )

    pieces, places, kinds = (
        arrays[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    first = (config.pad_token_id or 0) + 1 if config.model_type in _ROBERTAS else 0
    layers = [layer(f"encoder.layer.{number}") for number in range(config.num_hidden_layers)]
    norm = affine("embeddings.LayerNorm")
    return Bert(
        pieces, places[first:] + kinds[0], norm, layers, config.num_attention_heads, config.layer_norm_eps
    )
