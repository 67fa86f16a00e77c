"""Gathers requests for the review queue in memory, so that no answer waits for the disk."""

import logging
import time
from collections import deque
from collections.abc import Iterable, Sequence
from threading import Lock

from ..engine.engine import Engine
from ..engine.results import Result
from ..errors import ModelError, RequestError
from ..teaching.queue import Heard, Queue, catalog_slots, is_doubtful, unlisted
from .settings import Settings

_log = logging.getLogger(__name__)
_PRUNE_SECONDS = 60


class Collector:
    """It keeps nothing without `--review`, but still erases what an earlier server kept when that is due."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._queue = settings, Queue(settings.model)
        self._arrived: deque[Heard] = deque(maxlen=settings.review_size)
        self._due, self._problem = 0.0, ""
        self._storing = Lock()
        if settings.review:
            self._store()  # so that a folder that cannot be written stops the start

    def add(self, engine: Engine, results: Sequence[Result], contexts: Sequence[str]) -> None:
        listed = catalog_slots(engine) if any(not s.match for result in results for s in result.slots) else ()
        for result, context in zip(results, contexts or [""] * len(results), strict=True):
            if result.text.strip() and (is_doubtful(result) or unlisted(result, listed)):
                self._arrived.append(Heard(result.text, context))

    def is_due(self) -> bool:
        return bool(self._arrived) or time.monotonic() > self._due

    def flush(self) -> None:
        self._due = time.monotonic() + _PRUNE_SECONDS
        try:
            if self._settings.review:
                self._store()
            else:
                self._queue.waiting()
        except ModelError as error:
            if self._problem != str(error):
                _log.warning("%s", error)
            self._problem = str(error)

    def waiting(self) -> list[Heard]:
        self._store()
        return self._queue.waiting()

    def dismiss(self, requests: Iterable[Heard]) -> None:
        self._store()
        self._queue.dismiss(requests)

    def _store(self) -> None:
        if not self._settings.review:
            raise RequestError("This server keeps no requests for review. Start it with --review.")
        with self._storing:
            arrived = [self._arrived.popleft() for _ in range(len(self._arrived))]
            self._queue.add(arrived, size=self._settings.review_size, days=self._settings.review_days)
