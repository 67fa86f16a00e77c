"""Purport's own routes. Each docstring is the route's description in the schema."""

import asyncio
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial, reduce
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec.structs import asdict
from starlette.responses import Response

from .. import lm
from ..data.records import Entry, Hypothesis
from ..engine.edits.browsing import Page
from ..engine.engine import Engine
from ..engine.results import Explanation, Result
from ..engine.standings import ListExplanation
from ..errors import RequestError
from . import messages
from .metrics import MEDIA_TYPE
from .routing import Endpoint
from .service import Service


async def parse(service: Service, body: messages.Utterance) -> Result:
    """Parse one text, which may follow up on the `previous` reply."""
    if body == messages.Utterance(text=body.text):  # no option is set, and nothing came before
        return await service.parse_with_others(body.text)
    run = partial(service.engine.parse, body.text, **turn_of(body))
    result = await asyncio.to_thread(run) if body.entries else run()  # indexing them takes long
    record_turn(service, body, result)
    return result


def parse_batch(service: Service, body: messages.Batch) -> messages.Results:
    """Parse many texts. The results are in the same order."""
    results = service.engine.parse_many(body.texts, contexts=body.contexts, **_options(body))
    service.record(results, body.contexts or (), alone=not body.entries)
    return messages.Results(results)


def parse_nbest(service: Service, body: messages.NBest) -> Result:
    """Choose among a recognizer's hypotheses, and parse that one."""
    engine = service.engine
    history = _history(engine, body.history)
    result = engine.parse_nbest(_hypotheses(body.nbest), history=history, **turn_of(body))
    record_turn(service, body, result)
    return result


def explain(service: Service, body: messages.Utterance) -> Explanation:
    """Parse one text, and show the words and catalog entries that decided it."""
    return service.engine.explain(body.text, **turn_of(body))


def explain_nbest(service: Service, body: messages.NBest) -> ListExplanation:
    """Choose among a recognizer's hypotheses, and show how the first 50 fared and why."""
    engine, hypotheses = service.engine, _hypotheses(body.nbest)
    return engine.explain_nbest(hypotheses, history=_history(engine, body.history), **turn_of(body))


def rescore(service: Service, body: messages.Rescoring) -> messages.Rescored:
    """Choose among a recognizer's hypotheses by the language model that `train --lm` stored."""
    engine = service.engine
    if engine.lm is None:
        raise RequestError("This model has no language model to rescore with. Train it with --lm.")
    heard = lm.Utterance(0, _hypotheses(body.nbest))
    (choice,) = lm.rescore(engine.lm, [heard], body.weights, history=_history(engine, body.history))
    return messages.Rescored(choice.text, choice.rank)


def describe_model(service: Service) -> messages.ModelSummary:
    """List the intents, with their domains, and the slots."""
    engine = service.engine
    slots = {
        key: messages.SlotSummary(s.name, s.closed, s.type, s.entries) for key, s in engine.slots.items()
    }
    name = service.settings.model.name
    classes = engine.model.classes
    varied = {known.intent for known in classes if known.fixed}
    fixed = {
        str(intent): [dict(c.fixed) for c in classes if c.intent == intent]
        for intent in sorted(varied, key=str)
    }
    summary = name, service.model.id, engine.language, dict(engine.intents), slots, fixed
    return messages.ModelSummary(
        *summary,
        lessons=len(engine.lessons),
        review=service.settings.review,
        recognizer=service.recognizer.name if service.recognizer else None,
    )


def search_catalog(service: Service, body: messages.Search) -> messages.Found:
    """Find a slot's entries that are spelled or sound like the text."""
    return messages.Found(service.engine.search(body.slot, body.text, body.limit))


def list_catalog(service: Service, body: messages.Listing) -> Page:
    """Give a page of a slot's entries, or of those that have the text in a name, alias, id or link."""
    return service.engine.list_entries(body.slot, body.text, offset=body.offset, limit=body.limit)


async def add_entries(service: Service, body: messages.Edit) -> messages.Edited:
    """Add entries to a slot's catalog. They are on disk before the reply, and outlast retraining."""
    return await _edit(service, body, Engine.add_entries)


async def remove_entries(service: Service, body: messages.Edit) -> messages.Edited:
    """Remove entries from a slot's catalog: all of a name, or the one with an id."""
    return await _edit(service, body, Engine.remove_entries)


async def replace_entries(service: Service, body: messages.Edit) -> messages.Edited:
    """Make these the only entries of a slot's catalog."""
    return await _edit(service, body, Engine.replace_entries)


async def health(service: Service) -> messages.Health:
    """Say that the server answers. It is "stale" while the folder holds a model that would not load."""
    problem = service.model.problem
    return messages.Health("stale" if problem else "ok", service.model.id, problem)


def metrics(service: Service) -> Response:
    """Give the metrics of all workers, for Prometheus."""
    return Response(service.metrics.exposition(), media_type=MEDIA_TYPE)


async def _edit(service: Service, body: messages.Edit, change: Callable[..., int]) -> messages.Edited:
    def edit(engine: Engine) -> messages.Edited:
        changed = change(engine, body.slot, _entries(body.entries), save=True)
        return messages.Edited(changed, engine.slots[body.slot].entries)

    return await service.change(edit)


def turn_of(body: messages.Utterance | messages.NBest) -> dict[str, Any]:
    return _options(body) | {"context": body.context, "previous": body.previous}


def record_turn(service: Service, body: messages.Utterance | messages.NBest, result: Result) -> None:
    service.record([result], [body.context], alone=body.previous is None and not body.entries)


def _options(body: messages.Options) -> dict[str, Any]:
    entries = {slot: [*_entries(given)] for slot, given in body.entries.items()} if body.entries else None
    return {
        "refuse": body.refuse,
        "threshold": body.threshold,
        "intents": body.intents,
        "entries": entries,
        "now": _now(body),
    }


def _now(body: messages.Options) -> datetime | None:
    if body.now and not 1900 <= body.now.year < 3000:
        raise RequestError("The year must be from 1900 to 2999.", "now")
    if body.timezone is None:
        return body.now
    try:
        zone = ZoneInfo(body.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise RequestError("Unknown timezone. Give a name such as Europe/Berlin.", "timezone") from error
    if body.now is None:
        return datetime.now(zone)
    return body.now.astimezone(zone) if body.now.tzinfo else body.now.replace(tzinfo=zone)


def _entries(given: messages.Entries) -> Iterator[Entry | str]:
    return (entry if isinstance(entry, str) else Entry(**asdict(entry)) for entry in given)


def _hypotheses(given: messages.Guesses) -> tuple[Hypothesis, ...]:
    return tuple(Hypothesis(g) if isinstance(g, str) else Hypothesis(g.text, g.score) for g in given)


def _history(engine: Engine, sentences: list[str]) -> lm.History | None:
    return reduce(engine.lm.advance_text, sentences, engine.lm.start()) if engine.lm else None


ENDPOINTS = [
    Endpoint("/v1/parse", parse),
    Endpoint("/v1/parse/nbest", parse_nbest),
    Endpoint("/v1/parse/batch", parse_batch),
    Endpoint("/v1/explain", explain),
    Endpoint("/v1/explain/nbest", explain_nbest),
    Endpoint("/v1/rescore", rescore),
    Endpoint("/v1/model", describe_model),
    Endpoint("/v1/catalog/search", search_catalog),
    Endpoint("/v1/catalog/list", list_catalog),
    Endpoint("/v1/catalog/add", add_entries, edits=True),
    Endpoint("/v1/catalog/remove", remove_entries, edits=True),
    Endpoint("/v1/catalog/replace", replace_entries, edits=True),
    Endpoint("/health", health),
    Endpoint("/metrics", metrics),
]
