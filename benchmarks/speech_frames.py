"""Speaks texts with Piper, and keeps the frames that wav2vec2 makes of them. The splits differ in voice."""

import json
from functools import cached_property
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from xxhash import xxh3_64_hexdigest

import purport
from purport.ctc.alphabet import greedy_text, read_alphabet
from purport.storage import replacing
from scripts.export_recognizer import export
from scripts.voices import RATE, speak

WORK = user_cache_path("purport-benchmarks") / "speech"
VOICES = {"dev": "john", "test": "ljspeech"}
FRAME_SECONDS = 0.02


class Studio:
    def __init__(self, work: Path) -> None:
        self.work, self._folder = work, work / "wav2vec2"
        (work / "frames").mkdir(parents=True, exist_ok=True)
        if not (self._folder / "model_quantized.onnx").exists():
            export("facebook/wav2vec2-base-960h", self._folder)
        numbers = json.loads((self._folder / "vocab.json").read_text())
        self.labels = sorted(numbers, key=numbers.get)

    @cached_property
    def recognizer(self):
        return purport.Recognizer(self._folder)

    def frames(self, split, text):
        path = self.work / f"frames/{VOICES[split]}-{xxh3_64_hexdigest(text.encode())}.npy"
        if not path.exists():
            frames = self.recognizer.frames((np.pad(speak(text + ".", VOICES[split]), 2400), RATE))
            with replacing(path) as file:
                np.save(file, frames.astype(np.float16))
        return np.load(path).astype(np.float32)

    def greedy(self, frames):
        return greedy_text(read_alphabet(self.labels, len(self.labels)), frames)
