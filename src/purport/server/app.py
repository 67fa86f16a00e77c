"""One worker's application: the routes, the playground's files, and the tasks that run beside them."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

import starlette.routing
from fastapi import FastAPI, Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from . import api, audio, rasa, teaching
from .routing import Endpoint, Route
from .schema import describe
from .service import Service
from .settings import Settings
from .wyoming_service import answering_wyoming
from .wyoming_speech import transcribing

# These hold nothing of the model, so they need no token: the page asks for it.
_PLAYGROUND = files(__package__).joinpath("playground")
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(settings: Settings) -> ASGIApp:
    gc.set_threshold(50_000)  # an edit makes many objects, and every request waits for a collection
    # A request takes the GIL from an edit several times, waiting this long for each.
    sys.setswitchinterval(0.0005)
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        watching = asyncio.create_task(service.watch())
        async with answering_wyoming(service), transcribing(service):
            yield
        watching.cancel()
        service.collector.flush()

    # FastAPI's own pages would load scripts from a CDN, and its telemetry can be switched on from outside.
    app = FastAPI(
        lifespan=lifespan,
        openapi_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    endpoints = [*api.ENDPOINTS, *audio.ENDPOINTS, *teaching.ENDPOINTS, *rasa.ENDPOINTS]
    schema = describe(endpoints)
    endpoints.append(Endpoint("/openapi.json", lambda service: schema))
    routes = {(endpoint.method, endpoint.path): Route(endpoint, service) for endpoint in endpoints}
    app.router.routes += [
        starlette.routing.Route(path, route, methods=[method]) for (method, path), route in routes.items()
    ]
    for file in _PLAYGROUND.iterdir():
        if media_type := _MEDIA_TYPES.get(file.name.rpartition(".")[2]):
            app.add_route(f"/{file.name}".replace("index.html", ""), _file(file.read_bytes(), media_type))

    async def shortcut(scope: Scope, receive: Receive, send: Send) -> None:
        """Spare an exact match the middleware, which has nothing to do for it."""
        await routes.get((scope.get("method", ""), scope.get("path", "")), app)(scope, receive, send)

    return shortcut


def _file(content: bytes, media_type: str) -> Callable[[Request], Any]:
    async def send(request: Request) -> Response:
        return Response(content, headers=_PAGE_HEADERS, media_type=media_type)

    return send
