"""Reads Parquet, through a DuckDB that stays offline."""

import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...errors import DataError, require
from ..files import most_unpacked, opened, too_packed

_BATCH = 500  # many more would keep the garbage collector busy
_AS_TEXT = "Save it as CSV or JSON Lines."
_MEMORY = 1 << 28  # bytes for DuckDB, besides what the file may unpack to
_SCAN = "read_parquet(?, hive_partitioning = false, binary_as_string = true)"


def connect(**settings: object) -> Any:
    """Return a connection that never downloads an extension, and prints nothing."""
    database = require("duckdb", "evidence").connect(
        config={"autoinstall_known_extensions": False, **settings}
    )
    database.execute("SET enable_progress_bar = false")
    return database


def literal_path(path: Path) -> str:
    """DuckDB takes a path as a pattern."""
    return re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute()))


def read_parquet(path: Path) -> Iterator[tuple[list[str], list[tuple[Any, ...]]]]:
    """Yield the columns' names with each batch of rows."""
    duckdb = require("duckdb", "evidence")
    try:
        with TemporaryDirectory() as scratch, connect(temp_directory=scratch, threads=1) as database:
            readable, types = open_parquet(path, Path(scratch, "table"), database)
            most = most_unpacked(path.stat().st_size)
            database.execute(f"SET memory_limit = '{_MEMORY + most}B'")
            if _text_exceeds(most, readable, types, database):
                raise too_packed(path, _AS_TEXT)
            # For a time with a zone, DuckDB would need a further package.
            columns = (
                f"#{at}::VARCHAR" if "TIME" in kind else f"#{at}" for at, kind in enumerate(types.values(), 1)
            )
            result = database.execute(f"SELECT {', '.join(columns)} FROM {_SCAN}", [literal_path(readable)])
            while rows := result.fetchmany(_BATCH):
                yield list(types), rows
    except duckdb.OutOfMemoryException as error:
        raise too_packed(path, _AS_TEXT) from error
    except duckdb.Error as error:
        raise DataError(f"{path}: {str(error).splitlines()[0]}. Check that it is a Parquet file.") from error


def open_parquet(path: Path, copy: Path, database: Any) -> tuple[Path, dict[str, str]]:
    """Return where to read the file, and its columns' types. Its footer must promise no more than fits."""
    readable = _unpacked(path, copy)
    source = [literal_path(readable)]
    sizes = "SELECT greatest(sum(num_values), sum(total_uncompressed_size), 0) FROM parquet_metadata(?)"
    if database.execute(sizes, source).fetchall()[0][0] > most_unpacked(path.stat().st_size):
        raise too_packed(path, _AS_TEXT)
    described = database.execute(f"DESCRIBE FROM {_SCAN}", source).fetchall()
    return readable, {name: kind for name, kind, *_ in described}


def _text_exceeds(most: int, path: Path, types: dict[str, str], database: Any) -> bool:
    """A value that repeats is stored once, so the footer cannot tell. This stops as soon as it knows."""
    size = " + ".join(f"coalesce(strlen(#{at}::VARCHAR), 0)" for at in range(1, len(types) + 1))
    totals = (
        f"SELECT sum(size) OVER (ROWS UNBOUNDED PRECEDING) AS total FROM (SELECT {size} AS size FROM {_SCAN})"
    )
    query = f"FROM ({totals}) WHERE total > {most} LIMIT 1"
    return bool(database.execute(query, [literal_path(path)]).fetchall())


def _unpacked(path: Path, copy: Path) -> Path:
    """Return the path, or that of an unpacked copy if the file is compressed: Parquet is read by seeking."""
    with opened(path) as (stored, file):
        if file is stored:
            return path
        with copy.open("wb") as target:
            while block := file.read(1 << 20):
                target.write(block)
                if target.tell() > most_unpacked(stored.tell()):
                    raise too_packed(path, "Unpack it.")
    return copy
