"""Reads a recognizer's alphabet as it is published, and checks the frames that come with it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import RequestError
from ..numeric.arrays import Bools, Floats, frozen

Labels = Sequence[str] | Mapping[str, int]

MAX_FRAMES = 15_000  # five minutes, at fifty a second
NEVER = -1e4  # stands for the log of zero

_BLANKS = ("<blk>", "<blank>", "<pad>", "[pad]", "<eps>", "", "-", "_")  # the first that an alphabet has
_GAPS = ("|", " ", "<space>")
_SPECIAL = re.compile(r"<.+>|\[.+\]")
_UNSPACED = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_UNSAID = re.compile(r"[\0-&(-/:-@\[-`{-\x7f¡«»¿।؟\u2000-\u200b\u2010-\u206f\u3000-\u3003\uff01-\uff0f？]")


class Alphabet(NamedTuple):
    blank: int
    texts: tuple[str, ...]  # what each label writes: nothing for the blank, the gap and punctuation
    opens: Bools  # whether it ends the word before it


def plain_spelling(text: str) -> str:
    """Return the letters by which a word and a recognizer's labels are compared."""
    return _UNSAID.sub("", unicodedata.normalize("NFC", text.lower()).replace("’", "'"))


def read_alphabet(labels: Labels, width: int, *, by_character: bool = False) -> Alphabet:
    """`width` is that of the frames. With `by_character`, a Chinese or Japanese character is a word."""
    try:
        listed = sorted(labels, key=labels.__getitem__) if isinstance(labels, Mapping) else labels
        return _alphabet(tuple(listed), width, by_character)
    except (TypeError, AttributeError) as error:
        raise RequestError("Give the labels as a list of strings, in the frames' order.", "labels") from error


@lru_cache(16)
def _alphabet(labels: tuple[str, ...], width: int, by_character: bool) -> Alphabet:
    lowered = [label.lower() for label in labels]
    pieces = any(label.startswith("▁") for label in labels)
    if len(labels) == width - 1 and (pieces or not {*_BLANKS[:6]} & {*lowered}):
        lowered.append(_BLANKS[0])  # NeMo leaves the blank out, and puts it last
    if len(lowered) != width:
        raise RequestError(
            f"There are {len(labels)} labels, but {width} columns. Give frames by labels.", "labels"
        )
    blank = next((lowered.index(name) for name in _BLANKS if name in lowered), None)
    if blank is None:
        raise RequestError('The labels have no blank. Call it "<pad>" or "<blk>".', "labels")
    texts = ["" if _SPECIAL.fullmatch(label) else plain_spelling(label.lstrip("▁")) for label in lowered]
    opens = [
        label in _GAPS or label.startswith(("▁", " ")) or bool(by_character and _UNSPACED.match(label))
        for label in lowered
    ]
    return Alphabet(blank, tuple(texts), frozen(np.array(opens)))


def read_frames(logprobs: Any) -> Floats:
    """Return frames by labels as log probabilities. Logits will do, and so will a batch of one."""
    try:
        frames = np.asarray(logprobs, np.float32)
    except (TypeError, ValueError, RuntimeError) as error:
        raise RequestError(f"The frames must be an array of numbers: {error}", "logprobs") from error
    if frames.ndim == 3 and len(frames) == 1:
        frames = frames[0]
    if frames.ndim != 2 or frames.shape[1] < 2:
        raise RequestError(f"The frames have shape {frames.shape}, not (frames, labels).", "logprobs")
    if len(frames) > MAX_FRAMES:
        raise RequestError(f"There may be at most {MAX_FRAMES:,} frames. Cut at the pauses.", "logprobs")
    best = frames.max(axis=1, keepdims=True)
    if not np.isfinite(best).all():
        raise RequestError(f"Frame {np.isfinite(best).argmin()} is not finite.", "logprobs")
    if len(frames) and frames.min() >= 0 and np.allclose(frames.sum(axis=1), 1, atol=0.01):
        raise RequestError("The frames are probabilities. Give their natural logs.", "logprobs")
    logs: Floats = np.maximum(frames - best, NEVER, order="C")
    logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
    return logs


def written(alphabet: Alphabet, labels: Iterable[int]) -> str:
    """Return the text of some labels, from which blanks and repeats are already gone."""
    spaced = (" " * bool(alphabet.opens[label]) + alphabet.texts[label] for label in labels)
    return joined("".join(spaced).split())


def greedy_text(alphabet: Alphabet, frames: Floats) -> str:
    """Return what the likeliest label of each frame spells."""
    best = frames.argmax(axis=1)
    return written(alphabet, best[np.diff(best, prepend=-1) != 0].tolist())


def joined(words: Iterable[str]) -> str:
    """Put spaces between words, except between Chinese or Japanese ones."""
    text = " ".join(words)
    return text if text.isascii() else re.sub(f"(?<={_UNSPACED.pattern}) (?={_UNSPACED.pattern})", "", text)
