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
import home_assistant_intents
import langcodes
import msgspec
from wyoming.event import Event
from wyoming.handle import Handled
from wyoming.intent import Entity, Intent, NotRecognized

from ..errors import DataError, PurportError
from ..server.wyoming_events import NO_TEMPLATE, Utterance, events_of, info, start_server
from .connection import CommandError, Connection, connected
from .home import Home
from .mirror import Mirror, read_kinds
from .models import Recipe, digests, load, trained
from .replies import SAID

if TYPE_CHECKING:
    from .agent import Agent
    from .calls import Call
    from .shelving import Library

log = logging.getLogger(__name__)
_RETRY = 2  # seconds
_TIMER_ORDERS = {f"Hass{verb}Timer" for verb in ("Cancel", "Increase", "Decrease", "Pause", "Unpause")}


@dataclass(frozen=True)
class Settings:
    url: str
    token: str = field(repr=False)
    store: Path
    host: str
    port: int
    language: str | None = None
    sentences: Path | None = None
    music_url: str | None = None
    music_token: str | None = field(default=None, repr=False)
    threshold: float | None = None
    log_utterances: bool = False


class Runner:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._mirror = settings, Mirror()
        self._connection: Connection | None = None  # only while the home is known to be current
        self._agent: Agent | None = None
        self._recipe: Recipe | None = None
        self._home = Home()
        self._library: Library = {}
        self._training, self._editing, self._ready = asyncio.Lock(), asyncio.Lock(), asyncio.Event()

    async def run(self) -> None:
        """Return when told to stop."""
        stop, settings = asyncio.Event(), self._settings
        with suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
        try:
            where: dict[str, Any] = {"host": settings.host, "port": settings.port, "start_serving": False}
            server = await start_server(
                lambda: info("home", self._known.model.language), self._answer, **where
            )
        except OSError as error:
            raise PurportError(
                f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}."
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
            await asyncio.sleep(_RETRY)
            with suppress(OSError):  # a file may go as it is read
                await self._follow_sentences(self._recipe)

    async def _follow_home(self, found: Callable[[], None]) -> None:
        settings = self._settings
        async with connected(settings.url, settings.token) as connection:
            try:
                async for self._home in self._mirror.homes(connection):  # noqa: B020
                    await self._follow_language(connection)
                    async with self._editing:
                        await asyncio.to_thread(self._known.move_to, self._home)
                    self._connection = connection
                    self._ready.set()
                    found()
            finally:
                self._connection = None

    async def _follow_language(self, connection: Connection) -> None:
        settings, config = self._settings, await connection.ask("get_config")
        if config["state"] != "RUNNING":
            raise ConnectionError("it is starting")
        language = _spoken(settings.language or config["language"])
        if not self._recipe or self._recipe.language != language:
            kinds, own = await read_kinds(connection, language), digests(settings.sentences, language)
            await self._learn(Recipe(language, kinds, own, bool(settings.music_url)))

    async def _follow_sentences(self, recipe: Recipe) -> None:
        own = digests(self._settings.sentences, recipe.language)
        if own != recipe.sentences:
            try:
                await self._learn(msgspec.structs.replace(recipe, sentences=own))
                log.info("The changed sentences are in use.")
            except DataError as error:
                log.error("%s The sentences from before stay in use.", error)

    async def _follow_music(self, found: Callable[[], None]) -> None:
        await self._ready.wait()
        from .music import libraries

        async with aclosing(libraries(self._settings.music_url or "", self._settings.music_token)) as states:
            async for library in states:
                async with self._editing:
                    await asyncio.to_thread(self._known.shelve, library)
                    if not self._library:
                        log.info("Music Assistant's library has %s items.", f"{len(library):,}")
                    self._library = library
                found()

    async def _learn(self, recipe: Recipe) -> None:
        self._recipe = recipe
        async with self._training:
            folder = await trained(recipe, self._settings.store)
            async with self._editing:
                self._agent = await asyncio.to_thread(self._load, recipe, folder)

    def _load(self, recipe: Recipe, folder: Path) -> "Agent":
        agent = load(recipe, folder, self._mirror.state_of, self._settings.threshold)
        agent.shelve(self._library)
        agent.move_to(self._home)
        agent.answer(agent.model.examples()[0].text, {})  # so that no request waits for kernels to load
        return agent

    @property
    def _known(self) -> "Agent":
        assert self._agent
        return self._agent

    async def _answer(self, utterance: Utterance) -> list[Event]:
        agent, connection = self._known, self._connection
        if not connection:  # what is exposed may have changed
            return [NotRecognized(agent.phrasebook.error("handle_error")).event()]
        answer = agent.answer(utterance.text, utterance.context)
        if self._settings.log_utterances:
            log.info(
                "%r: %s",
                utterance.text,
                [(call.intent, call.slots) for call in answer.calls] or answer.speech,
            )
        if len(answer.calls) > 1 and not utterance.takes_several:
            return [NotRecognized(agent.model.language_file.messages.several).event()]
        if not answer.calls:
            speech = answer.speech.translate(NO_TEMPLATE)
            return [
                (
                    Handled(speech, continue_conversation=True) if answer.asks else NotRecognized(speech)
                ).event()
            ]
        try:
            for call in answer.calls:
                if key := await _timer_error(call, utterance.context, connection):
                    return [NotRecognized(agent.phrasebook.error(key)).event()]
            calls = [await _played(call, connection) if call.media else call for call in answer.calls]
        except (CommandError, OSError, aiohttp.ClientError) as error:
            log.warning("A request failed: %s", error)
            return [NotRecognized(agent.phrasebook.error("handle_error")).event()]
        return events_of(
            [Intent(c.intent, [Entity(*pair) for pair in c.slots.items()], c.reply) for c in calls]
        )


def run(settings: Settings) -> None:
    with suppress(KeyboardInterrupt):
        asyncio.run(Runner(settings).run())


def _announce(home: Home, host: str, port: int) -> None:
    log.info("Ready, with %s exposed entities in %s areas.", f"{len(home.things):,}", len(home.areas))
    if not ip_address(host).is_loopback:
        log.warning("Wyoming has no token, so all who can reach this port can learn your devices' names.")
    log.warning(
        "One step is left, unless you have done it: in Home Assistant, add the Wyoming Protocol integration with "
        "host %s and port %d, and choose purport as your voice assistant's conversation agent.",
        gethostname() if ip_address(host).is_unspecified else host,
        port,
    )


async def _timer_error(call: "Call", context: dict[str, Any], connection: Connection) -> str | None:
    """Foresee the usual errors of timers, which over Wyoming Home Assistant would tell in English."""
    device = context.get("device_id")
    if call.intent == "HassStartTimer":
        return None if device or "conversation_command" in call.slots else "no_timer_support"
    if call.intent not in _TIMER_ORDERS:
        return None
    which = {
        name: value
        for name, value in call.slots.items()
        if name in ("name", "area") or name.startswith("start_")
    }
    status = await connection.run_intent({"name": "HassTimerStatus", "data": which, "device_id": device})
    return "timer_not_found" if status and status.get("speech_slots", {}).get("timers") == [] else None


async def _played(call: "Call", connection: Connection) -> "Call":
    """No intent takes an item's URI, so start it here, and leave only the reply to Home Assistant."""
    assert call.media
    media: dict[str, Any] = {"media_content_id": call.media, "media_content_type": call.media.split("/")[2]}
    target = {"entity_id": call.slots["name"]}
    await connection.ask(
        "call_service", domain="media_player", service="play_media", target=target, service_data=media
    )
    said = call.slots[SAID] | {"media": {"title": call.slots["search_query"], **media}}
    return call._replace(intent="HassRespond", slots={SAID: said})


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
        except (OSError, aiohttp.ClientError) as error:
            if not lost:
                log.warning("Waiting for %s: %s.", name, str(error).rstrip(".") or "it does not answer")
            lost = True
        await asyncio.sleep(_RETRY)


def _spoken(language: str) -> str:
    """Return the language of Home Assistant's sentences that is nearest."""
    known = home_assistant_intents.get_languages()
    with suppress(ValueError):
        if (
            nearest := language
            if language in known
            else langcodes.closest_supported_match(language, known, 10)
        ):
            return nearest
    raise PurportError(
        f"Home Assistant has no sentences in {language!r}. Pass --language, one of: {' '.join(known)}."
    )
