"""Turns a user's file, compressed or not, into text."""

import bz2
import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any
from unicodedata import is_normalized, normalize

import numpy as np

from ..errors import DataError
from .encodings import UNICODE, encoding_of

MAX_LINE = 1 << 24  # characters in a streamed line
MAX_TEXT = 1 << 30  # characters in a file that is read whole
MAX_INFLATION = 100  # how many times its own size such a file may unpack to, past MAX_LINE characters
_BLOCK = 1 << 20
_RUN = 1 << 17  # characters
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, **{b"BZh%d1AY" % n: bz2.open for n in range(10)}}
_DAMAGE = re.compile(r"[\udc80-\udcff]")  # what "surrogateescape" makes of a stray byte
_FENCE = re.compile(r"\s*```[\w-]* *\n")


def suffix_of(path: Path) -> str:
    """Return the lower-cased extension that names the format: ".csv" for "Songs.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix


def read_text(path: Path) -> str:
    """Return the file's text, with every line ending as a newline."""
    parts, length = [], 0
    with opened(path) as (stored, file):
        size = path.stat().st_size  # a pipe has none
        for _, part in _decode(file, path, "strict"):
            parts.append(part)
            length += len(part)
            if max(size, length) > MAX_TEXT:
                raise DataError(f"{path}: this is over the limit of {MAX_TEXT >> 30} GB. Split it.")
            if size and length > most_unpacked(stored.tell()):
                raise too_packed(path, "Unpack it.")
    return _unfenced("".join(parts))


def most_unpacked(size: int) -> int:
    """Return how much a file of this size may unpack to."""
    return MAX_LINE + MAX_INFLATION * size


def too_packed(path: Path, advice: str) -> DataError:
    return DataError(f"{path}: this unpacks to over the limit of {MAX_INFLATION} times its size. {advice}")


def tidy(text: str) -> str:
    """Remove differences that nobody can see. This moves offsets, so it is not for text that has spans."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\0", " ")


def read_tidy_lines(path: Path) -> list[str]:
    """Return all the lines, as `tidy` leaves them."""
    return [*chain.from_iterable(read_tidy_runs(path))]


def read_tidy_runs(path: Path) -> Iterator[list[str]]:
    """Yield the same lines, some thousands at a time."""
    text, start = read_text(path), 0
    while start <= len(text):
        end = found if (found := text.find("\n", start + _RUN)) >= 0 else len(text)
        run, start = text[start:end].replace("\xa0", " ").replace("\0", " "), end + 1
        lines = run.split("\n")
        # Line by line, those that are already composed cost little.
        yield lines if is_normalized("NFC", run) else [normalize("NFC", line) for line in lines]


def read_blocks(path: Path, errors: str = "strict") -> Iterator[tuple[int, str]]:
    """Yield a file of any size as runs of lines that end in newlines, each with its first line's number."""
    unfinished = ""
    with opened(path) as (_, file):
        for line, part in _decode(file, path, errors):
            text = unfinished + (part or (unfinished and "\n"))
            if len(text) > MAX_LINE and text.find("\n", 0, MAX_LINE + 1) < 0:
                raise DataError(
                    f"{path}:{line}: this line is longer than the limit of {MAX_LINE:,} characters. "
                    "Break it into lines."
                )
            end = text.rfind("\n") + 1
            unfinished = text[end:]
            if end:
                yield line, text[:end]


def read_lines(path: Path, reject: Callable[[int], None] | None = None) -> Iterator[str]:
    """Yield the lines of a file of any size, without their endings.

    With `reject`, a line that has a damaged character is no error: it is reported by number, and left empty.
    """
    for first, text in read_blocks(path, "surrogateescape" if reject else "strict"):
        *lines, _ = text.split("\n")
        if reject and not text.isascii() and _DAMAGE.search(text):
            for at in [at for at, line in enumerate(lines) if _DAMAGE.search(line)]:
                reject(first + at)
                lines[at] = ""
        yield from lines


@contextmanager
def opened(path: Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Yield the file as it is stored, and unpacked. Its first bytes tell how, as names are often wrong."""
    try:
        with path.open("rb") as stored:
            unpackers = [unpack for mark, unpack in _UNPACKERS.items() if stored.peek().startswith(mark)]
            yield stored, unpackers[0](stored) if unpackers else stored
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path}: {getattr(error, 'strerror', None) or error}. Check the file.") from error


def _decode(file: IO[bytes], path: Path, errors: str) -> Iterator[tuple[int, str]]:
    """Yield the text block by block, and "" at its end, each with the line on which it starts."""
    newlines, line = io.IncrementalNewlineDecoder(None, translate=True), 1
    encoding, decoder = "", None
    for block in _blocks(file):
        # Unicode settles it. What passed for a code page may have been a stray byte in ASCII.
        if encoding not in UNICODE and (not block.isascii() or 0 in block[:4]):
            if not (encoding := encoding_of(block, path) or ""):
                raise DataError(f"{path}:{line}: this is not text. Save it as UTF-8.")
            decoder = codecs.getincrementaldecoder(encoding)(errors)
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode()
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            raise DataError(
                f"{path}:{line}: this is damaged, or is not in {encoding} as the rest is. Save it as UTF-8."
            ) from error
        if text := newlines.decode(text, final=not block):
            yield line, text
            ends_differ = newlines.newlines not in (None, "\n") or encoding.startswith("utf-16")
            line += text.count("\n") if ends_differ else _count_lines(block)
    yield line, ""


def _count_lines(data: bytes) -> int:
    """Count newlines, ten times as fast as `bytes.count` does."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    while block := file.read(_BLOCK):
        yield block + file.readline(_BLOCK)  # whole lines tell the encoding best
    yield b""


def _unfenced(text: str) -> str:
    """Blank the Markdown fence around text that was copied from a page or a chat."""
    if (fence := _FENCE.match(text)) and (body := text.rstrip()).endswith("\n```"):
        return "\n" * fence[0].count("\n") + body[fence.end() : -3]
    return text
