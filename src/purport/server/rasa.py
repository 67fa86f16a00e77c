"""Rasa's routes, for its existing clients."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from ..engine.shapes import rasa_shortcut, to_rasa
from .messages import Problem, Text
from .routing import Endpoint
from .service import Service

_VERSION = "3.6.21"  # the release of Rasa whose API this follows
_REASONS = {401: "NotAuthenticated", 403: "NotAuthorized", 503: "ParsingError"}


class RasaMessage(Struct):
    text: Text | Annotated[list[Text], Meta(min_length=1)]


class RasaFailure(Struct):
    version: str
    status: str
    message: str
    reason: str
    details: dict[str, str | None]
    help: str | None
    code: int


async def rasa_parse(service: Service, body: RasaMessage) -> dict[str, Any]:
    """Parse one text, and answer as Rasa does."""
    engine, text = service.engine, body.text if isinstance(body.text, str) else body.text[0]
    if shortcut := rasa_shortcut(text, engine):
        return shortcut
    return to_rasa(await service.parse_with_others(text), engine)


def rasa_status(service: Service) -> dict[str, Any]:
    """Name the model, as Rasa does. Its id changes with each retrain."""
    name = service.settings.model.name
    return {"model_file": name, "model_id": service.model.id, "num_active_training_jobs": 0}


def rasa_version(service: Service) -> dict[str, Any]:
    """Give the release of Rasa whose API these routes follow."""
    return {"version": _VERSION, "minimum_compatible_version": _VERSION}


def _failure(status: int, problem: Problem) -> RasaFailure:
    reason = _REASONS.get(status, "BadRequest")
    return RasaFailure(_VERSION, "failure", problem.error, reason, {"parameter": problem.field}, None, status)


ENDPOINTS = [
    Endpoint(path, answer, for_rasa=True, problem=_failure)
    for path, answer in (("/model/parse", rasa_parse), ("/status", rasa_status), ("/version", rasa_version))
]
