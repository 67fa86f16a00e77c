"""What commands print for a program to read."""

import sys
from collections.abc import Iterable


def print_json(records: Iterable[object]) -> None:
    """Write a line of UTF-8 for each record, at once, as a reader may be waiting for it."""
    from msgspec import json

    sys.stdout.buffer.write(json.Encoder().encode_lines(records))
    sys.stdout.buffer.flush()
