"""Reads a corpus: text files with a blank line between documents, or folders with a file per document."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import DataError
from .files import read_lines

_BLOCK = 1 << 21  # characters


def read_corpus(paths: Iterable[Path]) -> Iterator[str]:
    """Yield the text in blocks of whole lines, in which a blank line follows every document."""
    lines: list[str] = []
    size = 0
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
        empty = True
        for file in files:
            for line in read_lines(file):
                if line and not line.isspace():
                    empty = False
                elif len(files) > 1:
                    line = "</s>"  # within a document, a blank line ends only a paragraph
                lines.append(line)
                size += len(line) + 1
                if size > _BLOCK:
                    yield "\n".join(lines) + "\n"
                    lines, size = [], 0
            lines.append("")
        if empty:
            place = path if path.is_dir() else f"{path}:1"
            raise DataError(f"{place}: the corpus is empty. Give text with a sentence per line.")
    yield "\n".join(lines) + "\n"


def _files_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
