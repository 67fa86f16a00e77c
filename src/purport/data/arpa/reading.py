"""Reads an ARPA file's header and sections, and says where and how a bad one is wrong."""

import logging
import re
from collections import Counter
from pathlib import Path

import numpy as np

from ...errors import DataError
from ..files import read_blocks, suffix_of
from ..tokens import NEWLINE, PADDING, Table, padded_bytes, spellings, table_of
from .lines import BACKSLASH, BAD_VALUE, MISSHAPEN, UNLISTED_WORD, parse_lines
from .tables import Arpa, Section

log = logging.getLogger(__name__)

MAX_ORDER = 10
_TRUSTED_COUNT = 1 << 24  # a larger count in the header is believed only as the lines come
_COUNT = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,12})")
_FILLED_LINE = re.compile(rb"[^ \t\n][^\n]*")
_COMPILED = (".bin", ".binary", ".blm", ".dmp", ".klm", ".mmap", ".trie")


def read_arpa(path: Path) -> Arpa:
    """Read a model. Anything before the line `\\data\\` is a comment."""
    if suffix_of(path) in _COMPILED:
        raise DataError(f"{path}: this is named as a compiled model. Give the ARPA text it was made from.")
    file = _Cursor(path)
    counts = _read_counts(file)
    unigrams, words = _read_section(file, 1, counts[0], table_of([]))
    if len(set(words)) < len(words):
        word = Counter(words).most_common(1)[0][0]
        raise DataError(f"{path}: the n-gram {word!r} is listed twice. Remove one of its lines.")
    unigrams.ids[:, 0] = np.arange(len(words))
    table, sections = table_of(words), [unigrams]
    for order, count in enumerate(counts[1:], 2):
        _read_heading(file, f"\\{order}-grams:")
        log.info(f"Reading {count:,} {order}-grams.")
        sections.append(_read_section(file, order, count, table)[0])
    _read_heading(file, "\\end\\")
    for marker in ("<s>", "</s>"):
        if marker not in words:
            raise DataError(f"{path}: {marker} is not among the 1-grams. Build it with sentence markers.")
    return Arpa(words, sections)


class _Cursor:
    """A place in a file that is held a block at a time."""

    def __init__(self, path: Path) -> None:
        self.path, self._blocks = path, read_blocks(path)
        self.text, self.at = padded_bytes(""), 0
        self._line = 1  # on which the block starts

    def next_line(self) -> re.Match[bytes] | None:
        """Go to the next line that holds something, and return it, or None at the end of the file."""
        while not (line := _FILLED_LINE.search(self.text, self.at, len(self.text) - PADDING)):
            if (block := next(self._blocks, None)) is None:
                self.at = max(len(self.text) - PADDING - 1, 0)
                return None
            self._line, self.text, self.at = block[0], padded_bytes(block[1]), 0
        self.at = line.start()
        return line

    def take_line(self) -> str:
        """Go to the end of the next line that holds something, and return it, or "" if there is none."""
        if not (line := self.next_line()):
            return ""
        self.at = line.end()
        return line[0].decode().rstrip(" \t")

    def error(self, message: str) -> DataError:
        return DataError(f"{self.path}:{self._line + self.text.count(NEWLINE, 0, self.at)}: {message}")


def _read_counts(file: _Cursor) -> list[int]:
    while (line := file.take_line()) != "\\data\\":
        if not line:
            raise DataError(
                f"{file.path}:1: this is not an ARPA model: it has no line \\data\\. Check the file."
            )
        if re.match(r"[iq]ARPA\b", line):  # it looks like ARPA, but its numbers mean something else
            raise file.error("this is IRSTLM's own format. Convert it with compile-lm --text=yes.")
    counts: list[int] = []
    while (line := file.take_line()) != "\\1-grams:" or not counts:
        declared = _COUNT.fullmatch(line)
        if not declared or int(declared[1]) != len(counts) + 1:
            raise file.error(
                f"expected 'ngram {len(counts) + 1}=COUNT' or \\1-grams:. "
                "The header is damaged or cut short: write or copy the file again."
            )
        if len(counts) == MAX_ORDER:
            raise file.error(f"the order is past the limit of {MAX_ORDER}. Use a lower one.")
        counts.append(int(declared[2]))
    return counts


def _read_heading(file: _Cursor, heading: str) -> None:
    if (line := file.take_line()) != heading:
        cause = "the section before it is longer than the header says" if line else "it is cut short"
        raise file.error(f"expected {heading}, but {cause}. Write or copy it again.")


def _read_section(file: _Cursor, order: int, count: int, table: Table) -> tuple[Section, list[str]]:
    """Return the next `count` n-grams and, if they are 1-grams, their words."""
    section = Section(np.empty((0, order), np.int32), np.empty(0, np.float32), np.empty(0, np.float32))
    words: list[str] = []
    done = 0
    while done < count:
        line = file.next_line()
        if not line or line[0][0] == BACKSLASH:
            cause = f"the {order}-grams stop after {done:,} of {count:,}: the file is cut short"
            raise file.error(f"{cause}. Write or copy it again.")
        if done == len(section.ids):
            section = _enlarged(section, min(count, max(4 * done, _TRUSTED_COUNT)))
        (ids, logprobs, backoffs), spelled = section, np.empty(len(file.text), np.uint8)
        rows, file.at, size, fault = parse_lines(
            file.text, file.at, *table, ids[done:], logprobs[done:], backoffs[done:], spelled
        )
        if fault == UNLISTED_WORD:
            word = re.split("[ \t]", file.take_line())[0]
            raise file.error(f"{word!r} is not among the 1-grams. Add it there.")
        if fault == BAD_VALUE:
            raise file.error(
                "a value is NaN, not a number or too large; a log probability is at most 0. "
                "Build the model again."
            )
        if fault == MISSHAPEN:
            raise file.error(
                f"expected a log probability, {order} word(s) and perhaps a back-off weight. "
                "Write or copy the file again."
            )
        words += spellings(spelled[:size])
        done += rows
    return section, words


def _enlarged(section: Section, rows: int) -> Section:
    larger = Section._make(np.empty((rows, *column.shape[1:]), column.dtype) for column in section)
    for new, old in zip(larger, section, strict=True):
        new[: len(old)] = old
    return larger
