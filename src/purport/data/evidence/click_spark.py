"""Sums click logs on Spark."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from ...errors import PurportError, require
from .click_logs import Log
from .click_query import BATCH, Rows, checked_rows, report, set_aside_faults, totals


def on_spark(logs: list[Log], master: str) -> Iterator[Rows]:
    sql, errors = require("pyspark.sql", "spark"), require("pyspark.errors", "spark")
    try:
        builder = sql.SparkSession.builder.appName("purport").config("spark.ui.enabled", "false")
        spark = builder.master(master).getOrCreate().newSession()
        spark.conf.set("spark.sql.csv.parser.columnPruning.enabled", "false")  # or short rows go unnoticed
        selections = []
        for number, part in enumerate(logs):
            table = _table(spark, part).selectExpr("*", "0 AS file_number")
            table.createOrReplaceTempView(f"log{number}")
            broken = "broken IS NOT NULL" if part.kind == "separated" else "false"
            selections.append(checked_rows(number, part, "`", broken))
        faults: Counter[int] = Counter()
        with closing(spark.sql(totals(selections)).toLocalIterator()) as result:
            while rows := list(map(tuple, islice(result, BATCH))):
                yield set_aside_faults(rows, faults)
        for number, count in faults.items():
            report(logs[number], selections[number], count, None, lambda query: spark.sql(query).collect())
    except (errors.PySparkException, require("py4j.protocol", "spark").Py4JError) as error:
        reason = " ".join(str(error).splitlines()[:2])
        raise PurportError(f"Spark at {master} failed: {reason} Check the master, and Java.") from error


def _table(spark: Any, part: Log) -> Any:
    path = "file://" + re.sub(r"[*?\[\]{}\\]", r"\\\g<0>", part.readable.absolute().as_posix())
    if part.kind == "parquet":
        return spark.read.parquet(path)
    if part.kind == "json":
        names = (name.replace("`", "``") for name in part.columns.values())
        return spark.read.json(path, ", ".join(f"`{name}` STRING" for name in names))
    schema = "".join(f"c{at} STRING, " for at in range(len(part.header.names))) + "broken STRING"
    options = {"sep": part.header.separator, "quote": part.quote, "escape": '"'}
    return spark.read.csv(
        path, schema, header=part.header.line > 0, columnNameOfCorruptRecord="broken", **options
    )
