"""Reads Wyoming's events within limits, and keeps the history that Home Assistant does not hand back."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from importlib.metadata import version
from time import monotonic
from typing import Any, Generic, TypeVar, cast

import msgspec
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import Attribution, Info, IntentModel, IntentProgram
from wyoming.intent import Intent, IntentsStart, IntentsStop

from ..errors import RequestError

MEMORY = 120  # seconds for which a request may follow up on the one before
# Home Assistant takes a text with these for a template, and a refusal quotes what was said.
NO_TEMPLATE = str.maketrans("{}", "()")
_MAX_EVENT = 64 * 2**10  # bytes in each of an event's header, data and payload
_MOST_CONVERSATIONS = 1000
_TAKES_LISTS = [1, 10]  # Home Assistant runs a list of intents from this version of the library on
_Turn = TypeVar("_Turn")


class Utterance(msgspec.Struct):
    kind: str  # of event
    text: str
    context: dict[str, Any]
    takes_several: bool  # another client would act on the first intent alone


class _Data(msgspec.Struct):
    text: str
    context: dict[str, Any] | None = None


class Conversations(Generic[_Turn]):
    """The last turn of each recent conversation, by the `conversation_id` in a request's context."""

    def __init__(self) -> None:
        self._turns: dict[str, tuple[float, _Turn]] = {}

    def take(self, context: dict[str, Any]) -> _Turn | None:
        kept = self._turns.pop(str(context.get("conversation_id")), None)
        return kept[1] if kept and monotonic() - kept[0] < MEMORY else None

    def keep(self, context: dict[str, Any], turn: _Turn) -> None:
        if conversation := context.get("conversation_id"):
            self._turns[str(conversation)] = monotonic(), turn
        if len(self._turns) > _MOST_CONVERSATIONS:
            del self._turns[next(iter(self._turns))]


class CappedReader:
    """The library reads as many bytes as a header claims, and drops the header."""

    def __init__(self, reader: asyncio.StreamReader, limit: int) -> None:
        self._reader, self._limit, self.header = reader, limit, b""

    async def readline(self) -> bytes:
        self.header = await self._reader.readline()
        return self.header

    async def readexactly(self, size: int) -> bytes:
        if size > self._limit:
            raise RequestError(f"The event is over the limit of {self._limit:,} bytes.")
        return await self._reader.readexactly(size)


async def start_server(
    describe: Callable[[], Event],
    answer: Callable[[Utterance], Awaitable[list[Event]]],
    rejected: Callable[[], None] = lambda: None,
    **where: Any,
) -> asyncio.Server:
    async def converse(stream: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Answer one connection. Anything that is not Wyoming, such as a web page's request, ends it."""
        reader = CappedReader(stream, _MAX_EVENT)
        # asyncio would log a traceback for each connection that is open at shutdown.
        with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
            while event := await next_event(reader, writer):
                replies = [describe()] if event.type == "describe" else []
                if event.type in ("recognize", "transcript"):
                    try:
                        replies = await answer(_utterance(event, reader.header))
                    except (msgspec.DecodeError, RecursionError, RequestError) as error:
                        replies = [Error(str(error).translate(NO_TEMPLATE), "bad-request").event()]
                        rejected()
                for reply in replies:
                    await async_write_event(reply, writer)

    return await asyncio.start_server(converse, limit=_MAX_EVENT, **where)


async def next_event(reader: CappedReader, writer: asyncio.StreamWriter) -> Event | None:
    try:
        return await async_read_event(cast(asyncio.StreamReader, reader))
    except RequestError as error:
        await async_write_event(Error(str(error), "too-large").event(), writer)
    except (EOFError, AttributeError, KeyError, TypeError, RecursionError):  # the library checks no header
        pass
    return None


def _utterance(event: Event, header: bytes) -> Utterance:
    data = msgspec.json.decode(json.dumps(event.data), type=_Data)  # half a surrogate fails
    context, release = data.context or {}, str(json.loads(header).get("version")).split(".")
    is_recent = [int(part) for part in release if part.isdecimal() and len(part) < 9] >= _TAKES_LISTS
    return Utterance(event.type, data.text, context, is_recent and "conversation_id" in context)


def info(name: str, language: str) -> Event:
    maker, release = Attribution("Purport", ""), version("purport")
    model = IntentModel(name, maker, True, None, release, [language])
    return Info(intent=[IntentProgram("purport", maker, True, "Purport", release, [model])]).event()


def events_of(intents: list[Intent]) -> list[Event]:
    events = [intent.event() for intent in intents]
    return [IntentsStart().event(), *events, IntentsStop().event()] if len(events) > 1 else events
