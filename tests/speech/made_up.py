"""Frames written out by hand, and a recognizer that reads a letter off the level of each 20 ms of sound."""

import json
from io import BytesIO

import numpy as np
import soundfile
from onnx import TensorProto, helper, numpy_helper, save

LETTERS = ["<pad>", "<s>", "<unk>", "|", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ'"]
_STEP = 0.02


def frames_of(*steps, labels=LETTERS):
    """Each step is a text that is heard clearly, or a dict of the chances of some labels at one frame."""
    rows = []
    for step in steps:
        for chances in [{label: 1} for label in step.replace(" ", "|")] if isinstance(step, str) else [step]:
            rows += [[chances.get(label, chances.get(label.lower(), 1e-9)) for label in labels]]
            rows += [[1 if label == "<pad>" else 1e-9 for label in labels]]
    return np.log(rows).reshape(-1, len(labels))


def sound_of(text, rate=16_000):
    return np.repeat(frames_of(text).argmax(axis=1) * _STEP, rate // 50).astype(np.float32)


def file_of(samples, rate=16_000, kind="WAV", **options):
    soundfile.write(file := BytesIO(), samples, rate, format=kind, **options)
    return file.getvalue()


def write_recognizer(folder):
    nodes = [
        helper.make_node("Unsqueeze", ["input_values", "second"], ["sound"]),
        helper.make_node("AveragePool", ["sound"], ["levels"], kernel_shape=[320], strides=[320]),
        helper.make_node("Transpose", ["levels"], ["column"], perm=[0, 2, 1]),
        helper.make_node("Sub", ["column", "own"], ["off"]),
        helper.make_node("Abs", ["off"], ["far"]),
        helper.make_node("Mul", ["far", "sharpness"], ["logits"]),
    ]
    constants = {
        "second": np.array([1]),
        "own": np.arange(len(LETTERS), dtype=np.float32) * _STEP,
        "sharpness": np.array(-25 / _STEP, np.float32),
    }
    graph = helper.make_graph(
        nodes,
        "levels",
        [helper.make_tensor_value_info("input_values", TensorProto.FLOAT, [1, None])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [1, None, len(LETTERS)])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    (folder / "onnx").mkdir(parents=True)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    save(model, folder / "onnx/model.onnx")
    (folder / "vocab.json").write_text(json.dumps({label: at for at, label in enumerate(LETTERS)}))
    (folder / "preprocessor_config.json").write_text('{"do_normalize": false, "sampling_rate": 16000}')
    return folder
