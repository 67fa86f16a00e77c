"""Reads and writes ARPA back-off language models. Values are base-10 logs, as in the file."""

import gzip
import re
from array import array
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Floats, Ints, Longs, offsets_of
from ..errors import DataError
from ..kernels import kernel, leaf
from ..storage import replacing
from .files import read_lines

MAX_ORDER = 10
NEVER = -99.0  # the format's stand-in for the log of zero
_COUNT = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,12})")
_BATCH = 1 << 16  # lines

Lines = Iterator[tuple[int, str]]


class Section(NamedTuple):
    """The n-grams of one order."""

    ids: Ints  # (n-grams, order) indexes into the words
    logprobs: Floats
    backoffs: Floats


class Arpa(NamedTuple):
    words: list[str]
    sections: list[Section]


def read_arpa(path: Path) -> Arpa:
    """Read a model. Anything before the line `\\data\\` is a comment."""
    lines = _filled_lines(path)
    counts = _read_counts(path, lines)
    index: dict[bytes, int] = {}
    sections = []
    for order, count in enumerate(counts, 1):
        sections.append(_read_section(path, lines, order, count, index))
        expected = "\\end\\" if order == len(counts) else f"\\{order + 1}-grams:"
        number, line = next(lines)
        if line.strip() != expected:
            cause = f"there are more {order}-grams than the {count:,} declared" if line else "it is cut short"
            raise DataError(f"{path}:{number}: expected {expected}, but {cause}. Write or copy it again.")
    for marker in ("<s>", "</s>"):
        if marker.encode() not in index:
            raise DataError(f"{path}: {marker} is not among the 1-grams. Build it with sentence markers.")
    return Arpa([word.decode() for word in index], sections)


def write_arpa(path: Path, model: Arpa) -> None:
    """Write a model, gzipped if the name ends in `.gz`."""
    spellings = [word.encode() for word in model.words]
    letters = np.frombuffer(b"".join(spellings), np.uint8)
    starts = offsets_of([len(spelling) for spelling in spellings])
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
                text = np.empty(np.diff(starts)[ids].sum() + len(ids) * (order + 32), np.uint8)
                last = order == len(model.sections)
                file.write(text[: _print_lines(ids, logprobs, backoffs, last, letters, starts, text)].data)
        file.write(b"\n\\end\\\n")


def _filled_lines(path: Path) -> Lines:
    """Yield the numbered lines that hold something, and then an empty one for the end of the file."""
    number = 1
    for number, line in enumerate(read_lines(path), 1):
        if line and not line.isspace():
            yield number, line
    yield number, ""


def _read_counts(path: Path, lines: Lines) -> list[int]:
    if not any(line.strip() == "\\data\\" for _, line in lines):
        raise DataError(f"{path}:1: this is not an ARPA model: it has no line \\data\\. Check the file.")
    counts: list[int] = []
    while True:
        number, line = next(lines)
        declared = _COUNT.fullmatch(line.strip())
        if counts and line.strip() == "\\1-grams:":
            return counts
        if not declared or int(declared[1]) != len(counts) + 1:
            raise DataError(
                f"{path}:{number}: expected 'ngram {len(counts) + 1}=COUNT' or \\1-grams:. "
                "The header is damaged or cut short: write or copy the file again."
            )
        if len(counts) == MAX_ORDER:
            raise DataError(f"{path}:{number}: the order is past the limit of {MAX_ORDER}. Use a lower one.")
        counts.append(int(declared[2]))


def _read_section(path: Path, lines: Lines, order: int, count: int, index: dict[bytes, int]) -> Section:
    ids, logprobs, backoffs, numbers = array("i"), array("f"), array("f"), array("q")
    id_of = index.__getitem__
    for number, line in islice(lines, count):
        fields = line.encode().split()  # as bytes, since a word may hold a no-break space
        try:
            if len(fields) == order + 1:
                backoffs.append(0.0)
            else:
                (backoff,) = fields[order + 1 :]
                backoffs.append(float(backoff))
            logprobs.append(float(fields[0]))
            if order == 1:
                index.setdefault(fields[1], len(index))
            ids.extend(map(id_of, fields[1 : order + 1]))
            numbers.append(number)
        except KeyError as error:
            word = error.args[0].decode()
            raise DataError(f"{path}:{number}: {word!r} is not among the 1-grams. Add it there.") from None
        except ValueError:
            if not line or line.lstrip().startswith("\\"):
                cause = f"the {order}-grams stop after {len(numbers):,} of {count:,}: the file is cut short"
            else:
                cause = f"expected a log probability, {order} word(s) and perhaps a back-off weight"
            raise DataError(f"{path}:{number}: {cause}. Write or copy it again.") from None
    rows = np.frombuffer(ids, np.int32).reshape(-1, order)
    section = Section(rows, np.maximum(np.asarray(logprobs), NEVER), np.maximum(np.asarray(backoffs), NEVER))
    # Some tools round a probability of one to a log just above zero.
    if len(wrong := np.flatnonzero(~((section.logprobs < 1e-3) & (section.backoffs < 1e3)))):
        raise DataError(
            f"{path}:{numbers[wrong[0]]}: a value is NaN or too large; a log probability is at most 0. "
            "Build the model again."
        )
    return section


@kernel
def _print_lines(
    ids: Ints, logprobs: Floats, backoffs: Floats, last: bool, letters: Bytes, starts: Longs, text: Bytes
) -> int:
    end = 0
    for row in range(len(ids)):
        end = _print_number(min(logprobs[row], 0.0), text, end)
        for column in range(ids.shape[1]):
            text[end] = 32 if column else 9
            end += 1
            for letter in range(starts[ids[row, column]], starts[ids[row, column] + 1]):
                text[end] = letters[letter]
                end += 1
        if not last:
            text[end] = 9
            end = _print_number(float(backoffs[row]), text, end + 1)
        text[end] = 10
        end += 1
    return end


@leaf
def _print_number(value: float, text: Bytes, end: int) -> int:
    """Write `value` with six decimals at `end`, and return the new end."""
    millionths = int(abs(value) * 1e6 + 0.5)
    if value < 0:
        text[end] = 45
        end += 1
    width = 8 + (millionths >= 10**7) + (millionths >= 10**8) + (millionths >= 10**9)
    for place in range(width):
        if place == 6:
            text[end + width - 1 - place] = 46
        else:
            text[end + width - 1 - place] = 48 + millionths % 10
            millionths //= 10
    return end + width
