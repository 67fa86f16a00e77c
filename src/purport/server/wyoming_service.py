"""A Wyoming intent service, which is how Home Assistant's voice pipeline reaches Purport."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from importlib.metadata import version
from time import perf_counter
from typing import Any, cast

import msgspec
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import Attribution, Info, IntentModel, IntentProgram
from wyoming.intent import Entity, Intent, NotRecognized

from ..engine.engine import Engine
from ..engine.results import Refusal, Result
from ..engine.shapes.fields import complete, refused
from ..errors import RequestError
from .messages import Text
from .service import Service

_MAX_EVENT = 64 * 2**10  # bytes in each of an event's header, data and payload
# Home Assistant takes a text with these for a template, and a refusal quotes what was said.
_NO_TEMPLATE = str.maketrans("{}", "()")
_PREFERRED_AREA = "preferred_area_id"  # by this, Home Assistant chooses among devices of one name
_PREVIOUS = "purport_previous"  # the key of the last result, in the context that a client hands back


class _Utterance(msgspec.Struct):
    text: Text
    context: dict[str, Any] | None = None


class _CappedReader:
    """The library reads as many bytes as a header claims."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self.readline, self._readexactly = reader.readline, reader.readexactly

    async def readexactly(self, size: int) -> bytes:
        if size > _MAX_EVENT:
            raise RequestError(f"The event is over the limit of {_MAX_EVENT:,} bytes.")
        return await self._readexactly(size)


@asynccontextmanager
async def answering_wyoming(service: Service) -> AsyncIterator[None]:
    """Answer on the Wyoming port, if there is one, until the block ends."""
    if listener := service.settings.wyoming:
        server = await asyncio.start_server(partial(_converse, service), sock=listener, limit=_MAX_EVENT)
        with closing(server):
            yield
    else:
        yield


async def _converse(service: Service, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Answer one connection. Anything that is not Wyoming, such as a web page's request, ends it."""
    # asyncio would log a traceback for each connection that is open at shutdown.
    with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
        while event := await _next_event(reader, writer):
            if event.type == "describe":
                await async_write_event(_info(service).event(), writer)
            elif event.type in ("recognize", "transcript"):
                await async_write_event(_recognize(service, event), writer)


async def _next_event(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> Event | None:
    try:
        return await async_read_event(cast(asyncio.StreamReader, _CappedReader(reader)))
    except RequestError as error:
        await async_write_event(Error(str(error), "too-large").event(), writer)
    except (EOFError, AttributeError, KeyError, TypeError, RecursionError):  # the library checks no header
        pass
    return None


def _info(service: Service) -> Info:
    maker, release = Attribution("Purport", ""), version("purport")
    model = IntentModel(service.settings.model.name, maker, True, None, release, [service.engine.language])
    return Info(intent=[IntentProgram("purport", maker, True, "Purport", release, [model])])


def _recognize(service: Service, event: Event) -> Event:
    began, status = perf_counter(), 200
    try:
        utterance = msgspec.json.decode(json.dumps(event.data), type=_Utterance)  # half a surrogate fails
        engine, context = service.engine, utterance.context or {}
        result = engine.parse(utterance.text, previous=context.get(_PREVIOUS))
        known = _known_to_caller(context, service.settings.wyoming_areas)
        result = _deliverable(result, engine, known, one_value_each=event.type == "transcript")
        service.record([result])
        replies = service.settings.wyoming_replies
        confirmation = replies.get(result.intent or "", replies.get(""))
        reply = _reply(result, known, confirmation, context | {_PREVIOUS: result.to_dict()})
    except (msgspec.DecodeError, RecursionError, RequestError) as error:
        reply, status = Error(str(error).translate(_NO_TEMPLATE), "bad-request").event(), 422
    service.metrics.time_request("wyoming", status, perf_counter() - began)
    return reply


def _known_to_caller(context: dict[str, Any], areas: dict[str, str]) -> dict[str, str]:
    """Return values for what a result needs. Home Assistant names the satellite, and not its room."""
    known = {key: value for key, value in context.items() if value and isinstance(value, str)}
    for key in ("satellite_id", "device_id"):
        if known.get(key) in areas:
            known.setdefault("area", areas[known[key]])
            known.setdefault(_PREFERRED_AREA, areas[known[key]])
    return known


def _deliverable(result: Result, engine: Engine, known: dict[str, str], *, one_value_each: bool) -> Result:
    """Refuse what the client might obey only in part.

    A client that does not know `intents-start` acts on the first intent alone, and none says whether it does.
    """
    result, messages = complete(result, engine, known), engine.model.language_file.messages
    if result.refusal:
        return result
    if result.intent is None:
        return refused(result, Refusal("out_of_scope", messages.out_of_scope))
    counts = Counter(entity.name for entity in _entities(result, known))
    repeated = [name for name, count in counts.items() if count > 1]
    if repeated and one_value_each:  # Home Assistant would act on the last and drop the rest
        return refused(result, Refusal("ambiguous", messages.one_at_a_time.format(slot=repeated[0])))
    return result


def _entities(result: Result, known: dict[str, str]) -> list[Entity]:
    values = dict.fromkeys((slot.slot, slot.value) for slot in result.slots)
    values |= dict.fromkeys((name, known[name]) for name in (*result.needs, _PREFERRED_AREA) if name in known)
    return [Entity(name, value) for name, value in values]


def _reply(result: Result, known: dict[str, str], confirmation: str | None, context: dict[str, Any]) -> Event:
    if result.refusal:
        return NotRecognized(result.refusal.message.translate(_NO_TEMPLATE), context).event()
    return Intent(result.intent or "", _entities(result, known), confirmation, context).event()
