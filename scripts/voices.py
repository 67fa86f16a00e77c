"""Synthetic speech, by two of Piper's public-domain voices."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np

VOICES = ("ljspeech", "john")
RATE = 16_000


@cache
def _voice(name):
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperConfig, PiperVoice

    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", stem + ending) for ending in ("", ".json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    return PiperVoice(session=session, config=PiperConfig.from_dict(json.loads(Path(config).read_bytes())))


def speak(text, voice):
    """Return the samples at RATE."""
    import soxr

    speaker = _voice(voice)
    samples = np.concatenate([part.audio_float_array for part in speaker.synthesize(text)])
    return soxr.resample(samples, speaker.config.sample_rate, RATE)
