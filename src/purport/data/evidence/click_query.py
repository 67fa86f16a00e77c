"""The SQL that checks and sums click logs, in what DuckDB and Spark have in common."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from .click_logs import Log
from .malformed import Tally

log = logging.getLogger(__name__)

Rows = list[tuple[str, str, float]]  # query and URL as written, clicks

BATCH = 4096
SOUND = "coalesce(clicks >= 0 AND clicks < 1e15, false)"
_GROUPED = '^[" ]*[1-9][0-9]{0,2}([,. ’\xa0\u202f][0-9]{3})+[" ]*$'


def checked_rows(number: int, part: Log, mark: str, broken: str = "false") -> str:
    """Return SQL for a view's rows, whose clicks are null where the row is malformed. `mark` quotes names."""
    query, url, count = (
        mark + part.columns[name].replace(mark, 2 * mark) + mark if name in part.columns else None
        for name in ("query", "url", "count")
    )
    clicks = f"try_cast({count} AS DOUBLE)" if count else "1"
    if count and part.counts_are_text:
        clicks = f"""CASE WHEN length({count}) > 4 AND regexp_extract({count}, '{_GROUPED}', 0) <> ''
            THEN try_cast(translate({count}, ',." ’\xa0\u202f', '') AS DOUBLE) ELSE {clicks} END"""
    if part.kind == "json":
        broken = f"{query} IS NULL"
    return f"""
        SELECT {number} + file_number AS part, CAST({query} AS STRING) AS query, CAST({url} AS STRING) AS url,
            CASE WHEN {broken} THEN NULL WHEN {count or 1} IS NULL THEN 1 ELSE {clicks} END AS clicks
        FROM log{number}"""


def totals(selections: Sequence[str]) -> str:
    """Return the query. Malformed rows are counted under their log's number, in place of a URL."""
    return f"""
        SELECT CASE WHEN faulty IS NULL THEN query END, coalesce(CAST(faulty AS STRING), url),
            CAST(total AS DOUBLE)
        FROM (
            SELECT query, url, CASE WHEN {SOUND} THEN NULL ELSE part END AS faulty,
                sum(CASE WHEN {SOUND} THEN clicks ELSE 1 END) AS total
            FROM ({" UNION ALL ".join(selections)}) AS checked GROUP BY 1, 2, 3
        ) AS summed
        WHERE faulty IS NOT NULL OR (query <> '' AND url <> '')"""


def set_aside_faults(rows: list[Any], faults: Counter[int]) -> Rows:
    """Return the totals among the query's rows, and add the rest to their log's count of faults."""
    sound = [row for row in rows if row[0] is not None]
    if len(sound) < len(rows):
        for _, part, count in (row for row in rows if row[0] is None):
            faults[int(part)] += int(count)
    return sound


def report(
    part: Log, selection: str, malformed: int, first_line: int | None, run: Callable[[str], Any]
) -> None:
    """Warn of a log's malformed rows, or raise if they are most of it."""
    sound = f"SELECT 1 FROM ({selection}) AS checked WHERE {SOUND} LIMIT {malformed}"  # enough to judge by
    enough = f"SELECT count(*) FROM ({sound}) AS few"
    expected = "a query, a URL and, under any heading for it, a count"
    log.warning(Tally(part.path, expected, run(enough)[0][0], malformed, first_line).warning())
