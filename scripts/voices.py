"""Synthetic speech, by two of Piper's public-domain voices, and what Whisper makes of it."""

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


@cache
def _whisper(work):
    import ctranslate2
    from transformers import WhisperProcessor

    converted = work / "whisper-base"
    if not converted.exists():
        ctranslate2.converters.TransformersConverter("openai/whisper-base").convert(str(converted))
    whisper = ctranslate2.models.Whisper(str(converted), compute_type="int8", intra_threads=1)
    return whisper, WhisperProcessor.from_pretrained("openai/whisper-base")


def transcribe(samples, work):
    """Return five scored hypotheses. The folder `work` keeps the converted recognizer."""
    from ctranslate2 import StorageView

    whisper, processor = _whisper(work)
    features = processor(samples, sampling_rate=RATE, return_tensors="np").input_features
    (heard,) = whisper.generate(
        StorageView.from_array(np.ascontiguousarray(features)),
        [["<|startoftranscript|>", "<|en|>", "<|transcribe|>", "<|notimestamps|>"]],
        beam_size=5,
        num_hypotheses=5,
        return_scores=True,
        max_length=60,
    )
    return [
        # Whisper's scores are means per token.
        {"text": processor.decode(ids, skip_special_tokens=True).strip(), "score": round(score * len(ids), 3)}
        for ids, score in zip(heard.sequences_ids, heard.scores, strict=True)
    ]
