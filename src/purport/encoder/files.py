"""Finds an encoder's two files, in a folder or on the Hugging Face hub."""

import logging
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes
from ..errors import DataError, require

# The int8 network first: it is three times as fast, and about as good.
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"


class EncoderFiles(NamedTuple):
    """A model keeps both, so that it works offline and always with the vectors it learned from."""

    network: Bytes
    tokenizer: Bytes


def find_encoder(name_or_folder: str) -> EncoderFiles:
    folder = Path(name_or_folder).expanduser()
    if folder.is_dir():
        network, tokenizer = (
            next((folder / n for n in _NETWORKS if (folder / n).is_file()), None),
            folder / _TOKENIZER,
        )
    # A mistyped path must not become a download.
    elif re.fullmatch(r"\w[\w.-]*/[\w.-]+", name_or_folder) and not folder.parent.exists():
        network, tokenizer = _download(name_or_folder)
    else:
        raise DataError(
            f"{name_or_folder} is neither a folder nor a hub name such as Xenova/all-MiniLM-L6-v2."
        )
    if network is None or not tokenizer.is_file():
        raise DataError(f"{name_or_folder} needs {_TOKENIZER} and one of {', '.join(_NETWORKS)}.")
    return EncoderFiles(*(np.frombuffer(path.read_bytes(), np.uint8) for path in (network, tokenizer)))


def _download(name: str) -> tuple[Path | None, Path]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    hub = require("huggingface_hub", "encoder")
    logging.getLogger(__name__).info("Getting the encoder %s from the Hugging Face hub.", name)
    try:
        tokenizer = Path(hub.hf_hub_download(name, _TOKENIZER))
        for network in _NETWORKS:
            with suppress(hub.errors.EntryNotFoundError):
                return Path(hub.hf_hub_download(name, network)), tokenizer
    except (OSError, ValueError, hub.errors.EntryNotFoundError) as error:
        raise DataError(
            f"Cannot get the encoder {name}: {error}. Check its name, or give a folder."
        ) from error
    return None, tokenizer
