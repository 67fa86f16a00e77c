"""Decodes JSON and JSON Lines into typed records, with errors that name the line."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import DataError
from .files import read_text

T = TypeVar("T")


def decode_lines(path: Path, shape: Any) -> tuple[list[Any], list[int]]:
    """Return a record for each line that is not blank, and its number. One JSON array of them will do too."""
    text = read_text(path)
    if re.match(r"\s*\[", text):
        items = decode_json(path, text, list[shape])
        return items, list(range(1, len(items) + 1))
    decode = msgspec.json.Decoder(shape, strict=False).decode
    rows, numbers = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if line and not line.isspace():
            try:
                rows.append(decode(line))
            except (msgspec.DecodeError, RecursionError) as error:
                raise DataError(
                    f"{path}:{number}: {error}. Each line is one JSON object: correct this one."
                ) from error
            numbers.append(number)
    return rows, numbers


def decode_json(path: Path, text: str, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"\(byte (\d+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(byte[1])) + 1 if byte else 1
        raise DataError(f"{path}:{line}: {error}. Correct the JSON there.") from error
