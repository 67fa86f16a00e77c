"""Writes an ARPA file."""

import gzip
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from ...numeric.arrays import Bytes, Floats, Ints, Longs, offsets_of
from ...numeric.kernels import kernel, leaf
from ...storage import replacing
from ..tokens import NEWLINE, SPACE, TAB
from .tables import Arpa, Section

_BATCH = 1 << 16  # lines
_MINUS, _POINT, _ZERO = b"-.0"


def write_arpa(path: Path, model: Arpa) -> None:
    """Write a model, gzipped if the name ends in `.gz`."""
    spellings = [word.encode() for word in model.words]
    letters = np.frombuffer(b"".join(spellings), np.uint8)
    lengths = np.array([*map(len, spellings)])
    starts = offsets_of(lengths)
    counts = "".join(f"ngram {order}={len(part.ids)}\n" for order, part in enumerate(model.sections, 1))
    with (
        replacing(path) as raw,
        gzip.GzipFile("", "wb", 1, raw, 0) if path.suffix.lower() == ".gz" else nullcontext(raw) as file,
    ):
        file.write(f"\\data\\\n{counts}".encode())
        for order, section in enumerate(model.sections, 1):
            file.write(f"\n\\{order}-grams:\n".encode())
            for start in range(0, len(section.ids), _BATCH):
                ids, logprobs, backoffs = Section._make(column[start : start + _BATCH] for column in section)
                text = np.empty(lengths[ids].sum() + len(ids) * (order + 32), np.uint8)
                last = order == len(model.sections)
                file.write(text[: _print_lines(ids, logprobs, backoffs, last, letters, starts, text)].data)
        file.write(b"\n\\end\\\n")


@kernel
def _print_lines(
    ids: Ints, logprobs: Floats, backoffs: Floats, last: bool, letters: Bytes, starts: Longs, text: Bytes
) -> int:
    end = 0
    for row in range(len(ids)):
        end = _print_number(min(logprobs[row], 0.0), text, end)
        for column in range(ids.shape[1]):
            text[end] = SPACE if column else TAB
            end += 1
            for letter in range(starts[ids[row, column]], starts[ids[row, column] + 1]):
                text[end] = letters[letter]
                end += 1
        if not last:
            text[end] = TAB
            end = _print_number(float(backoffs[row]), text, end + 1)
        text[end] = NEWLINE
        end += 1
    return end


@leaf
def _print_number(value: float, text: Bytes, end: int) -> int:
    """Write `value` with six decimals at `end`, and return the new end."""
    millionths = int(abs(value) * 1e6 + 0.5)
    if value < 0:
        text[end] = _MINUS
        end += 1
    width = 8 + (millionths >= 10**7) + (millionths >= 10**8) + (millionths >= 10**9)
    for place in range(width):
        if place == 6:
            text[end + width - 1 - place] = _POINT
        else:
            text[end + width - 1 - place] = _ZERO + millionths % 10
            millionths //= 10
    return end + width
