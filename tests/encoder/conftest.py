import json

import numpy as np
import pytest

from purport.encoder import load_encoder

WIDTH = 32


@pytest.fixture(scope="session")
def plain():
    pytest.importorskip("onnxruntime")
    return load_encoder("Xenova/all-MiniLM-L6-v2")


@pytest.fixture
def write_bert(plain, tmp_path):
    """Publish a tiny BERT with random weights, after `change` has had its way with them."""
    from safetensors.numpy import save_file

    def write(change=dict, **config):
        random, arrays = np.random.default_rng(0), {}
        for name, rows, spread in (("word", 30522, 1), ("position", 300, 0.2), ("token_type", 2, 0.2)):
            arrays[f"embeddings.{name}_embeddings.weight"] = random.normal(0, spread, (rows, WIDTH))
        for name, shape in {
            **{f"attention.self.{role}": (WIDTH, WIDTH) for role in ("query", "key", "value")},
            "attention.output.dense": (WIDTH, WIDTH),
            "intermediate.dense": (2 * WIDTH, WIDTH),
            "output.dense": (WIDTH, 2 * WIDTH),
        }.items():
            arrays[f"encoder.layer.0.{name}.weight"] = random.normal(0, 0.15, shape)
            arrays[f"encoder.layer.0.{name}.bias"] = random.normal(0, 0.1, shape[0])
        for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
            arrays[f"{name}.LayerNorm.weight"] = random.normal(1, 0.2, WIDTH)
            arrays[f"{name}.LayerNorm.bias"] = random.normal(0, 0.1, WIDTH)
        (folder := tmp_path / "bert").mkdir(exist_ok=True)
        save_file(change({k: v.astype(np.float32) for k, v in arrays.items()}), folder / "model.safetensors")
        usual = {"model_type": "bert", "hidden_act": "gelu", "num_hidden_layers": 1, "num_attention_heads": 4}
        (folder / "config.json").write_text(json.dumps(usual | config))
        (folder / "tokenizer.json").write_bytes(plain.files.tokenizer)
        return str(folder)

    return write
