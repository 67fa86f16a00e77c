"""An engine that is kept in step with its model folder, through retraining and other processes' edits."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from threading import Lock

from ..engine.edits.journal import JOURNAL
from ..engine.engine import Engine, load
from ..errors import PurportError
from ..storage import MANIFEST
from ..values import resolve

_log = logging.getLogger(__name__)


def load_ready(folder: Path) -> Engine:
    """Load a model and try it, so that no request waits for a kernel or meets a model that cannot parse."""
    engine = load(folder)
    text = "ready when you are"
    engine.explain(text)
    engine.parse_nbest([text, "reddy wen you are"])
    for key, slot in engine.slots.items():
        if slot.type:
            resolve(slot.type, text, engine.language)
        if slot.entries:
            engine.search(key, text)
    engine.parse(text, entries={key: ["reddy"] for key in engine.slots})
    return engine


class LiveModel:
    """`shared` says that other workers edit the folder too. `on_reload` hears "loaded" or "failed"."""

    def __init__(self, folder: Path, *, shared: bool, on_reload: Callable[[str], None]) -> None:
        self._folder, self._journal = folder, folder / JOURNAL
        self._shared, self._on_reload = shared, on_reload
        self.id = _stamp(self._folder, MANIFEST)
        self._engine = load_ready(folder)
        self._changing = Lock()  # an edit and a new model take turns
        self._refreshed = self._engine, 0  # at this size of the journal
        self._failed_stamp: str | None = None  # of the folder's files, when they last would not load
        self._problems: dict[str, str] = {}  # with the "model" or the "edits"

    @property
    def engine(self) -> Engine:
        """The engine for one request. It has every edit that any worker has acknowledged."""
        engine = self._engine
        if self._shared:
            with suppress(OSError):
                if (state := (engine, self._journal.stat().st_size)) != self._refreshed:
                    self._refresh(engine)
                    self._refreshed = state
        return engine

    @property
    def problem(self) -> str | None:
        """Why what the folder holds is not what is being served."""
        return self._problems.get("model") or self._problems.get("edits")

    def edit(self, change: Callable[..., int], slot: str, entries: Iterable[object]) -> tuple[int, int]:
        """Apply and save one of `Engine`'s edits. Return how many entries it changed, and how many remain."""
        with self._changing:
            changed = change(self._engine, slot, entries, save=True)
            return changed, self._engine.slots[slot].entries

    def catch_up(self) -> None:
        if (stamp := _stamp(self._folder, MANIFEST)) == self.id:
            self._problems.pop("model", None)
            self._failed_stamp = None
        elif (files := _stamp(self._folder, "[!.]*")) != self._failed_stamp:
            try:
                self._take_over(load_ready(self._folder), stamp)
            except Exception as error:  # whatever is wrong with the new model, the old one serves on
                self._failed_stamp = files  # a copy may be under way, so any change is worth another try
                self._complain("model", error)
                self._on_reload("failed")
        self._refresh(self._engine)

    def _take_over(self, engine: Engine, stamp: str) -> None:
        with self._changing:
            engine.refresh()  # for the edits acknowledged while it loaded
            self._engine, self.id, self._refreshed = engine, stamp, (engine, -1)
        self._problems.clear()
        self._on_reload("loaded")
        _log.info("Loaded the new model")

    def _refresh(self, engine: Engine) -> None:
        try:
            engine.refresh()
        except (PurportError, OSError) as error:
            self._complain("edits", error)
        else:
            self._problems.pop("edits", None)

    def _complain(self, part: str, error: Exception) -> None:
        if self._problems.get(part) != str(error):
            self._problems[part] = str(error)
            _log.warning("Still serving the model as it was: %s", error)


def _stamp(folder: Path, pattern: str) -> str:
    """Return what changes when any such file does, in the folder or in its language model's."""
    try:
        paths = [*folder.glob(pattern), *folder.glob(f"[!.]*/{pattern}")]
        files = frozenset((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, paths))
    except OSError:
        return ""
    return f"{hash(files) % 2**64:016x}"
