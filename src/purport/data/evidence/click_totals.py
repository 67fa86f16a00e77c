"""Sums click logs by query and URL, out of core: on DuckDB, or by the same query on Spark."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import accumulate, groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

from ...errors import DataError, PurportError, require
from .clicks import Log, describe_log, find_logs, literal_path
from .malformed import Tally

log = logging.getLogger(__name__)

Rows = list[tuple[str, str, float]]  # query and URL as written, clicks

_SITE = re.compile(r'[" ]*(?:[a-z][a-z0-9+.-]*://|//)?(?:[^/?#@]*@)?(?:www\.)?([^/?#:" ]*)')
_GROUPED = '^[" ]*[1-9][0-9]{0,2}([,. ’\xa0\u202f][0-9]{3})+[" ]*$'
_MEMORY = "1GB"  # past this, DuckDB spills to disk
_BATCH = 4096


def site_of(url: str) -> str:
    return _SITE.match(url.lower())[1]  # type: ignore[index]


def sum_clicks(paths: Sequence[Path], spark: str | None = None) -> Iterator[Rows]:
    """Yield the totals in batches. Text is left as written, as each engine folds it in its own way."""
    duckdb = require("duckdb", "evidence")
    # The system's temporary folder is often held in memory.
    cache = user_cache_path("purport", ensure_exists=True)
    with TemporaryDirectory(prefix="clicks-", dir=cache) as scratch:
        config = {"autoinstall_known_extensions": False, "memory_limit": _MEMORY, "temp_directory": scratch}
        with duckdb.connect(config=config | {"preserve_insertion_order": False}) as database:
            database.execute("SET enable_progress_bar = false")
            reading = ""
            try:
                logs: list[Log] = []
                for number, path in enumerate(find_logs(paths)):
                    reading = str(path)
                    logs += filter(None, [describe_log(path, Path(scratch, f"{number}.txt"), database)])
                reading = ", ".join(map(str, paths))
                if logs:
                    log.info("Summing the clicks in %s", reading)
                    yield from _on_spark(logs, spark) if spark else _on_duckdb(logs, database)
            except duckdb.Error as error:
                raise DataError(f"{reading}: {str(error).splitlines()[0]}. Check the file.") from error


def _checked_rows(number: int, part: Log, mark: str, broken: str = "false") -> str:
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


_SOUND = "coalesce(clicks >= 0 AND clicks < 1e15, false)"


def _totals(selections: Sequence[str]) -> str:
    """Return the query. Malformed rows are counted under their log's number, in place of a URL."""
    return f"""
        SELECT CASE WHEN faulty IS NULL THEN query END, coalesce(CAST(faulty AS STRING), url),
            CAST(total AS DOUBLE)
        FROM (
            SELECT query, url, CASE WHEN {_SOUND} THEN NULL ELSE part END AS faulty,
                sum(CASE WHEN {_SOUND} THEN clicks ELSE 1 END) AS total
            FROM ({" UNION ALL ".join(selections)}) AS checked GROUP BY 1, 2, 3
        ) AS summed
        WHERE faulty IS NOT NULL OR (query <> '' AND url <> '')"""


def _set_aside_faults(rows: list[Any], faults: Counter[int]) -> Rows:
    sound = [row for row in rows if row[0] is not None]
    if len(sound) < len(rows):
        for _, part, count in (row for row in rows if row[0] is None):
            faults[int(part)] += int(count)
    return sound


def _report(part: Log, selection: str, malformed: int, first_line: int | None, run: Any) -> None:
    sound = f"SELECT 1 FROM ({selection}) AS checked WHERE {_SOUND} LIMIT {malformed}"  # enough to judge by
    enough = f"SELECT count(*) FROM ({sound}) AS few"
    expected = "a query, a URL and, under any heading for it, a count"
    log.warning(Tally(part.path, expected, run(enough)[0][0], malformed, first_line).warning())


def _on_duckdb(logs: list[Log], database: Any) -> Iterator[Rows]:
    def run(query: str) -> Any:
        return database.execute(query).fetchall()

    def text(value: str) -> str:
        return "'" + value.replace("'", "''") + "'"

    def define(number: int, parts: list[Log], on_fault: str) -> str:
        part, paths = parts[0], ", ".join(text(literal_path(one.readable)) for one in parts)
        source = f"[{paths}], hive_partitioning = false"
        names = [f"c{at}" for at in range(len(part.header.names))] or part.columns.values()
        columns = ", ".join(f"{text(name)}: 'VARCHAR'" for name in names)
        typed = f"{source}, columns = {{{columns}}}, compression = '{'gzip' if part.gzipped else 'none'}'"
        quote = text(_quote_of(part))
        reader = {
            "parquet": f"read_parquet({source})",
            "json": f"read_json({typed}, format = 'newline_delimited', ignore_errors = true)",
            "separated": f"""read_csv({typed}, auto_detect = false, header = {part.header.line > 0},
                delim = {text(part.header.separator)}, quote = {quote}, escape = {quote},
                {on_fault} = true)""",
        }
        rows = f"SELECT *, file_index AS file_number FROM {reader[part.kind]}"
        run(f"CREATE OR REPLACE VIEW log{number} AS {rows}")
        return _checked_rows(number, part, '"')

    def layout(part: Log) -> str:
        return repr(part._replace(path=Path(), readable=Path()))

    # Like files share one scan, as each scan holds memory that cannot be spilled.
    logs = sorted(logs, key=layout)
    groups = [list(group) for _, group in groupby(logs, layout)]
    firsts = accumulate(map(len, groups), initial=0)
    selections = [define(first, group, "store_rejects") for first, group in zip(firsts, groups, strict=False)]
    faults: Counter[int] = Counter()
    result = database.execute(_totals(selections))
    while rows := result.fetchmany(_BATCH):
        yield _set_aside_faults(rows, faults)

    rejected = {}  # rows that the CSV reader could not split
    if run("FROM duckdb_tables() WHERE table_name = 'reject_errors'"):
        counted = run("""SELECT file_path, count(DISTINCT line), min(line) FROM reject_errors
            JOIN reject_scans USING (scan_id, file_id)
            WHERE trim(csv_line, e' \t\r\n,;|') <> '' GROUP BY 1""")
        rejected = {Path(path): (count, line) for path, count, line in counted}
    run("SET preserve_insertion_order = true")
    for number, part in enumerate(logs):
        count, line = rejected.get(part.readable.absolute(), (0, 0))
        if count or faults[number]:
            selection = define(number, [part], "ignore_errors")
            lines = [line + part.title_lines] if count else []
            if faults[number]:
                numbered = f"SELECT *, row_number() OVER () AS place FROM ({selection})"
                lines.append(
                    part.line_of(run(f"SELECT place FROM ({numbered}) WHERE NOT {_SOUND} LIMIT 1")[0][0])
                )
            _report(part, selection, count + faults[number], min(lines), run)


def _quote_of(part: Log) -> str:
    """Tabs are rarely quoted, and where they are, a stray quote is only punctuation."""
    return "" if part.header.separator == "\t" else '"'


def _on_spark(logs: list[Log], master: str) -> Iterator[Rows]:
    sql, errors = require("pyspark.sql", "spark"), require("pyspark.errors", "spark")
    try:
        builder = sql.SparkSession.builder.appName("purport").config("spark.ui.enabled", "false")
        spark = builder.master(master).getOrCreate().newSession()
        spark.conf.set("spark.sql.csv.parser.columnPruning.enabled", "false")  # or short rows go unnoticed
        selections = []
        for number, part in enumerate(logs):
            _spark_table(spark, part).selectExpr("*", "0 AS file_number").createOrReplaceTempView(
                f"log{number}"
            )
            broken = "broken IS NOT NULL" if part.kind == "separated" else "false"
            selections.append(_checked_rows(number, part, "`", broken))
        faults: Counter[int] = Counter()
        with closing(spark.sql(_totals(selections)).toLocalIterator()) as result:
            while rows := list(map(tuple, islice(result, _BATCH))):
                yield _set_aside_faults(rows, faults)
        for number, count in faults.items():
            _report(logs[number], selections[number], count, None, lambda query: spark.sql(query).collect())
    except (errors.PySparkException, require("py4j.protocol", "spark").Py4JError) as error:
        reason = " ".join(str(error).splitlines()[:2])
        raise PurportError(f"Spark at {master} failed: {reason} Check the master, and Java.") from error


def _spark_table(spark: Any, part: Log) -> Any:
    path = "file://" + re.sub(r"[*?\[\]{}\\]", r"\\\g<0>", part.readable.absolute().as_posix())
    if part.kind == "parquet":
        return spark.read.parquet(path)
    if part.kind == "json":
        names = (name.replace("`", "``") for name in part.columns.values())
        return spark.read.json(path, ", ".join(f"`{name}` STRING" for name in names))
    schema = "".join(f"c{at} STRING, " for at in range(len(part.header.names))) + "broken STRING"
    options = {"sep": part.header.separator, "quote": _quote_of(part), "escape": '"'}
    return spark.read.csv(
        path, schema, header=part.header.line > 0, columnNameOfCorruptRecord="broken", **options
    )
