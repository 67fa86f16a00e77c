"""Asks a web service politely, and keeps its answers so that a run can resume."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from hashlib import sha256
from importlib.metadata import version
from typing import Any, NamedTuple

import msgspec
from platformdirs import user_cache_path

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


class Service:
    """One request at a time, `interval` seconds apart or more."""

    def __init__(self, url: str, interval: float, client: Any, store: sqlite3.Connection) -> None:
        self._httpx = require("httpx", "evidence")
        try:
            self._url = self._httpx.URL(url)
        except self._httpx.InvalidURL as error:
            raise ServiceError(f"This is not a URL: {error}. Correct it.") from error
        self.name = str(self._url.copy_with(username=None, password=None, query=None))  # with no secrets
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise ServiceError(f"{self.name} is not a web address. Start it with http:// or https://.")
        self._interval, self._client, self._store = interval, client, store
        self._scope = sha256(url.encode()).hexdigest()
        self._not_before = 0.0

    def recall(self, question: str, shape: Any) -> Any:
        """Return the stored answer, or None."""
        query = "SELECT answer FROM answers WHERE service = ? AND question = ?"
        row = self._store.execute(query, (self._scope, question)).fetchone()
        return msgspec.json.decode(row[0], type=shape) if row else None

    def remember(self, answers: dict[str, Any], days: float) -> None:
        expiry = time.time() + days * 86_400
        rows = [
            (self._scope, asked, msgspec.json.encode(answer), expiry) for asked, answer in answers.items()
        ]
        with self._store:
            self._store.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)

    def post(self, form: dict[str, str], accept: str, final: tuple[int, ...] = ()) -> Reply:
        """Return the first reply that is not a passing fault, or whose status is in `final`."""
        for attempt in range(_ATTEMPTS):
            time.sleep(max(self._not_before - time.monotonic(), 0))
            wait = 2.0**attempt
            try:
                reply = self._send(form, accept)
            except self._httpx.RequestError as error:
                if 504 in final and isinstance(
                    error, self._httpx.ReadTimeout | self._httpx.RemoteProtocolError
                ):
                    return Reply(
                        504, {}, b""
                    )  # a server that streams can report a timeout only by hanging up
                problem = str(error) or type(error).__name__
            else:
                self._not_before = time.monotonic() + self._interval
                if reply.status not in _PASSING or reply.status in final:
                    return reply
                problem = f"status {reply.status}"
                wait = max(wait, _seconds_until(reply.headers.get("Retry-After", "")))
            if wait > _LONGEST_WAIT:
                raise self.failure(f"asks for a pause of {wait:,.0f} seconds")
            if attempt + 1 < _ATTEMPTS:
                log.info("%s: %s. Trying again in %.0f s.", self.name, problem, wait)
            self._not_before = time.monotonic() + max(wait, self._interval)
        raise self.failure(f"failed {_ATTEMPTS} times ({problem})")

    def failure(self, what: str) -> ServiceError:
        return ServiceError(f"{self.name} {what}. Its answers so far are kept: run again later to go on.")

    def refusal(self, reply: Reply, wanted: str) -> ServiceError:
        moved = reply.headers.get("Location")
        advice = f"It points to {moved[:200]!r}: give that address." if moved else "Check the address."
        if reply.status == 400:
            advice = f"It says {reply.body[:200].decode(errors='replace')!r}."
        return ServiceError(f"{self.name} answered with status {reply.status} and no {wanted}. {advice}")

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
    path = user_cache_path("purport", ensure_exists=True) / "answers.sqlite"
    try:
        with (
            closing(sqlite3.connect(path, timeout=60)) as store,
            httpx.Client(headers={"User-Agent": agent}, timeout=_TIMEOUT) as client,
        ):
            with store:
                store.execute(
                    "CREATE TABLE IF NOT EXISTS answers (service, question, answer, expiry, "
                    "PRIMARY KEY (service, question))"
                )
                store.execute("DELETE FROM answers WHERE expiry < ?", (time.time(),))
            yield Service(url, interval, client, store)
    except sqlite3.Error as error:
        raise PurportError(f"{path}: {error}. Free some space, or delete this cache.") from error


def _seconds_until(retry_after: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
