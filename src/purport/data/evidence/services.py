"""Asks a web service politely."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any, NamedTuple

from ...errors import PurportError, require

log = logging.getLogger(__name__)

_ATTEMPTS = 5
_TIMEOUT = 70  # seconds; Wikidata gives a query 60
_LONGEST_WAIT = 900
_LARGEST_REPLY = 1 << 26
_PASSING = (408, 429, 500, 502, 503, 504)


class ServiceError(PurportError):
    """A web service failed or refused."""


class Reply(NamedTuple):
    status: int
    headers: Any
    body: bytes


class _PassingError(Exception):
    """A fault that may be gone by the next attempt."""

    def __init__(self, problem: str, retry_after: str = "") -> None:
        super().__init__(problem)
        self.pause = _seconds_until(retry_after)


class Service:
    """One request at a time, `interval` seconds apart or more."""

    def __init__(self, url: str, interval: float, client: Any) -> None:
        self._httpx, tenacity = require("httpx", "evidence"), require("tenacity", "evidence")
        try:
            self._url = self._httpx.URL(url)
        except self._httpx.InvalidURL as error:
            raise ServiceError(f"This is not a URL: {error}. Correct it.") from error
        self.name = str(self._url.copy_with(username=None, password=None, query=None))  # with no secrets
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise ServiceError(f"{self.name} is not a web address. Start it with http:// or https://.")
        self._interval, self._client, self._not_before = interval, client, 0.0
        backoff = tenacity.wait_exponential(min=interval)
        self._retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            stop=tenacity.stop_after_attempt(_ATTEMPTS),
            wait=lambda attempt: max(backoff(attempt), attempt.outcome.exception().pause),
            before_sleep=self._announce,
            sleep=time.sleep,
            reraise=True,
        )

    def post(self, form: dict[str, str], accept: str, final: tuple[int, ...] = ()) -> Reply:
        """Return the first reply that is not a passing fault, or whose status is in `final`."""
        time.sleep(max(self._not_before - time.monotonic(), 0))
        try:
            reply: Reply = self._retrying(self._attempt, form, accept, final)
        except _PassingError as error:
            raise self.failure(f"failed {_ATTEMPTS} times ({error})") from error
        self._not_before = time.monotonic() + self._interval
        return reply

    def failure(self, what: str) -> ServiceError:
        return ServiceError(f"{self.name} {what}. Its answers so far are kept: run again later to go on.")

    def refusal(self, reply: Reply, wanted: str) -> ServiceError:
        advice = "Check the address."
        if moved := reply.headers.get("Location"):
            advice = f"It points to {moved[:200]!r}: give that address."
        elif reply.status == 400:
            advice = f"It says {reply.body[:200].decode(errors='replace')!r}."
        elif reply.status in (401, 403):
            advice = "Put any user name and password in the address, and your own address in PURPORT_CONTACT."
        return ServiceError(f"{self.name} answered with status {reply.status} and no {wanted}. {advice}")

    def _attempt(self, form: dict[str, str], accept: str, final: tuple[int, ...]) -> Reply:
        try:
            reply = self._send(form, accept)
        except self._httpx.RequestError as error:
            if 504 in final and isinstance(error, self._httpx.ReadTimeout | self._httpx.RemoteProtocolError):
                return Reply(504, {}, b"")  # a server that streams can report a timeout only by hanging up
            raise _PassingError(str(error) or type(error).__name__) from error
        if reply.status in _PASSING and reply.status not in final:
            raise _PassingError(f"status {reply.status}", reply.headers.get("Retry-After", ""))
        return reply

    def _announce(self, attempt: Any) -> None:
        if attempt.upcoming_sleep > max(_LONGEST_WAIT, self._interval):
            raise self.failure(f"asks for a pause of {attempt.upcoming_sleep:,.0f} seconds")
        log.info(
            "%s: %s. Trying again in %.0f s.", self.name, attempt.outcome.exception(), attempt.upcoming_sleep
        )

    def _send(self, form: dict[str, str], accept: str) -> Reply:
        body, deadline = bytearray(), time.monotonic() + 2 * _TIMEOUT
        with self._client.stream("POST", self._url, data=form, headers={"Accept": accept}) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _LARGEST_REPLY or time.monotonic() > deadline:
                    raise self.failure("sends a reply that is too long or too slow")
        return Reply(response.status_code, response.headers, bytes(body))


@contextmanager
def open_service(url: str, interval: float) -> Iterator[Service]:
    httpx = require("httpx", "evidence")
    contact = os.environ.get("PURPORT_CONTACT", "no contact given")
    contact = " ".join(contact.encode("ascii", "replace").decode().split())
    agent = f"purport-bot/{version('purport')} ({contact}) httpx/{httpx.__version__}"
    with httpx.Client(headers={"User-Agent": agent}, timeout=_TIMEOUT) as client:
        yield Service(url, interval, client)


def _seconds_until(retry_after: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
