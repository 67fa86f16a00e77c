"""Reads a recording, and brings it to one channel at a recognizer's rate."""

from io import BytesIO
from os import SEEK_END, PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..errors import RequestError, require
from ..numeric.arrays import Floats

Audio = str | PathLike[str] | bytes | bytearray | tuple[Any, int]  # a file, its bytes, or (samples, rate)

MAX_SECONDS = 60
MAX_CHANNELS = 16
RATES = range(4_000, 192_001)
_LONGEST_PAGE, _UNKNOWN_SIZE = 2**16, 2**30  # bytes


def read_audio(audio: Audio, rate: int) -> Floats:
    """Return the samples at this rate, with full scale at one."""
    samples, own_rate = _as_samples(audio) if isinstance(audio, tuple) else _decoded(audio)
    if not np.isfinite(samples).all():
        raise RequestError("The audio has samples that are not finite.", "audio")
    mono = samples.mean(axis=1)
    if len(mono) and mono.std() < 0.6 * (levels := samples.std(axis=0)).max():
        mono = samples[:, (levels > 0.9 * levels.max()).argmax()]  # the others are dead, or cancel it
    resampled: Floats = require("soxr", "speech").resample(np.ascontiguousarray(mono), own_rate, rate)
    return resampled


def check_format(length: int, channels: int, rate: int, name: str = "The audio") -> None:
    if rate not in RATES or not 1 <= channels <= MAX_CHANNELS:
        raise RequestError(
            f"{name} has {channels:,} channel(s) at {rate:,} Hz. "
            f"Give 1 to {MAX_CHANNELS}, at {RATES[0]:,} to {RATES[-1]:,} Hz.",
            "audio",
        )
    if length > MAX_SECONDS * rate:
        raise RequestError(f"{name} is over {MAX_SECONDS} seconds long. Cut it into requests.", "audio")


def _as_samples(audio: tuple[Any, ...]) -> tuple[Floats, int]:
    try:
        samples, rate = np.asarray(audio[0]), int(audio[1])
        if samples.dtype.kind not in "fi" or samples.ndim not in (1, 2):
            raise TypeError(f"these are {samples.dtype} of shape {samples.shape}")
    except (TypeError, ValueError, IndexError, OverflowError) as error:
        raise RequestError(
            f"Give (samples, rate), with floats or signed integers: {error}.", "audio"
        ) from error
    columns = samples[:, None] if samples.ndim == 1 else samples
    if 0 < len(columns) < columns.shape[1]:  # given as channels by samples
        columns = columns.T
    check_format(len(columns), columns.shape[1], rate)
    scale = np.iinfo(samples.dtype).max if samples.dtype.kind == "i" and samples.itemsize < 8 else 1
    return (columns / scale).astype(np.float32), rate


def _decoded(audio: str | PathLike[str] | bytes | bytearray) -> tuple[Floats, int]:
    soundfile = require("soundfile", "speech")
    if not isinstance(audio, str | PathLike | bytes | bytearray):
        raise RequestError("Give the audio as a file's path, its bytes, or (samples, rate).", "audio")
    name = "The audio" if isinstance(audio, bytes | bytearray) else str(audio)
    try:
        source = BytesIO(audio) if isinstance(audio, bytes | bytearray) else Path(audio).open("rb")  # noqa: SIM115
        with source, soundfile.SoundFile(source) as file:
            check_format(0, file.channels, file.samplerate, name)
            # A header may not know the length, as when a recorder writes to a pipe.
            samples = file.read(
                min(file.frames, MAX_SECONDS * file.samplerate + 1), "float32", always_2d=True
            )
            check_format(len(samples), file.channels, file.samplerate, name)
            if _is_cut_short(source) or (file.format == "MP3" and len(samples) < 0.95 * file.frames):
                raise RequestError(f"{name} is cut short, and half a request may mean another.", "audio")
            return samples, file.samplerate
    except soundfile.LibsndfileError as error:
        raise RequestError(
            f"{name} cannot be read: {error.error_string} Give WAV, FLAC, Ogg or MP3.", "audio"
        ) from error
    except OSError as error:
        raise RequestError(f"{name} cannot be read: {error.strerror}.", "audio") from error


def _is_cut_short(source: BinaryIO) -> bool:
    """The library reads such files without a word."""
    size = source.seek(0, SEEK_END)
    source.seek(0)
    kind, length = source.read(4), source.read(4)
    if kind == b"OggS":  # its last page is marked
        source.seek(max(size - _LONGEST_PAGE, 0))
        page = source.read().rpartition(b"OggS\0")[2]
        return not (page and page[0] & 4)
    promised = int.from_bytes(length, "little" if kind == b"RIFF" else "big")
    return kind in (b"RIFF", b"FORM") and size < promised < _UNKNOWN_SIZE
