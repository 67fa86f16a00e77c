"""Convert a Hugging Face CTC model, such as wav2vec2 or HuBERT, to a folder that `--recognizer` takes.

pip install onnx onnxruntime torch transformers
python scripts/export_recognizer.py facebook/wav2vec2-base-960h wav2vec2
"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def export(name: str, folder: Path) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import torch
    from huggingface_hub import hf_hub_download
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForCTC

    folder.mkdir(parents=True, exist_ok=True)
    for file in ("vocab.json", "preprocessor_config.json"):
        shutil.copyfile(hf_hub_download(name, file), folder / file)
    with TemporaryDirectory() as scratch:
        whole = Path(scratch, "model.onnx")
        torch.onnx.export(
            AutoModelForCTC.from_pretrained(name, attn_implementation="eager").eval(),
            (torch.zeros(1, 16_000),),
            whole,
            input_names=["input_values"],
            output_names=["logits"],
            dynamic_axes={"input_values": {1: "samples"}, "logits": {1: "frames"}},
            dynamo=False,
        )
        # Convolutions get slower in int8.
        quantize_dynamic(whole, folder / "model_quantized.onnx", ["MatMul"], per_channel=True)


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
