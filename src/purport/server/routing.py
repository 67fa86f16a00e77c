"""Turns a plain function from a request record to a reply record into a guarded and measured route.

The records are msgspec's, as the engine's are, so one call decodes and checks a body and one encodes a
reply. Going through Pydantic and FastAPI's dependencies would take longer than the parse does.
"""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import iscoroutinefunction
from time import perf_counter
from typing import Any, NamedTuple, get_type_hints

import msgspec
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ..errors import DataError, PurportError, RequestError
from .access import check_access, rasa_tokens
from .messages import Problem
from .service import Service

MAX_BODY = 4 * 2**20
_LONGEST_MESSAGE = 500
_FIELD = re.compile(r"(?:(?:unknown|required) field `(?P<name>.*?)`)?(?: - at `\$\.?(?P<path>.*)`)?$")


class Upload(NamedTuple):
    """A body that is a file, and not JSON."""

    data: bytearray
    query: QueryParams


@dataclass(frozen=True)
class Endpoint:
    """A GET route whose `answer` takes the service, or a POST route whose `answer` also takes a `body`.

    As in FastAPI, an answer that is not `async` runs in a thread, so that it holds up no other request.
    """

    path: str
    answer: Callable[..., Any]
    edits: bool = False
    max_body: int = MAX_BODY
    for_rasa: bool = False  # its clients send the token in their own ways
    problem: Callable[[int, Problem], msgspec.Struct] = lambda status, problem: problem

    @property
    def body_type(self) -> Any:
        return get_type_hints(self.answer).get("body")

    @property
    def reply_type(self) -> Any:
        return get_type_hints(self.answer)["return"]

    @property
    def method(self) -> str:
        return "POST" if self.body_type else "GET"

    def handler(self, service: Service) -> Callable[[Request], Any]:
        uploads = self.body_type is Upload
        decoder = msgspec.json.Decoder(self.body_type) if self.body_type and not uploads else None
        answer = self.answer if iscoroutinefunction(self.answer) else partial(asyncio.to_thread, self.answer)

        async def handle(request: Request) -> Response:
            began = perf_counter()
            try:
                if self.for_rasa:
                    body = await _read(request, self.max_body)
                    check_access(request, service.settings, edits=False, tokens=rasa_tokens(request, body))
                else:
                    check_access(request, service.settings, edits=self.edits)
                    body = await _read(request, self.max_body)
                arguments = (service, _decode(decoder, body)) if decoder else (service,)
                if uploads:
                    arguments = service, Upload(body, request.query_params)
                response = _respond(await answer(*arguments))
            except (HTTPException, PurportError) as error:
                status, problem = _diagnose(error)
                response = _respond(self.problem(status, problem), status)
                response.headers.update(getattr(error, "headers", None) or {})
            service.metrics.time_request(self.path, response.status_code, perf_counter() - began)
            return response

        return handle


async def _read(request: Request, limit: int) -> bytearray:
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise HTTPException(413, f"The body is over {limit:,} bytes, the limit. Send it in parts.")
    except ClientDisconnect as error:
        raise HTTPException(400, "The body was cut short.") from error
    return data


def _decode(decoder: msgspec.json.Decoder[Any], data: bytearray) -> object:
    try:
        return decoder.decode(data)
    except msgspec.ValidationError as error:
        # An unknown field's name is quoted in full, however long.
        message = str(error)[:_LONGEST_MESSAGE]
        found = _FIELD.search(message)
        field = ".".join(filter(None, (found["path"], found["name"]))) if found else ""
        raise RequestError(message, field or "body") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"The body must be JSON, in UTF-8: {error}") from error


def _respond(reply: object, status: int = 200) -> Response:
    if isinstance(reply, Response):
        return reply
    return Response(msgspec.json.encode(reply), status, media_type="application/json")


def _diagnose(error: HTTPException | PurportError) -> tuple[int, Problem]:
    if isinstance(error, HTTPException):
        return error.status_code, Problem(error.detail, "body" if error.status_code in (400, 413) else None)
    if isinstance(error, RequestError | DataError):
        return 422, Problem(str(error), getattr(error, "field", None))
    return 503, Problem(str(error))
