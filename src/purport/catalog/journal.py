"""Catalog edits as they are kept in a model folder: a JSON line each, appended and never rewritten."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import MsgspecError, Struct, json

from ..data.records import Entry
from ..errors import ModelError
from ..storage import locked
from ..storage.atomic import sync_folder

JOURNAL = "edits.jsonl"
Action = Literal["add", "remove", "replace"]


class Edit(Struct, frozen=True):
    id: str
    action: Action
    slot: str
    entries: list[Entry]


def read_edits(folder: Path, *, offset: int = 0, after: str = "") -> tuple[list[Edit], int]:
    """Return the edits from a byte offset on that follow the edit with id `after`, and the next offset."""
    path = folder / JOURNAL
    if not path.exists():
        return [], 0
    with path.open("rb") as file:
        file.seek(offset)
        data = file.read()
    data = data[: data.rfind(b"\n") + 1]  # a line without its end was never acknowledged
    known = data.find(b'{"id":"%s","action"' % after.encode()) if after else -1
    at, edits = (data.index(b"\n", known) + 1 if known >= 0 else 0), []
    for line in data[at:].split(b"\n")[:-1]:
        try:
            edits += [json.decode(line, type=Edit)] if line.strip() else []
        except (MsgspecError, UnicodeError, RecursionError) as error:
            number = path.read_bytes().count(b"\n", 0, offset + at) + 1
            raise ModelError(
                f"{path}:{number}: this edit is damaged ({error}). Mend or delete the line."
            ) from error
        at += len(line) + 1
    return edits, offset + len(data)


def append_edits(folder: Path, edits: Sequence[Edit], offset: int) -> int:
    """Write durably at `offset`, the journal's end as read under the folder's lock. Return the new end."""
    if not edits:
        return offset
    data = json.Encoder().encode_lines(edits)
    with locked(folder), (folder / JOURNAL).open("ab", buffering=0) as file:
        file.truncate(offset)
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
            sync_folder(folder)
        except OSError:
            file.truncate(offset)  # an edit that was refused must not apply later
            raise
        return os.fstat(file.fileno()).st_size
