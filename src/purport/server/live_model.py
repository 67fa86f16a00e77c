"""An engine that is kept in step with its model folder, through retraining and others' edits and lessons."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from xxhash import xxh3_64_hexdigest

from .. import storage
from ..engine.edits.journal import JOURNAL
from ..engine.edits.lessons import LESSONS
from ..engine.edits.tutor import TAUGHT
from ..engine.engine import Engine, load
from ..engine.warming import warm_up
from ..errors import PurportError
from .settings import Settings

_log = logging.getLogger(__name__)
_LARGE_EDIT = 2**20  # bytes; a model that has it indexed may be about to follow

Outcome = TypeVar("Outcome")


def load_ready(folder: Path) -> Engine:
    """Load a model and try it, so that no request waits for a kernel or meets a model that cannot parse."""
    engine = load(folder)
    warm_up(engine)
    return engine


class LiveModel:
    """Any thread may read `engine`, `id` and `problem`, and never waits. One thread alone calls the methods.

    Workers share the arrays through the settings' `commons`. `on_reload` hears "loaded" or "failed".
    """

    def __init__(self, settings: Settings, on_reload: Callable[[str], None]) -> None:
        self._folder, self._settings, self._on_reload = settings.model, settings, on_reload
        self._stamp = _stamp(self._folder, storage.MANIFEST)
        self._last_seen = "", 0
        self.engine = self._load()
        self._failed_stamp: str | None = None  # of the folder's files, when they last would not load
        self._problems: dict[str, str] = {}  # with the "model" or the "edits"

    @property
    def id(self) -> str:
        """What changes with each retrain and each lesson."""
        return xxh3_64_hexdigest(
            " ".join([self._stamp, *(lesson.id for lesson in self.engine.lessons)]).encode()
        )

    @property
    def problem(self) -> str | None:
        """Why what the folder holds is not what is being served."""
        return self._problems.get("model") or self._problems.get("edits")

    def change(self, change: Callable[[Engine], Outcome]) -> Outcome:
        """Make a change that saves itself, such as an edit or a lesson, to the folder's newest model."""
        # Whoever has the lock may be saving a model with a large edit, which is quicker loaded than replayed.
        with storage.locked(self._folder, create=False):
            self._reload()
            return change(self.engine)

    def catch_up(self) -> None:
        self._reload()
        try:
            self.engine.refresh()
        except (PurportError, OSError) as error:
            self._complain("edits", error)
        else:
            self._problems.pop("edits", None)

    def look(self) -> None:
        """Catch up, unless the change since the last look suggests that a copy or a save is under way."""
        try:
            size = (self._folder / JOURNAL).stat().st_size
        except OSError:
            size = 0
        files = _stamp(self._folder, *storage.FILES)
        (last_files, last_size), self._last_seen = self._last_seen, (files, size)
        if files == last_files and 0 <= size - last_size < _LARGE_EDIT:
            self.catch_up()

    def _load(self) -> Engine:
        with storage.copying(self._settings.commons):
            engine = load_ready(self._folder)
        if self._settings.threshold is not None:
            engine.threshold = self._settings.threshold
        return engine

    def _reload(self) -> None:
        if (stamp := _stamp(self._folder, storage.MANIFEST)) == self._stamp:
            self._problems.pop("model", None)
            self._failed_stamp = None
        elif (files := _stamp(self._folder, *storage.FILES, JOURNAL, LESSONS)) != self._failed_stamp:
            try:
                self.engine, self._stamp = self._load(), stamp
            except Exception as error:  # whatever is wrong with the new model, the old one serves on
                self._failed_stamp = files  # a copy may be under way, so any change is worth another try
                self._complain("model", error)
                self._on_reload("failed")
            else:
                self._problems.clear()
                self._on_reload("loaded")
                _log.info("Loaded the new model")

    def _complain(self, part: str, error: Exception) -> None:
        if self._problems.get(part) != str(error):
            self._problems[part] = str(error)
            _log.warning("Still serving the model as it was: %s", error)


def _stamp(folder: Path, *patterns: str) -> str:
    """Return what changes when any such file does, in the folder or in its language model's.

    The model fitted with the lessons is left out, as taking that in needs no reload.
    """
    try:
        places = (prefix + pattern for pattern in patterns for prefix in ("", "[!.]*/"))
        stats = (
            path.stat() for place in places for path in folder.glob(place) if path.parent != folder / TAUGHT
        )
        # `cp -p` keeps the inode and sets the time of writing, but cannot set the time of change.
        files = frozenset((stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats)
    except OSError:
        return ""
    return f"{hash(files) % 2**64:016x}"
