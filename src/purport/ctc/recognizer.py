"""Runs a CTC recognizer that takes a waveform, such as wav2vec2, HuBERT or MMS, with ONNX Runtime."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec
import numpy as np

from ..data.files import read_text
from ..data.json_lines import decode_json
from ..data.pretrained import is_for_hub, require_hub, require_runtime
from ..errors import DataError, RequestError
from ..numeric.arrays import Floats
from ..numeric.kernels import cores
from .alphabet import read_alphabet, read_frames
from .audio import Audio, read_audio

# Full precision first: published int8 networks often quantize the convolutions, which hurts them.
_NETWORKS = ("onnx/model.onnx", "model.onnx", "onnx/model_quantized.onnx", "model_quantized.onnx")
_LABELS, _SETTINGS = "vocab.json", "preprocessor_config.json"
_SHORTEST = 0.25  # seconds. Less is padded, as the convolutions need some length


class _Settings(msgspec.Struct):
    sampling_rate: int = 16_000
    do_normalize: bool = True


class Recognizer:
    """Opens a folder, or a name on the Hugging Face hub, which is downloaded once. Threads may share one."""

    def __init__(self, name_or_folder: str | os.PathLike[str]) -> None:
        runtime = require_runtime("speech")
        folder = Path(name_or_folder).expanduser()
        self.name = folder.resolve().name if folder.is_dir() else os.fspath(name_or_folder)
        folder = folder if folder.is_dir() else _from_hub(self.name)
        if not (network := _network_in(folder)):
            raise DataError(f"{name_or_folder} needs {_LABELS} and one of {', '.join(_NETWORKS)}.")
        settings, labels = folder / _SETTINGS, folder / _LABELS
        self._settings = decode_json(settings, read_text(settings) if settings.exists() else "{}", _Settings)
        numbers = decode_json(labels, read_text(labels), dict[str, int])
        options = runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = cores(), 4
        # Without VNNI, x86 sums int8 products in 16 bits, and the overflow leaves a network deaf.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._turn = Lock()  # one recording takes every core, and a long one much memory
        try:
            self._session = runtime.InferenceSession(network, options, ["CPUExecutionProvider"])
            width = self._run(np.zeros(self._settings.sampling_rate, np.float32)).shape[1]
        except Exception as error:  # the library has no narrower base for its errors
            raise DataError(
                f"{network} does not run: {error}. It must take a waveform, and give logits."
            ) from error
        named = {number: label for label, number in numbers.items()}
        # Tokens that were added in fine-tuning have columns, but are listed elsewhere.
        self.labels = [named.get(number, "<unk>") for number in range(max(width, len(named)))]
        try:
            read_alphabet(self.labels, width)
        except RequestError as error:
            raise DataError(f"{labels} does not fit the network. {error}") from error

    def frames(self, audio: Audio) -> Floats:
        """Return the log probability of each label at each frame of a file, its bytes, or (samples, rate)."""
        rate = self._settings.sampling_rate
        samples = read_audio(audio, rate)
        if not len(samples) or samples.min() == samples.max():
            return np.zeros((0, len(self.labels)), np.float32)
        samples = np.pad(samples, (0, max(int(_SHORTEST * rate) - len(samples), 0)))
        if self._settings.do_normalize:
            samples = (samples - samples.mean()) / np.sqrt(samples.var() + 1e-7)
        return self._run(samples)

    def _run(self, samples: Floats) -> Floats:
        first, *masks = (given.name for given in self._session.get_inputs())
        inputs = {first: samples[None]} | dict.fromkeys(masks, np.ones((1, len(samples)), np.int64))
        with self._turn:
            return read_frames(self._session.run(None, inputs)[0])


def _network_in(folder: Path) -> Path | None:
    found = (folder / name for name in _NETWORKS if (folder / name).is_file())
    return next(found, None) if (folder / _LABELS).is_file() else None


def _from_hub(name: str) -> Path:
    if not is_for_hub(name):
        raise DataError(f"{name} is neither a folder nor a hub name such as Xenova/wav2vec2-base-960h.")
    require_hub("speech")
    from huggingface_hub import snapshot_download

    wanted = [_LABELS, _SETTINGS, *(f"{network}*" for network in _NETWORKS[:2])]
    with suppress(OSError):
        folder = Path(snapshot_download(name, allow_patterns=wanted, local_files_only=True))
        if _network_in(folder):
            return folder
    logging.getLogger(__name__).info("Getting %s from the Hugging Face hub.", name)
    try:
        return Path(snapshot_download(name, allow_patterns=wanted))
    except Exception as error:  # the disk's, the hub's and its two downloaders' errors share no base
        raise DataError(f"Cannot get the recognizer {name}: {error}. Try again, or give a folder.") from error
