"""Streams entities from RDF: N-Triples, N-Quads and Turtle."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import DataError, require
from ..files import read_lines, suffix_of
from .entities import WIKIDATA_TYPES, Entity
from .malformed import Tally

RDF_FORMATS = {".nt": "N_TRIPLES", ".nq": "N_QUADS", ".ttl": "TURTLE"}
_BASE = "file:///"  # some dumps have relative IRIs
# What a predicate states, by its last part: this covers RDFS, SKOS, FOAF, schema.org, DBpedia and Freebase.
_ROLES = {
    **dict.fromkeys(("label", "name", "preflabel", "altlabel", "alternatename", "alias"), "name"),
    **dict.fromkeys(("description", "comment", "abstract"), "description"),
    "type": "type",
    "sitelinks": "popularity",
}


def from_rdf(path: Path, language: str, tally: Tally) -> Iterator[Entity]:
    rdf = require("pyoxigraph", "evidence")
    syntax = getattr(rdf.RdfFormat, RDF_FORMATS[suffix_of(path)])
    parse = _parse_turtle if syntax == rdf.RdfFormat.TURTLE else _parse_lines
    for quad in parse(rdf, syntax, read_lines(path, tally.reject), tally):
        tally.good += 1
        if _role(predicate := quad.predicate.value):
            subject, value = quad.subject, quad.object
            if isinstance(value, rdf.Triple) or not _spoken_in(getattr(value, "language", None), language):
                continue
            scope = f"{hash(path)} " if isinstance(subject, rdf.BlankNode) else ""
            if entity := entity_of(scope + subject.value, predicate, value.value):
                yield entity


def entity_of(subject: str, predicate: str, value: str) -> Entity | None:
    """Return what an RDF statement says that is of use."""
    match _role(predicate):
        case "name":
            return Entity(subject, (value,))
        case "type":
            return Entity(subject, types=(value,))
        case "description":
            return Entity(subject, description=value)
        case "popularity" if value.isdecimal():
            return Entity(subject, popularity=float(value[:18]))
    return None


def _spoken_in(tag: str | None, language: str) -> bool:
    return not tag or tag.partition("-")[0].lower() in (language, "mul")


@lru_cache(1 << 16)
def _role(predicate: str) -> str | None:
    if predicate.rpartition("/prop/direct/")[2] in WIKIDATA_TYPES:
        return "type"
    return _ROLES.get(re.split("[/#.:]", predicate)[-1].lower())


def _parse_lines(rdf: Any, syntax: Any, lines: Iterator[str], tally: Tally) -> Iterator[Any]:
    """Parse a block at a time, and a faulty block line by line, so that a fault costs only its own line."""
    done = 0
    while block := list(islice(lines, 200)):
        try:
            yield from list(rdf.parse("\n".join(block), syntax, lenient=True))
        except (SyntaxError, MemoryError):
            for number, line in enumerate(block, done + 1):
                try:
                    yield from list(rdf.parse(line, syntax, lenient=True))
                except (SyntaxError, MemoryError):
                    tally.reject(number)
        done += len(block)


class _LineStream(io.RawIOBase):
    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._pending = lines, io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        if not (data := self._pending.read(size)):
            self._pending = io.BytesIO("".join(line + "\n" for line in islice(self._lines, 200)).encode())
        return data or self._pending.read(size)


def _parse_turtle(rdf: Any, syntax: Any, lines: Iterator[str], tally: Tally) -> Iterator[Any]:
    parser, last = rdf.parse(_LineStream(lines), syntax, base_iri=_BASE), None
    while True:
        try:
            yield from iter(parser.__next__, None)
            return
        except SyntaxError as error:  # the parser goes on from the next full stop
            if error.lineno != last:
                tally.reject(last := error.lineno or 1)
        except MemoryError as error:
            raise DataError(f"{tally.path}: a term is too long ({error}). Close its quotes.") from error
