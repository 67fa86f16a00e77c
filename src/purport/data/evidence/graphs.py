"""Streams the entities of a knowledge graph, whatever its format."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from ...errors import DataError
from ..files import read_lines, suffix_of
from ..tables import JSON_LINES
from .entities import Entity
from .entity_tables import from_objects, from_parquet, from_separated
from .malformed import Tally
from .rdf import RDF_FORMATS, from_rdf
from .wikidata import from_wikidata

_SAMPLE = 30  # lines of JSON that tell a Wikidata dump from a table


def read_graph(path: Path, language: str, warnings: list[str]) -> Iterator[Entity]:
    """Yield the file's entities, with their names in the language or in none. Then add to `warnings`."""
    suffix = suffix_of(path)
    if suffix in RDF_FORMATS:
        tally = Tally(path, "a statement that ends in a full stop")
        yield from from_rdf(path, language, tally)
    elif suffix in (".json", *JSON_LINES):
        tally = Tally(path, "one entity as a JSON object")
        yield from _from_json(path, language, tally)
    elif suffix in (".csv", ".tsv", ".tab", ".txt", ".parquet"):
        tally = Tally(path, "a cell for each heading, with a label and, as popularity, a number")
        yield from (from_parquet if suffix == ".parquet" else from_separated)(path, tally)
    else:
        raise DataError(
            f"{path}: a graph is a table (.tsv, .csv, .jsonl, .parquet), RDF (.nt, .nq, .ttl) or a Wikidata "
            "dump (.json), plain or as .gz or .bz2. Convert or rename it."
        )
    if warning := tally.warning():
        warnings.append(warning)


def _from_json(path: Path, language: str, tally: Tally) -> Iterator[Entity]:
    """A dump is one array, with an item on each line."""
    stripped = enumerate((line.strip(" \t,") for line in read_lines(path, tally.reject)), 1)
    lines = ((number, line) for number, line in stripped if line not in ("", "[", "]"))
    head = list(islice(lines, _SAMPLE))
    if any(re.search(r'"(?:labels|claims)"\s*:', line) for _, line in head):
        return from_wikidata(chain(head, lines), language, tally)
    return from_objects(chain(head, lines), tally)
