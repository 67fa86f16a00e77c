"""What a worker serves from: its settings, and the engine, kept in step with the model folder."""

import asyncio
import logging
import signal
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing import parent_process
from pathlib import Path
from socket import socket

from ..engine.edits.journal import JOURNAL
from ..engine.engine import Engine, load
from ..engine.results import Result
from ..errors import PurportError
from ..storage import MANIFEST
from ..values import resolve
from .metrics import Metrics

_log = logging.getLogger(__name__)
_WATCH_SECONDS = 0.5


@dataclass(frozen=True)
class Settings:
    model: Path
    token: str = field(repr=False)
    loopback: bool = True
    workers: int = 1
    wyoming: socket | None = None
    wyoming_reply: str | None = None
    wyoming_areas: dict[str, str] = field(default_factory=dict)  # by satellite
    log_utterances: bool = False
    log_level: int = logging.INFO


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


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics(shared=settings.workers > 1)
        self.problem: str | None = None  # why the folder's model is not the one being served
        self._seen = self._stamp()
        self._engine = load_ready(settings.model)
        self.model_id = self._seen
        self._waiting: dict[asyncio.Future[Result], str] = {}
        self._journal, self._journal_size = settings.model / JOURNAL, 0

    @property
    def engine(self) -> Engine:
        """The engine for one request. It has every edit that any worker has acknowledged."""
        if self.settings.workers > 1:
            with suppress(OSError):
                if (size := self._journal.stat().st_size) != self._journal_size:
                    self._refresh()
                    self._journal_size = size
        return self._engine

    def parse_with_others(self, text: str) -> asyncio.Future[Result]:
        """Parse as one batch all the texts that come in one turn of the event loop. None waits for more."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._parse_waiting)
        self._waiting[future := loop.create_future()] = text
        return future

    def record(self, results: Iterable[Result]) -> None:
        for result in results:
            self.metrics.count_result(result.intent, result.refusal.reason if result.refusal else None)
            if self.settings.log_utterances:
                _log.warning("%s", result.to_json())

    def edit(self, change: Callable[[Engine], int]) -> int:
        count = change(self._engine)
        self._refresh()  # a retrained model may have taken over meanwhile
        return count

    async def watch(self) -> None:
        """Pick up other processes' edits and retrained models, for as long as the worker lives."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if (parent := parent_process()) and not parent.is_alive():
                signal.raise_signal(signal.SIGTERM)  # an orphan would hold the port against a restart
            await asyncio.to_thread(self._catch_up)

    def _parse_waiting(self) -> None:
        waiting, self._waiting = {f: text for f, text in self._waiting.items() if not f.cancelled()}, {}
        try:
            results = self.engine.parse_many(waiting.values())
        except Exception as error:  # each request must hear of it, or it would wait for ever
            for future in waiting:
                future.set_exception(error)
        else:
            for future, result in zip(waiting, results, strict=True):
                future.set_result(result)
            self.record(results)

    def _catch_up(self) -> None:
        if (stamp := self._stamp()) != self._seen:
            self._seen = stamp
            try:
                self._engine = load_ready(self.settings.model)
            except Exception as error:  # whatever is wrong with the new model, the old one serves on
                self._complain(error)
                self.metrics.count_load("failed")
            else:
                self.model_id, self.problem = stamp, None
                self.metrics.count_load("loaded")
                _log.info("Loaded the new model")
        self._refresh()

    def _refresh(self) -> None:
        try:
            self._engine.refresh()
        except (PurportError, OSError) as error:
            self._complain(error)

    def _complain(self, error: Exception) -> None:
        if self.problem != str(error):
            self.problem = str(error)
            _log.warning("Still serving the model as it was: %s", error)

    def _stamp(self) -> str:
        """Return what changes when the folder gets another model, or its files are done being copied."""
        try:
            paths = [self.settings.model / MANIFEST, *sorted(self.settings.model.glob("arrays-*"))]
            files = [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in map(Path.stat, paths)]
        except OSError:
            return ""
        return f"{hash(tuple(files)) % 2**64:016x}"
