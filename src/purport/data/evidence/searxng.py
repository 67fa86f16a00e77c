"""Live search through SearXNG's JSON API."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from ...errors import DataError
from .cache import open_answers
from .services import Service, ServiceError, open_service

log = logging.getLogger(__name__)

_DAYS_KEPT = 30
_FAILURES_IN_A_ROW = 20
# At the start of a word, these choose an engine, a language or a timeout, or redirect to another site.
_OPERATORS = re.compile(r"(?<!\S)[!:<?]+")

Results = list[tuple[str, str]]  # URL, snippet


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Page(Struct):
    results: list[_Result]
    unresponsive_engines: list[object] = []


def search(url: str, names: Sequence[str], language: str) -> Iterator[Results]:
    """Yield the first page of results for each name. A search that fails yields none, and is not stored."""
    interval = _interval()
    parts = urlsplit(url)
    address = parts._replace(path=parts.path.rstrip("/").removesuffix("/search") + "/search").geturl()
    failed = in_a_row = 0
    with open_service(address, interval) as service, open_answers(address, language) as answers:
        for number, name in enumerate(names):
            results = answers.recall(name, Results)
            if results is None:
                if number % 50 == 0:
                    minutes = (len(names) - number) * interval / 60
                    log.info("Searching for name %d of %d; %.0f min left", number + 1, len(names), minutes)
                results = _ask(service, name, language)
                in_a_row = in_a_row + 1 if results is None else 0
                if results is not None:
                    answers.remember({name: results}, _DAYS_KEPT)
            if in_a_row == _FAILURES_IN_A_ROW:
                raise service.failure("gets no answer from its engines")
            failed += results is None
            yield results or []
    if failed:
        log.warning("%d searches failed, as engines did not respond. The next run tries them again.", failed)


def _interval() -> float:
    rate = os.environ.get("PURPORT_SEARCH_RATE", "1")
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", rate) or float(rate) == 0:
        raise DataError(f"PURPORT_SEARCH_RATE is {rate!r}. Set it to a number of searches a second.")
    return 1 / float(rate)


def _ask(service: Service, name: str, language: str) -> Results | None:
    """Return the results, or None if there are none because engines did not respond."""
    words = " ".join(_OPERATORS.sub("", name).split())[:400]
    if not words:
        return []
    reply = service.post({"q": words, "format": "json", "language": language}, "application/json")
    if reply.status == 403:
        raise ServiceError(f"{service.name} refuses JSON. Add 'json' to search.formats in its settings.yml.")
    try:
        page = msgspec.json.decode(reply.body, type=_Page)
    except (msgspec.DecodeError, RecursionError):
        page = None
    if page is None or reply.status != 200:
        raise service.refusal(reply, "search results")
    results = [(hit.url, f"{hit.title or ''} {hit.content or ''}") for hit in page.results if hit.url]
    return None if not results and page.unresponsive_engines else results
