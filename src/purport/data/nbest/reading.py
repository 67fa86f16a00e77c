"""Tells which recognizer wrote a file or folder, and joins its lists to their references."""

from pathlib import Path

from msgspec.structs import replace

from ...errors import DataError
from ..files import read_lines
from .espnet import read_espnet
from .kaldi import read_kaldi
from .objects import read_objects
from .utterances import Utterance, keyed_lines


def read_nbest(
    path: str | Path,
    *,
    references: str | Path | None = None,
    symbols: str | Path | None = None,
    acoustic_scale: float = 0.1,
) -> list[Utterance]:
    """Read a file or folder. `references` has "ID words" lines; the other options are for Kaldi."""
    path, symbols = Path(path), Path(symbols) if symbols else None
    if not acoustic_scale >= 0:
        raise DataError(f"The acoustic scale is {acoustic_scale}. Give the one used in decoding, often 0.1.")
    if path.is_dir():
        utterances = read_espnet(path) or read_kaldi(path, symbols, acoustic_scale)
    elif next(filter(str.strip, read_lines(path)), "{").lstrip()[0] in "{[`":  # or a Markdown fence
        utterances = read_objects(path)
    else:
        utterances = read_kaldi(path, symbols, acoustic_scale)
    if not utterances:
        raise DataError(f"{path}:1: there are no n-best lists here. Check the recognizer's output.")
    if references is None:
        return utterances
    truth = {key: text for _, key, text in keyed_lines(Path(references))}
    if missing := [utterance.id for utterance in utterances if str(utterance.id) not in truth]:
        raise DataError(f"{references}: there is no line for {missing[0]!r}. Each line is an id, then words.")
    return [replace(utterance, reference=truth[str(utterance.id)]) for utterance in utterances]
