"""Turns a user's file, gzipped or not, into text."""

import gzip
import zlib
from pathlib import Path

from ..errors import DataError


def read_text(path: Path) -> str:
    """Return the file's text, with every line ending as a newline."""
    from charset_normalizer import from_bytes

    try:
        data = path.read_bytes()
        if path.suffix.lower() == ".gz":
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path}: {getattr(error, 'strerror', None) or error}. Check the file.") from error
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None:
        raise DataError(f"{path}: this is not text. Save it as UTF-8.")
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")
