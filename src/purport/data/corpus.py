"""Reads a corpus: text files with a blank line between documents, or folders with a file per document."""

import logging
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import DataError
from ..numeric.arrays import Ints, Longs
from ..numeric.kernels import kernel
from .files import read_lines
from .tokens import BLANK_LINE, LINE_END, split

log = logging.getLogger(__name__)

MAX_TOKENS = 1_000_000_000
_BLOCK = 1 << 22  # characters
_TYPED_SPACES = "\xa0\u2009\u202f\u3000"  # as word processors put between words and sentences
_LINES = 32  # joined at once: few enough to fit in memory at the longest that a line may be


class Corpus(NamedTuple):
    """A corpus as it is written. A blank line comes first, and follows every document."""

    origin: str
    distinct: list[str]  # the tokens, from LINE_END and BLANK_LINE on
    counts: Longs
    tokens: Ints  # the text, as indexes into `distinct`


def read_corpus(paths: Sequence[Path]) -> Corpus:
    return corpus_of(_lines(paths), ", ".join(map(str, paths)))


def corpus_of(lines: Iterator[str], origin: str) -> Corpus:
    index = {LINE_END: 0, BLANK_LINE: 1}
    stream = array("i", [index[BLANK_LINE]])  # one buffer, unlike many, goes back to the system when freed
    counts = np.zeros(0, np.int64)
    for block, text in enumerate(_in_blocks(lines), 1):
        for space in _TYPED_SPACES:
            text = text.replace(space, " ")
        tokens, distinct = split(text)
        numbers = np.array([index.setdefault(token, len(index)) for token in distinct], np.int32)
        if len(counts) < len(index):
            counts = np.pad(counts, (0, len(index)))
        stream.frombytes(_renumber(tokens, numbers, counts).tobytes())
        if len(stream) > MAX_TOKENS:
            raise DataError(f"{origin}: this is past the limit of {MAX_TOKENS:,} words. Use a sample.")
        if block % 50 == 0:
            log.info(f"Read {len(stream):,} words.")
    return Corpus(origin, list(index), counts[: len(index)], np.frombuffer(stream, np.int32))


def _in_blocks(lines: Iterator[str]) -> Iterator[str]:
    """Join lines into blocks of text for a kernel. Each ends in a newline."""
    parts, size = [], 0
    while some := [*islice(lines, _LINES)]:
        parts.append("\n".join(some))
        size += len(parts[-1]) + 1
        if size > _BLOCK:
            yield "\n".join([*parts, ""])
            parts, size = [], 0
    if parts:
        yield "\n".join([*parts, ""])


def _lines(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
        blank = "</s>" if len(files) > 1 else ""  # within a document, a blank line ends only a paragraph
        empty = True
        for file in files:
            for line in map(str.strip, read_lines(file)):
                empty = empty and not line
                yield line or blank
            yield ""
        if empty:
            place = path if path.is_dir() else f"{path}:1"
            raise DataError(f"{place}: the corpus is empty. Give text with a sentence per line.")


def _files_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


@kernel
def _renumber(tokens: Ints, numbers: Ints, counts: Longs) -> Ints:
    """Return each token's entry in `numbers`, and add one to that number's count."""
    renumbered = np.empty(len(tokens), np.int32)
    for place, token in enumerate(tokens):
        renumbered[place] = numbers[token]
        counts[numbers[token]] += 1
    return renumbered
