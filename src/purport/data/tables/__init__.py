"""Reads tables as people save them (CSV, TSV, JSON Lines, Parquet), and writes ones safe to open."""

from .reading import JSON_LINES, TABLES, read_table
from .writing import write_table

__all__ = ["JSON_LINES", "TABLES", "read_table", "write_table"]
