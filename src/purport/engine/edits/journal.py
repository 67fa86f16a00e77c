"""Catalog edits as they are kept in a model folder: a JSON line each, appended and never rewritten."""

import os
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import MsgspecError, Struct, json

from ...data.records import Entry
from ...errors import ModelError
from ...storage import locked
from ...storage.atomic import sync_folder

JOURNAL = "edits.jsonl"
Action = Literal["add", "remove", "replace"]
_TAIL = 4096


class Edit(Struct, frozen=True):
    id: str
    action: Action
    slot: str
    entries: list[Entry]
    # Lines from Purport 0.1 lack this. A run of them counts as one edit, which overwrites: see `Roster`.
    joins: bool = False


class Bookmark(NamedTuple):
    """How far a journal was read, and the bytes before there, which tell whether it was rewritten since."""

    offset: int = 0
    tail: bytes = b""

    def past(self, data: bytes) -> "Bookmark":
        return Bookmark(self.offset + len(data), (self.tail + data[-_TAIL:])[-_TAIL:])

    def fits(self, folder: Path) -> bool:
        return _read(folder, self.offset - len(self.tail), len(self.tail)) == self.tail


START = Bookmark()


class Reading(NamedTuple):
    edits: list[Edit]
    end: Bookmark
    skipped: bool  # whether the edit to start after was met


def read_edits(folder: Path, *, since: Bookmark = START, after: str = "") -> Reading:
    """Return the edits from a bookmark on that follow the edit with id `after`, if that is among them."""
    data = _read(folder, since.offset)
    known = data.find(b'{"id":"%s","action"' % after.encode()) if after else -1
    # That edit is in the index already, and may be huge. If its line has no end, it is read like any other.
    past_known = data.find(b"\n", known) + 1 if known >= 0 else 0
    at, edits = past_known or max(known, 0), []
    for line in data[at:].splitlines(keepends=True):
        try:
            text = line.removeprefix(BOM_UTF8).strip()
            edits += [json.decode(text, type=Edit)] if text else []
        except (MsgspecError, UnicodeError, RecursionError) as error:
            if at + len(line) == len(data) and not line.endswith(b"\n"):
                break  # cut short by a kill, so never acknowledged
            number = _read(folder, 0, since.offset + at).count(b"\n") + 1
            raise ModelError(
                f"{folder / JOURNAL}:{number}: this edit is damaged ({error}). Mend or delete the line."
            ) from error
        at += len(line)
    return Reading(edits[known >= 0 and not past_known :], since.past(data[:at]), known >= 0)


def append_edits(folder: Path, edits: Sequence[Edit], end: Bookmark) -> Bookmark:
    """Write durably at the journal's end, as read under the folder's lock. Return the new end."""
    if not edits:
        return end
    unended = end.tail and not end.tail.endswith(b"\n")  # as an editor may leave it
    data = rest = (b"\n" if unended else b"") + json.Encoder().encode_lines(edits)
    with locked(folder), (folder / JOURNAL).open("ab", buffering=0) as file:
        file.truncate(end.offset)
        try:
            while rest:
                rest = rest[file.write(rest) :]
            os.fsync(file.fileno())
            sync_folder(folder)
        except OSError:
            file.truncate(end.offset)  # an edit that was refused must not apply later
            raise
    return end.past(data)


def _read(folder: Path, offset: int, size: int = -1) -> bytes:
    try:
        with (folder / JOURNAL).open("rb") as file:
            file.seek(offset)
            return file.read(size)
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise ModelError(f"Cannot read {folder / JOURNAL}: {error.strerror}.") from error
