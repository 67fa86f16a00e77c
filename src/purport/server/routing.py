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
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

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


class Route:
    """An endpoint as an ASGI application. Starlette's request and response objects would slow it."""

    def __init__(self, endpoint: Endpoint, service: Service) -> None:
        self._endpoint, self._service, answer = endpoint, service, endpoint.answer
        self._answer = answer if iscoroutinefunction(answer) else partial(asyncio.to_thread, answer)
        self._uploads = endpoint.body_type is Upload
        takes_json = endpoint.body_type and not self._uploads
        self._decoder = msgspec.json.Decoder(endpoint.body_type) if takes_json else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        endpoint, service, began = self._endpoint, self._service, perf_counter()
        try:
            if endpoint.for_rasa:
                body = await _read(receive, endpoint.max_body)
                check_access(scope, service.settings, edits=False, tokens=rasa_tokens(scope, body))
            else:
                check_access(scope, service.settings, edits=endpoint.edits)
                body = await _read(receive, endpoint.max_body)
            if self._decoder:
                reply = await self._answer(service, _decode(self._decoder, body))
            elif self._uploads:
                reply = await self._answer(service, Upload(body, QueryParams(scope["query_string"])))
            else:
                reply = await self._answer(service)
            status = 200
        except (HTTPException, PurportError) as error:
            status, problem = _diagnose(error)
            content = msgspec.json.encode(endpoint.problem(status, problem))
            reply = Response(content, status, getattr(error, "headers", None), "application/json")
        service.metrics.time_request(endpoint.path, status, perf_counter() - began)
        if isinstance(reply, Response):
            return await reply(scope, receive, send)
        content = msgspec.json.encode(reply)
        headers = [(b"content-length", b"%d" % len(content)), (b"content-type", b"application/json")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        return await send({"type": "http.response.body", "body": content})


async def _read(receive: Receive, limit: int) -> bytearray:
    data = bytearray()
    while (message := await receive())["type"] == "http.request":
        data += message.get("body", b"")
        if len(data) > limit:
            raise HTTPException(413, f"The body is over {limit:,} bytes, the limit. Send it in parts.")
        if not message.get("more_body"):
            return data
    raise HTTPException(400, "The body was cut short.")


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


def _diagnose(error: HTTPException | PurportError) -> tuple[int, Problem]:
    if isinstance(error, HTTPException):
        return error.status_code, Problem(error.detail, "body" if error.status_code in (400, 413) else None)
    if isinstance(error, RequestError | DataError):
        return 422, Problem(str(error), getattr(error, "field", None))
    return 503, Problem(str(error))
