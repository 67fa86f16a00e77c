"""Reads Parquet, through a DuckDB that stays offline."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...errors import DataError, require
from ..files import opened

_BATCH = 500  # many more would keep the garbage collector busy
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
        with TemporaryDirectory() as scratch, connect(temp_directory=scratch) as database:
            readable = unpacked(path, Path(scratch, "table"))
            types = column_types(readable, database)
            # For a time with a zone, DuckDB would need a further package.
            columns = (
                f"#{at}::VARCHAR" if "TIME" in kind else f"#{at}" for at, kind in enumerate(types.values(), 1)
            )
            result = database.execute(f"SELECT {', '.join(columns)} FROM {_SCAN}", [literal_path(readable)])
            while rows := result.fetchmany(_BATCH):
                yield list(types), rows
    except duckdb.Error as error:
        raise DataError(f"{path}: {str(error).splitlines()[0]}. Check that it is a Parquet file.") from error


def column_types(path: Path, database: Any) -> dict[str, str]:
    described = database.execute(f"DESCRIBE FROM {_SCAN}", [literal_path(path)]).fetchall()
    return {name: kind for name, kind, *_ in described}


def unpacked(path: Path, copy: Path) -> Path:
    """Return the path, or that of an unpacked copy if the file is compressed: Parquet is read by seeking."""
    with opened(path) as (stored, file):
        if file is stored:
            return path
        with copy.open("wb") as target:
            shutil.copyfileobj(file, target)
    return copy
