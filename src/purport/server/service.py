"""What one worker serves from: its settings, its model and its metrics."""

import asyncio
import logging
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import parent_process
from typing import TypeVar

from ..engine.engine import Engine
from ..engine.results import Result
from .collector import Collector
from .live_model import LiveModel
from .metrics import Metrics
from .peers import Peers
from .recognizing import ready_recognizer
from .settings import Settings

_log = logging.getLogger(__name__)
_WATCH_SECONDS = 0.5

Outcome = TypeVar("Outcome")


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics(shared=settings.commons is not None)
        self._peers = Peers(settings.commons) if settings.commons else None
        self.model = LiveModel(settings, self.metrics.count_reload)
        self.recognizer = ready_recognizer(settings.recognizer, self.engine)
        self.collector = Collector(settings)
        # Edits, lessons and reloads wait in line here, and so take no thread that answers other requests.
        self._changes = ThreadPoolExecutor(1)
        self._calls = ThreadPoolExecutor(1)  # apart, or two workers could wait for each other
        if self._peers:
            self._peers.answer(lambda: self._changes.submit(self.model.catch_up).result())
        self._waiting: dict[asyncio.Future[Result], str] = {}

    @property
    def engine(self) -> Engine:
        return self.model.engine

    def parse_with_others(self, text: str) -> asyncio.Future[Result]:
        """Parse as one batch all the texts that come in one turn of the event loop. None waits for more."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._parse_waiting)
        future = loop.create_future()
        self._waiting[future] = text
        return future

    async def change(self, change: Callable[[Engine], Outcome]) -> Outcome:
        """As `LiveModel.change`. On return, every worker has the edit or the lesson."""
        loop = asyncio.get_running_loop()
        outcome = await loop.run_in_executor(self._changes, self.model.change, change)
        if self._peers:
            await loop.run_in_executor(self._calls, self._peers.call)
        return outcome

    def record(self, results: Sequence[Result], contexts: Sequence[str] = (), *, alone: bool = True) -> None:
        """A request that is not `alone` leant on more than its context, and so cannot be reviewed."""
        if self.settings.review and alone:
            self.collector.add(self.engine, results, contexts)
        for result in results:
            self.metrics.count_result(result.intent, result.refusal.reason if result.refusal else None)
            if self.settings.log_utterances:
                _log.warning("%s", result.to_json())  # even under --quiet, as it was asked for

    async def watch(self) -> None:
        """Pick up other processes' edits and retrained models, for as long as the worker lives."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if (parent := parent_process()) and not parent.is_alive():
                signal.raise_signal(signal.SIGTERM)  # an orphan would hold the port against a restart
            if self.collector.is_due():
                await asyncio.to_thread(self.collector.flush)
            await asyncio.wrap_future(self._changes.submit(self.model.look))

    def _parse_waiting(self) -> None:
        waiting = {future: text for future, text in self._waiting.items() if not future.cancelled()}
        self._waiting = {}
        try:
            results = self.engine.parse_many(waiting.values())
        except Exception as error:  # each request must hear of it, or it would wait for ever
            for future in waiting:
                future.set_exception(error)
        else:
            for future, result in zip(waiting, results, strict=True):
                future.set_result(result)
            self.record(results)
