"""Prometheus metrics. No label ever holds words from a request."""

from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

# The library's "latest" is 1.0.0, which it too sends only to a scraper that asks for it.
MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8"
_BUCKETS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1, 5)


class Metrics:
    """With `shared`, the figures of all workers are summed, through files that the library keeps."""

    def __init__(self, *, shared: bool) -> None:
        self._registry = CollectorRegistry()
        own = None if shared else self._registry
        if shared:
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        else:
            ProcessCollector(registry=own)
        seconds = Histogram(
            "purport_request_seconds", "Time to answer.", ["route", "status"], registry=own, buckets=_BUCKETS
        )
        results = Counter("purport_results", "Utterances parsed.", ["intent", "refusal"], registry=own)
        self._reloads = Counter("purport_model_reloads", "New models met.", ["outcome"], registry=own)
        # Finding a series by its labels costs more than counting in it.
        self._seconds, self._results = cache(seconds.labels), cache(results.labels)

    def time_request(self, route: str, status: int, seconds: float) -> None:
        self._seconds(route, status).observe(seconds)

    def count_result(self, intent: str | None, refusal: str | None) -> None:
        self._results(intent or "", refusal or "").inc()

    def count_reload(self, outcome: str) -> None:
        self._reloads.labels(outcome).inc()

    def exposition(self) -> bytes:
        return generate_latest(self._registry)
