"""Turns a user's file, gzipped or not, into text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from ..errors import DataError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_LINE = 1 << 24  # characters in a streamed line
MAX_TEXT = 1 << 30  # bytes in a file that is read whole
MAX_INFLATION = 100  # how many times its own size such a file may unpack to, past MAX_LINE bytes
_HEAD = 1 << 22  # bytes from which a streamed file's encoding is told


def suffix_of(path: Path) -> str:
    """Return the lower-cased extension that names the format: ".csv" for "Songs.CSV.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path) -> str:
    """Return the file's text, with every line ending as a newline."""
    data = bytearray()
    with _opened(path) as file:
        size = path.stat().st_size
        packed: Any = file.fileobj if isinstance(file, gzip.GzipFile) and size else None  # a pipe has no size
        while block := file.read(_HEAD):
            data += block
            if max(size, len(data)) > MAX_TEXT:
                raise DataError(f"{path}: this is over the limit of {MAX_TEXT >> 30} GB. Split it.")
            if packed and len(data) > MAX_LINE + MAX_INFLATION * packed.tell():
                raise DataError(
                    f"{path}: this unpacks to over the limit of {MAX_INFLATION} times its size. Unpack it."
                )
    return str(_decode(bytes(data), path)).replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """Remove differences that nobody can see. This moves offsets, so it is not for text that has spans."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\0", " ")


def read_tidy_lines(path: Path) -> list[str]:
    """Return all the lines, as `tidy` leaves them. Line by line, the many in plain ASCII cost nothing."""
    lines = read_text(path).replace("\0", " ").split("\n")
    return [line if line.isascii() else tidy(line) for line in lines]


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a file of any size, without their endings."""
    with _opened(path) as file:
        head = file.read(_HEAD)
        end = len(head)
        while len(head) == _HEAD and end > 2 and head[end - 1] > 127:  # never cut a character in two
            end -= 2
        encoding = _decode(head[:end], path).encoding
        decoder = codecs.getincrementaldecoder("utf_8_sig" if encoding == "utf_8" else encoding)()
        decode = io.IncrementalNewlineDecoder(decoder, translate=True).decode
        count, unfinished = 0, ""
        try:
            for block in chain([head], iter(lambda: file.read(1 << 20), b""), [b""]):
                lines = (unfinished + decode(block, final=not block)).split("\n")
                if len(lines[0]) > MAX_LINE:
                    raise DataError(
                        f"{path}:{count + 1}: this line is longer than the limit of {MAX_LINE:,} characters. "
                        "Break it into lines."
                    )
                unfinished = lines.pop()
                count += len(lines)
                yield from lines
        except UnicodeError as error:
            raise DataError(
                f"{path}: past line {count}, the text is not {encoding} as before. Save it as UTF-8."
            ) from error
        if unfinished:
            yield unfinished


@contextmanager
def _opened(path: Path) -> Iterator[io.BufferedIOBase]:
    try:
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path}: {getattr(error, 'strerror', None) or error}. Check the file.") from error


def _decode(data: bytes, path: Path) -> "CharsetMatch":
    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise DataError(f"{path}: this is not text in a known encoding. Save it as UTF-8.")
    return decoded
