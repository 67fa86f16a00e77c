"""Reads a corpus: text files with a blank line between documents, or folders with a file per document."""

import logging
from array import array
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import DataError
from ..numeric.arrays import Ints, Longs
from ..numeric.linear import count_uses
from .files import read_blocks
from .tokens import BLANK_LINE, Numbering

log = logging.getLogger(__name__)

MAX_TOKENS = 1_000_000_000
_REPORT_EVERY = 40_000_000  # tokens
_TYPED_SPACES = "\xa0\u2009\u202f\u3000"  # as word processors put between words and sentences
_ODD_SPACES = [space for space in map(chr, range(0x3001)) if space.isspace() and space not in " \t\n"]


class Corpus(NamedTuple):
    """A corpus as it is written. A blank line comes first, and follows every document."""

    origin: str
    distinct: list[str]  # the tokens, from LINE_END and BLANK_LINE on
    counts: Longs
    tokens: Ints  # the text, as indexes into `distinct`


def read_corpus(paths: Sequence[Path]) -> Corpus:
    return corpus_of(_blocks(paths), ", ".join(map(str, paths)))


def corpus_of(blocks: Iterable[str], origin: str) -> Corpus:
    """Number the tokens of blocks of text, each of which ends in a newline."""
    numbering = Numbering()
    # One buffer, unlike many, goes back to the system when freed.
    stream = array("i", [numbering.distinct.index(BLANK_LINE)])
    for text in blocks:
        before = len(stream)
        stream.frombytes(numbering.split(text).data.cast("B"))
        if len(stream) > MAX_TOKENS:
            raise DataError(f"{origin}: this is past the limit of {MAX_TOKENS:,} words. Use a sample.")
        if before // _REPORT_EVERY < len(stream) // _REPORT_EVERY:
            log.info(f"Read {len(stream):,} words.")
    tokens = np.frombuffer(stream, np.int32)
    return Corpus(origin, numbering.distinct, count_uses(tokens, len(numbering.distinct)), tokens)


def _blocks(paths: Iterable[Path]) -> Iterator[str]:
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
        blank = "</s>" if len(files) > 1 else ""  # within a document, a blank line ends only a paragraph
        empty = True
        for file in files:
            for _, block in read_blocks(file):
                empty = empty and block.isspace()
                yield _tidy(block, blank) if blank or any(map(block.__contains__, _ODD_SPACES)) else block
            yield "\n"
        if empty:
            place = path if path.is_dir() else f"{path}:1"
            raise DataError(f"{place}: the corpus is empty. Give text with a sentence per line.")


def _tidy(block: str, blank: str) -> str:
    """Strip the lines, write `blank` on the empty ones, and make spaces plain."""
    block = "".join([f"{line.strip() or blank}\n" for line in block.split("\n")[:-1]])
    for space in _TYPED_SPACES:
        block = block.replace(space, " ")
    return block


def _files_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
