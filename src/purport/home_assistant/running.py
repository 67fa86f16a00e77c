"""Runs the agent: follows Home Assistant and Music Assistant, and answers on a Wyoming port."""

import asyncio
import logging
import signal
from collections.abc import Awaitable, Callable
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from pathlib import Path
from socket import gethostname
from typing import TYPE_CHECKING, Any

import aiohttp
from msgspec.structs import replace
from wyoming.event import Event

from ..errors import DataError, PurportError
from ..server.wyoming_events import Utterance, info, start_server
from .connection import Connection, connected
from .delivery import deliver, refusal
from .home import Home
from .mirror import Mirror, read_kinds
from .models import Recipe, digests, load, trained
from .sentences import nearest_language

if TYPE_CHECKING:  # the engine is imported only after training, which needs the memory
    from .agent import Agent
    from .shelving import Library

log = logging.getLogger(__name__)
_RETRY = 2  # seconds


@dataclass(frozen=True)
class Settings:
    url: str
    token: str = field(repr=False)
    store: Path
    host: str
    port: int
    language: str | None
    sentences: Path | None
    music_url: str | None
    music_token: str | None = field(repr=False)
    threshold: float | None
    log_utterances: bool


def run(settings: Settings) -> None:
    """Return when told to stop."""
    with suppress(KeyboardInterrupt):
        asyncio.run(_Runner(settings).run())


class _Runner:
    _agent: "Agent"  # once it is ready

    def __init__(self, settings: Settings) -> None:
        self._settings, self._mirror, self._home = settings, Mirror(), Home()
        self._connection: Connection | None = None  # only while the home is known to be current
        self._recipe: Recipe | None = None
        self._library: Library = {}
        self._training, self._editing, self._ready = asyncio.Lock(), asyncio.Lock(), asyncio.Event()

    async def run(self) -> None:
        stop, settings = asyncio.Event(), self._settings
        with suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        where: dict[str, Any] = {"host": settings.host, "port": settings.port, "start_serving": False}
        try:
            server = await start_server(
                lambda: info("home", self._agent.model.language), self._answer, **where
            )
        except OSError as error:
            raise PurportError(
                f"Cannot listen on {settings.host}: {error.strerror}. Try another --port."
            ) from error
        jobs = [stop.wait(), self._serve(server), _persist("Home Assistant", self._follow_home)]
        if settings.music_url:
            jobs.append(_persist("Music Assistant", self._follow_music))
        with closing(server):
            done, _ = await asyncio.wait(map(asyncio.create_task, jobs), return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()

    async def _serve(self, server: asyncio.Server) -> None:
        await self._ready.wait()
        await server.start_serving()
        _announce(self._home, *server.sockets[0].getsockname()[:2])
        while self._recipe:
            with suppress(OSError):  # a file may go as it is read
                own = digests(self._settings.sentences, self._recipe.language)
                if own != self._recipe.sentences and await self._learn(replace(self._recipe, sentences=own)):
                    log.info("The changed sentences are in use.")
            await asyncio.sleep(_RETRY)

    async def _answer(self, utterance: Utterance) -> list[Event]:
        if not self._connection:  # what is exposed may have changed
            return refusal(self._agent.phrasebook.error("handle_error"))
        answer = self._agent.answer(utterance.text, utterance.context)
        if self._settings.log_utterances:
            log.info("%r: %s", utterance.text, [call[:2] for call in answer.calls] or answer.speech)
        return await deliver(answer, self._agent, utterance, self._connection)

    async def _follow_home(self, found: Callable[[], None]) -> None:
        async with connected(self._settings.url, self._settings.token) as connection:
            try:
                async for home, language in self._mirror.homes(connection):
                    self._home = home
                    await self._use_language(
                        nearest_language(self._settings.language or language), connection
                    )
                    async with self._editing:
                        await asyncio.to_thread(self._agent.move_to, home)
                    self._connection = connection
                    self._ready.set()
                    found()
            finally:
                self._connection = None

    async def _use_language(self, language: str, connection: Connection) -> None:
        if not self._recipe or self._recipe.language != language:
            kinds, own = await read_kinds(connection, language), digests(self._settings.sentences, language)
            recipe = Recipe(language, kinds, own, bool(self._settings.music_url))
            if not await self._learn(recipe):
                await self._learn(replace(recipe, sentences={}))
                self._recipe = recipe

    async def _follow_music(self, found: Callable[[], None]) -> None:
        await self._ready.wait()
        from .music import libraries

        try:
            async with aclosing(
                libraries(self._settings.music_url or "", self._settings.music_token)
            ) as states:
                async for library in states:
                    async with self._editing:
                        await asyncio.to_thread(self._agent.shelve, library)
                        if not self._library:
                            log.info("Music Assistant's library has %s items.", f"{len(library):,}")
                        self._library = library
                    found()
        except PurportError as error:  # the house must go on working
            log.error("%s Until the next start, its library is not followed.", error)
            await asyncio.Event().wait()

    async def _learn(self, recipe: Recipe) -> bool:
        """Put a new agent in place, unless the user's sentences are at fault."""
        self._recipe = recipe
        async with self._training:
            try:
                folder = await trained(recipe, self._settings.store)
            except DataError as error:
                if not recipe.sentences:
                    raise
                log.error("%s Your sentences are read again when they change.", error)
                return False
            async with self._editing:
                self._agent = await asyncio.to_thread(self._load, recipe, folder)
        return True

    def _load(self, recipe: Recipe, folder: Path) -> "Agent":
        agent = load(recipe, folder, self._mirror.state_of, self._settings.threshold)
        agent.shelve(self._library)
        agent.move_to(self._home)
        for example in agent.model.examples()[::500]:  # so that no request waits for kernels to load
            agent.answer(example.text, {})
        return agent


def _announce(home: Home, host: str, port: int) -> None:
    log.info("Ready, with %s exposed entities in %s areas.", f"{len(home.things):,}", len(home.areas))
    if not ip_address(host).is_loopback:
        log.warning("Wyoming has no token: all who can reach this port can learn your names, and play music.")
    log.warning(
        "One step is left, unless you have done it: in Home Assistant, add the Wyoming Protocol integration "
        "with host %s and port %d, and choose purport as your voice assistant's conversation agent.",
        gethostname() if ip_address(host).is_unspecified else host,
        port,
    )


async def _persist(name: str, follow: Callable[[Callable[[], None]], Awaitable[None]]) -> None:
    """Follow a server through its restarts. `follow` calls back whenever it is in step."""
    lost = False

    def found() -> None:
        nonlocal lost
        if lost:
            log.info("%s is back.", name)
        lost = False

    while True:
        try:
            await follow(found)
        except (ConnectionError, TimeoutError, aiohttp.ClientError) as error:
            if not lost:
                log.warning("Waiting for %s: %s.", name, str(error).rstrip(".") or "it does not answer")
            lost = True
        await asyncio.sleep(_RETRY)
