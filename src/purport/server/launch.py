"""Checks the model, opens the ports, and runs one worker or several."""

import logging
import os
import socket
from contextlib import ExitStack, suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from secrets import token_urlsafe
from typing import Any
from urllib.parse import quote

from starlette.types import ASGIApp
from uvicorn import Config, Server
from uvicorn.supervisors import Multiprocess

from ..errors import PurportError
from .app import create_app
from .collector import Collector
from .live_model import load_ready
from .peers import make_commons
from .recognizing import ready_recognizer
from .settings import Settings

_log = logging.getLogger(__name__)
_UVICORN: dict[str, Any] = {
    "ws": "none",
    "lifespan": "on",
    "log_level": "warning",
    "access_log": False,  # Rasa's clients put the token in the address
    "proxy_headers": False,
    "server_header": False,
    "timeout_graceful_shutdown": 10,
    "timeout_worker_healthcheck": 60,
}


def launch(
    model: Path,
    *,
    host: str,
    port: int,
    token: str | None,
    workers: int,
    wyoming_host: str,
    wyoming_port: int | None,
    wyoming_replies: dict[str, str],
    wyoming_areas: dict[str, str],
    wyoming_speech_port: int | None,
    recognizer: str | None,
    log_utterances: bool,
    threshold: float | None,
    review: bool,
    review_size: int,
    review_days: float,
) -> None:
    """Serve until interrupted."""
    token = (token or "").strip()  # no header can carry the line end that a secrets file leaves
    with ExitStack() as cleanup, suppress(KeyboardInterrupt):
        http = cleanup.enter_context(_listen(host, port, "--port"))
        wyoming, wyoming_speech = (
            None if number is None else cleanup.enter_context(_listen(wyoming_host, number, option))
            for number, option in (
                (wyoming_port, "--wyoming-port"),
                (wyoming_speech_port, "--wyoming-speech-port"),
            )
        )
        settings = Settings(
            model=model.absolute(),
            token=token or token_urlsafe(24),
            loopback=_is_loopback(http),
            commons=Path(cleanup.enter_context(make_commons())) if workers > 1 else None,
            wyoming=wyoming,
            wyoming_replies=wyoming_replies,
            wyoming_areas=wyoming_areas,
            wyoming_speech=wyoming_speech,
            recognizer=recognizer,
            log_utterances=log_utterances,
            threshold=threshold,
            review=review,
            review_size=review_size,
            review_days=review_days,
            log_level=logging.getLogger("purport").getEffectiveLevel(),
        )
        if workers == 1:
            run = partial(Server(Config(create_app(settings), **_UVICORN)).run, [http])
        else:
            # These fail here, once, and leave the kernels compiled for every worker.
            ready_recognizer(recognizer, load_ready(model))
            Collector(settings)
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(settings.commons)
            config = Config(partial(_start_worker, settings), factory=True, workers=workers, **_UVICORN)
            run = partial(Multiprocess(config, [http]).run)
        _announce(settings, http, show_token=not token)
        run()


def _start_worker(settings: Settings) -> ASGIApp:
    """Make the application in a fresh process, which has none of the command line's logging."""
    log = logging.getLogger("purport")
    log.setLevel(settings.log_level)
    log.addHandler(logging.StreamHandler())
    return create_app(settings)


def _listen(host: str, port: int, option: str) -> socket.socket:
    if not host:  # the system would take this for every address
        raise PurportError("The host is empty. Give an address, such as 127.0.0.1.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise PurportError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another {option}."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _announce(settings: Settings, http: socket.socket, *, show_token: bool) -> None:
    for name, listener in (("Speech-to-text", settings.wyoming_speech), ("Wyoming", settings.wyoming)):
        if listener and _is_loopback(listener):
            _log.info("%s is at tcp://%s", name, _address(listener))
        elif listener:
            _log.warning("%s is at tcp://%s, open to all who can reach it", name, _address(listener))
    if show_token:  # even under --quiet, as there is no other way to learn it
        _log.warning("Serving at http://%s/#token=%s", _address(http), quote(settings.token))
    else:
        _log.info("Serving at http://%s/", _address(http))
