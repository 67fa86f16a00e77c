"""Where evidence is kept between runs, and the answers of web services that are kept there."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from platformdirs import user_cache_path

from ...errors import PurportError

_DAY = 86_400


def cache_folder() -> Path:
    try:
        return user_cache_path("purport", ensure_exists=True)
    except OSError as error:
        raise PurportError(
            f"{error.filename}: {error.strerror}. Set XDG_CACHE_HOME to a folder that you can write to."
        ) from error


def scratch_folder() -> TemporaryDirectory[str]:
    """Return a folder for large working files. The system's own is often held in memory."""
    for folder in cache_folder().glob("scratch-*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - 7 * _DAY:  # its run was killed
                shutil.rmtree(folder)
    return TemporaryDirectory(prefix="scratch-", dir=cache_folder())


class Answers:
    """One service's answers in one language, by the name that was asked about."""

    def __init__(self, store: sqlite3.Connection, scope: str) -> None:
        self._store, self._scope = store, sha256(scope.encode()).hexdigest()  # an address may hold a password

    def recall(self, name: str, shape: Any) -> Any:
        """Return the stored answer, or None."""
        query = "SELECT answer FROM answers WHERE service = ? AND question = ?"
        row = self._store.execute(query, (self._scope, name)).fetchone()
        return msgspec.json.decode(row[0], type=shape) if row else None

    def remember(self, answers: dict[str, Any], days: float) -> None:
        expiry = time.time() + days * _DAY
        rows = [(self._scope, name, msgspec.json.encode(answer), expiry) for name, answer in answers.items()]
        with self._store:
            self._store.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)


@contextmanager
def open_answers(url: str, language: str) -> Iterator[Answers]:
    path = cache_folder() / "answers.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as store:
            with store:
                store.execute(
                    "CREATE TABLE IF NOT EXISTS answers (service, question, answer, expiry, "
                    "PRIMARY KEY (service, question))"
                )
                store.execute("DELETE FROM answers WHERE expiry < ?", (time.time(),))
            yield Answers(store, f"{language} {url}")
    except sqlite3.Error as error:
        raise PurportError(f"{path}: {error}. Free some space, or delete this cache.") from error
