"""Turns a plain function from a request record to a reply record into a guarded, measured, documented route.

The records are msgspec's, as the engine's are, so one call decodes and checks a body and one encodes a
reply. Going through Pydantic and FastAPI's dependencies would take longer than the parse does.
"""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import getdoc, iscoroutinefunction
from time import perf_counter
from typing import Any, get_type_hints

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ..errors import DataError, PurportError, RequestError
from .access import check_access
from .messages import Problem
from .service import Service

MAX_BODY = 4 * 2**20
_FIELD = re.compile(r"(?:(?:unknown|required) field `(.*?)`)?(?: - at `\$\.?(.*)`)?$")


@dataclass(frozen=True)
class Endpoint:
    """A GET route whose `answer` takes the service, or a POST route whose `answer` also takes a `body`.

    As in FastAPI, an answer that is not `async` runs in a thread, so that it holds up no other request.
    """

    path: str
    answer: Callable[..., Any]
    edits: bool = False
    token_in_query: bool = False
    problem: Callable[[int, Problem], msgspec.Struct] = lambda status, problem: problem

    @property
    def body_type(self) -> Any:
        return get_type_hints(self.answer).get("body")

    @property
    def method(self) -> str:
        return "POST" if self.body_type else "GET"

    def handler(self, service: Service) -> Callable[[Request], Any]:
        decode = msgspec.json.Decoder(self.body_type).decode if self.body_type else None
        answer = self.answer if iscoroutinefunction(self.answer) else partial(asyncio.to_thread, self.answer)

        async def handle(request: Request) -> Response:
            began = perf_counter()
            try:
                check_access(request, service.settings, edits=self.edits, token_in_query=self.token_in_query)
                arguments = (service, decode(await _read(request))) if decode else (service,)
                response = _respond(await answer(*arguments))
            except (HTTPException, PurportError, msgspec.DecodeError, UnicodeError, RecursionError) as error:
                status, problem = _diagnose(error)
                response = _respond(self.problem(status, problem), status)
                response.headers.update(getattr(error, "headers", None) or {})
            service.metrics.time_request(self.path, response.status_code, perf_counter() - began)
            return response

        return handle


def describe(endpoints: list[Endpoint], version: str) -> dict[str, Any]:
    """Return the OpenAPI schema, made from the types that the answers declare."""
    replies = {e: get_type_hints(e.answer)["return"] for e in endpoints}
    problems = {e: type(e.problem(400, Problem(""))) for e in endpoints}
    every = {*replies.values(), *problems.values(), *(e.body_type for e in endpoints)} - {None, Response}
    types = sorted(every, key=str)
    schemas, components = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    content = {
        kind: {"application/json": {"schema": schema}} for kind, schema in zip(types, schemas, strict=True)
    }

    def operation(endpoint: Endpoint) -> dict[str, Any]:
        answer = content.get(replies[endpoint], {"text/plain": {}})
        responses = {"200": {"description": "The answer.", "content": answer}}
        for status, meaning in (("4XX", "The request was refused."), ("503", "The model folder failed.")):
            responses[status] = {"description": meaning, "content": content[problems[endpoint]]}
        described: dict[str, Any] = {
            "operationId": endpoint.answer.__name__,
            "description": getdoc(endpoint.answer),
            "responses": responses,
            "security": [{"token": []}, *([] if endpoint.edits else [{}])],
        }
        if endpoint.body_type:
            described["requestBody"] = {"required": True, "content": content[endpoint.body_type]}
        return described

    return {
        "openapi": "3.1.0",
        "info": {"title": "Purport", "version": version},
        "paths": {endpoint.path: {endpoint.method.lower(): operation(endpoint)} for endpoint in endpoints},
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


async def _read(request: Request) -> bytearray:
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_BODY:
                raise HTTPException(
                    413, f"The body is over the limit of {MAX_BODY:,} bytes. Send it in parts."
                )
    except ClientDisconnect as error:
        raise HTTPException(400, "The body was cut short.") from error
    return data


def _respond(reply: object, status: int = 200) -> Response:
    if isinstance(reply, Response):
        return reply
    return Response(msgspec.json.encode(reply), status, media_type="application/json")


def _diagnose(error: Exception) -> tuple[int, Problem]:
    if isinstance(error, HTTPException):
        return error.status_code, Problem(error.detail)
    if isinstance(error, msgspec.ValidationError):
        found = _FIELD.search(str(error))
        field = ".".join(filter(None, (found[2], found[1]))) if found else ""
        return 422, Problem(str(error), field or "body")
    if isinstance(error, RequestError | DataError):
        return 422, Problem(str(error), getattr(error, "field", None))
    if isinstance(error, PurportError):
        return 503, Problem(str(error))
    return 400, Problem(f"The body must be JSON, in UTF-8: {error}", "body")
