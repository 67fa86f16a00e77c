"""A Wyoming intent service for any model. `purport.home_assistant` has one that knows the home."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from functools import partial
from time import perf_counter
from typing import Any

from msgspec.structs import replace
from wyoming.event import Event
from wyoming.intent import Entity, Intent, NotRecognized

from ..engine.engine import Engine
from ..engine.results import Command, Refusal, Result
from ..engine.shapes.fields import complete, refused
from .service import Service
from .wyoming_events import NO_TEMPLATE, Conversations, Utterance, events_of, info, start_server

_PREFERRED_AREA = "preferred_area_id"  # by this, Home Assistant chooses among devices of one name
_PREVIOUS = "purport_previous"  # the key of the last result, in the context that a client hands back


@asynccontextmanager
async def answering_wyoming(service: Service) -> AsyncIterator[None]:
    """Answer on the Wyoming port, if there is one, until the block ends."""
    if listener := service.settings.wyoming:
        server = await start_server(
            lambda: info(service.settings.model.name, service.engine.language),
            partial(_recognize, service, Conversations()),
            partial(service.metrics.time_request, "wyoming", 422, 0.0),
            sock=listener,
        )
        with closing(server):
            yield
    else:
        yield


async def _recognize(service: Service, recent: Conversations[Result], utterance: Utterance) -> list[Event]:
    began, engine, context = perf_counter(), service.engine, utterance.context
    previous = context.get(_PREVIOUS, recent.take(context))
    result = engine.parse(utterance.text, previous=previous)
    known = _known_to_caller(context, service.settings.wyoming_areas)
    result = _deliverable(result, engine, known, utterance)
    recent.keep(context, result)
    service.record([result], alone=previous is None)
    replies, context = service.settings.wyoming_replies, context | {_PREVIOUS: result.to_dict()}
    intents = [
        Intent(name, _entities(command, known), replies.get(name, replies.get("")), context)
        for command in result.commands
        if (name := command.intent)
    ]
    service.metrics.time_request("wyoming", 200, perf_counter() - began)
    if result.refusal:
        return [NotRecognized(result.refusal.message.translate(NO_TEMPLATE), context).event()]
    return events_of(intents)


def _known_to_caller(context: dict[str, Any], areas: dict[str, str]) -> dict[str, str]:
    """Return values for what a result needs. Home Assistant names the satellite, and not its room."""
    known = {key: value for key, value in context.items() if value and isinstance(value, str)}
    for key in ("satellite_id", "device_id"):
        if known.get(key) in areas:
            known.setdefault("area", areas[known[key]])
            known.setdefault(_PREFERRED_AREA, areas[known[key]])
    return known


def _deliverable(result: Result, engine: Engine, known: dict[str, str], utterance: Utterance) -> Result:
    """Refuse what the client might obey only in part."""
    messages, alone = engine.model.language_file.messages, result
    if utterance.takes_several and result.then:
        alone = replace(result, then=(), needs=tuple(name for each in result.commands for name in each.needs))
    if (checked := complete(alone, engine, known)).refusal:
        # An answer to its question would mend one command and lose the others.
        return replace(checked, needs=(), slots=[]) if alone is not result else checked
    if result.intent is None:
        return refused(result, Refusal("out_of_scope", messages.out_of_scope))
    for command in result.commands if utterance.kind == "transcript" else ():
        counts = Counter(entity.name for entity in _entities(command, known))
        # Home Assistant would act on the last and drop the rest.
        if repeated := [name for name, count in counts.items() if count > 1]:
            return refused(result, Refusal("ambiguous", messages.one_at_a_time.format(slot=repeated[0])))
    return result


def _entities(command: Result | Command, known: dict[str, str]) -> list[Entity]:
    values = dict.fromkeys((slot.slot, slot.value) for slot in command.slots)
    values |= dict.fromkeys(
        (name, known[name]) for name in (*command.needs, _PREFERRED_AREA) if name in known
    )
    return [Entity(name, value) for name, value in values]
