"""Sums click logs by query and URL, out of core: on DuckDB, or by the same query on Spark."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from ...errors import DataError, require
from ..tables.parquet import connect, literal_path
from .cache import scratch_folder
from .click_logs import Log, describe_log, find_logs
from .click_query import BATCH, SOUND, Rows, checked_rows, report, set_aside_faults, totals
from .click_spark import on_spark

log = logging.getLogger(__name__)

_SITE = re.compile(r'[" ]*(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/?#@]*@)?(?:www\.)?([^/?#:" ]*)')
_MEMORY = "1GB"  # past this, DuckDB spills to disk


def site_of(url: str) -> str:
    return _SITE.match(url.lower())[1]  # type: ignore[index]


def sum_clicks(paths: Sequence[Path], spark: str | None = None) -> Iterator[Rows]:
    """Yield the totals in batches. Text is left as written, as each engine folds it in its own way."""
    duckdb = require("duckdb", "evidence")
    with (
        scratch_folder() as scratch,
        connect(memory_limit=_MEMORY, temp_directory=scratch, preserve_insertion_order=False) as database,
    ):
        reading = ""
        try:
            logs: list[Log] = []
            for number, path in enumerate(find_logs(paths)):
                reading = str(path)
                logs += filter(None, [describe_log(path, Path(scratch, f"{number}.txt"), database)])
            reading = ", ".join(map(str, paths))
            if logs:
                log.info("Summing the clicks in %s", reading)
                yield from on_spark(logs, spark) if spark else _on_duckdb(logs, database)
        except duckdb.Error as error:
            raise DataError(f"{reading}: {str(error).splitlines()[0]}. Check the file.") from error


def _on_duckdb(logs: list[Log], database: Any) -> Iterator[Rows]:
    def layout(part: Log) -> str:
        return repr(part._replace(path=Path(), readable=Path()))

    # Like files share one scan, as each scan holds memory that cannot be spilled.
    logs = sorted(logs, key=layout)
    selections, first = [], 0
    for _, (*group,) in groupby(logs, layout):
        selections.append(_select(database, first, group, "store_rejects"))
        first += len(group)
    faults: Counter[int] = Counter()
    result = database.execute(totals(selections))
    while rows := result.fetchmany(BATCH):
        yield set_aside_faults(rows, faults)
    _report_faults(database, logs, faults)


def _select(database: Any, number: int, parts: list[Log], on_fault: str) -> str:
    """Define a view of logs that are laid out alike, and return the SQL for its checked rows."""
    part, paths = parts[0], ", ".join(_text(literal_path(one.readable)) for one in parts)
    source = f"[{paths}], hive_partitioning = false"
    names = [f"c{at}" for at in range(len(part.header.names))] or part.columns.values()
    columns = ", ".join(f"{_text(name)}: 'VARCHAR'" for name in names)
    typed = f"{source}, columns = {{{columns}}}, compression = '{'gzip' if part.gzipped else 'none'}'"
    reader = {
        "parquet": f"read_parquet({source}, binary_as_string = true)",
        "json": f"read_json({typed}, format = 'newline_delimited', ignore_errors = true)",
        "separated": f"""read_csv({typed}, auto_detect = false, header = {part.header.line > 0},
            delim = {_text(part.header.separator)}, quote = {_text(part.quote)}, escape = {_text(part.quote)},
            {on_fault} = true)""",
    }[part.kind]
    database.execute(
        f"CREATE OR REPLACE VIEW log{number} AS SELECT *, file_index AS file_number FROM {reader}"
    )
    return checked_rows(number, part, '"')


def _text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def _report_faults(database: Any, logs: list[Log], faults: Counter[int]) -> None:
    """Report the rows that the query counted, and those that the CSV reader could not even split."""

    def run(query: str) -> Any:
        return database.execute(query).fetchall()

    rejected = {}
    if run("FROM duckdb_tables() WHERE table_name = 'reject_errors'"):
        counted = run("""SELECT file_path, count(DISTINCT line), min(line) FROM reject_errors
            JOIN reject_scans USING (scan_id, file_id)
            WHERE trim(csv_line, e' \t\r\n,;|') <> '' GROUP BY 1""")
        rejected = {Path(path): (count, line) for path, count, line in counted}
    run("SET preserve_insertion_order = true")
    for number, part in enumerate(logs):
        count, line = rejected.get(part.readable.absolute(), (0, 0))
        if not count and not faults[number]:
            continue
        selection = _select(database, number, [part], "ignore_errors")
        lines = [line + part.title_lines] if count else []
        if faults[number]:
            numbered = f"SELECT *, row_number() OVER () AS place FROM ({selection})"
            [(place,)] = run(f"SELECT place FROM ({numbered}) WHERE NOT {SOUND} LIMIT 1")
            lines.append(part.line_of(place))
        report(part, selection, count + faults[number], min(lines), run)
