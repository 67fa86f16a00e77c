"""Keeps refused and doubtful requests in a model's folder, for a limited time and up to a limited number."""

import sqlite3
import time
from collections.abc import Container, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct

from ..engine.engine import Engine
from ..engine.results import Result, Slot
from ..errors import ModelError
from .wordings import wordings

QUEUE = "review.sqlite"
MAX_SIZE = 20_000
_SURE = 0.7
_DAY = 86_400
_TABLE = """CREATE TABLE IF NOT EXISTS heard (
    text TEXT, context TEXT, times INTEGER, expires REAL, dismissed INTEGER, PRIMARY KEY (text, context))"""
_ADD = """INSERT INTO heard VALUES (?, ?, ?, ?, 0)
    ON CONFLICT DO UPDATE SET times = times + excluded.times, expires = excluded.expires"""
_TRIM = """DELETE FROM heard WHERE rowid IN (
    SELECT rowid FROM heard ORDER BY expires DESC, rowid DESC LIMIT -1 OFFSET ?)"""


class Heard(Struct, frozen=True):
    text: str
    context: str = ""
    times: int = 1


def is_doubtful(result: Result) -> bool:
    return result.refusal is not None or min(each.confidence for each in result.commands) < _SURE


def catalog_slots(engine: Engine) -> dict[str, str]:
    """Return the key of each slot that takes its values from a catalog, by its name in results."""
    patterned = {slot.key for slot in engine.model.slots if slot.type or slot.patterns}
    return {slot.name: key for key, slot in engine.slots.items() if slot.entries and key not in patterned}


def unlisted(result: Result, listed: Container[str]) -> list[Slot]:
    """Return the slots that are among the `listed` ones, and whose words are not in the catalog."""
    return [slot for slot in result.all_slots if slot.text and not slot.match and slot.slot in listed]


class Queue:
    """Processes may share one. Every use first erases what is past its time."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / QUEUE

    def add(self, requests: Iterable[Heard], *, size: int, days: float) -> None:
        """Past `size`, those that were last heard longest ago go."""
        expires = time.time() + days * _DAY
        with self._opened() as database:
            database.executemany(_ADD, ((each.text, each.context, each.times, expires) for each in requests))
            database.execute(_TRIM, [size])

    def waiting(self) -> list[Heard]:
        if not self.path.exists():
            return []
        with self._opened() as database:
            rows = database.execute(
                "SELECT text, context, times FROM heard WHERE NOT dismissed ORDER BY rowid"
            )
            return [Heard(*row) for row in rows]

    def dismiss(self, requests: Iterable[Heard]) -> None:
        """They stay hidden for as long as they keep being heard."""
        unwanted, waiting = set(wordings([*requests])), self.waiting()
        rows = [
            (each.text, each.context)
            for each, said in zip(waiting, wordings(waiting), strict=True)
            if said in unwanted
        ]
        with self._opened() as database:
            database.executemany("UPDATE heard SET dismissed = 1 WHERE text = ? AND context = ?", rows)

    def clear(self) -> None:
        self.path.unlink(missing_ok=True)

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                self.path.touch(0o600)
            with closing(sqlite3.connect(self.path, timeout=30)) as database, database:
                database.execute("PRAGMA secure_delete = ON")
                database.execute(_TABLE)
                database.execute("DELETE FROM heard WHERE expires < ?", [time.time()])
                yield database
        except (sqlite3.Error, OSError) as error:
            raise ModelError(f"Cannot keep the review queue in {self.path}: {error}.") from error
