"""Streams the entities of a knowledge graph: an entity table, RDF, or a Wikidata JSON dump."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ...errors import DataError, require
from ..files import read_lines, suffix_of
from ..tables import HEADER_LINES, ITEM_BREAK, JSON_LINES, find_header, read_table
from .malformed import Tally

_HEADINGS = {
    "id": ("entity id", "identifier", "uri", "iri", "qid"),
    "label": ("name", "title", "entity"),
    "aliases": ("alias", "synonyms", "alternate names"),
    "types": ("type", "classes", "class", "categories", "category"),
    "popularity": ("count", "sitelinks"),
    "description": ("comment", "abstract", "summary"),
}
_REQUIRED = ("label", "types")
_RDF_FORMATS = {".nt": "N_TRIPLES", ".nq": "N_QUADS", ".ttl": "TURTLE"}
_BASE = "file:///"  # some dumps have relative IRIs
_WIKIDATA_TYPES = ("P31", "P106")  # "instance of"; and "occupation", as every person is just a human
# What a predicate states, by its last part: this covers RDFS, SKOS, FOAF, schema.org, DBpedia and Freebase.
_ROLES = {
    **dict.fromkeys(("label", "name", "preflabel", "altlabel", "alternatename", "alias"), "name"),
    **dict.fromkeys(("description", "comment", "abstract"), "description"),
    "type": "type",
    "sitelinks": "popularity",
}


class Entity(Struct, gc=False):
    """What one row or statement says of an entity. Those that share an id describe the same one."""

    id: str
    names: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    popularity: float = 0
    description: str = ""


def read_graph(path: Path, language: str, warnings: list[str]) -> Iterator[Entity]:
    """Yield the file's entities, with their names in the language or in none. Then add to `warnings`."""
    suffix, tally = suffix_of(path), Tally(path, "one entity")
    if suffix in _RDF_FORMATS:
        tally.expected = "a statement that ends in a full stop"
        entities = _from_rdf(path, language, tally)
    elif suffix in (".json", *JSON_LINES):
        tally.expected = "one entity as a JSON object"
        entities = _from_json(path, language, tally)
    elif suffix == ".parquet":
        table = read_table(path, _HEADINGS, _REQUIRED)
        rows = zip(table.lines, map(list, zip(*table.columns.values(), strict=True)), strict=True)
        entities = _from_rows(rows, list(table.columns), tally)
    elif suffix in (".csv", ".tsv", ".tab", ".txt"):
        tally.expected = "a cell for each heading, with a label and, as popularity, a number"
        entities = _from_separated(path, tally)
    else:
        raise DataError(
            f"{path}: a graph is a table (.tsv, .csv, .jsonl, .parquet), RDF (.nt, .nq, .ttl) or a Wikidata "
            "dump (.json), gzipped or not. Convert or rename it."
        )
    yield from entities
    if warning := tally.warning():
        warnings.append(warning)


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


def spoken_in(tag: str | None, language: str) -> bool:
    return not tag or tag.partition("-")[0].lower() in (language, "mul")


@lru_cache(1 << 16)
def _role(predicate: str) -> str | None:
    if predicate.rpartition("/prop/direct/")[2] in _WIKIDATA_TYPES:
        return "type"
    return _ROLES.get(re.split("[/#.:]", predicate)[-1].lower())


def _from_separated(path: Path, tally: Tally) -> Iterator[Entity]:
    lines = read_lines(path)
    head = list(islice(lines, HEADER_LINES))
    header = find_header(head, _HEADINGS, _REQUIRED)
    if header is None:
        raise DataError(f"{path}:1: no header names the columns 'label' and 'types'. Add one.")
    # Tabs are rarely quoted, and where they are, a stray quote is only punctuation.
    quoting = csv.QUOTE_NONE if header.separator == "\t" and '"' not in head[header.line - 1] else 0
    rest = (line + "\n" for line in chain(head[header.line :], lines))
    reader = csv.reader(rest, delimiter=header.separator, quoting=quoting, skipinitialspace=True)  # type: ignore[arg-type]

    def rows() -> Iterator[tuple[int, list[str]]]:
        while True:
            try:
                for row in reader:
                    yield header.line + reader.line_num, row
                return
            except csv.Error:
                tally.reject(header.line + reader.line_num)

    return _from_rows(rows(), header.names, tally)


def _from_rows(rows: Iterable[tuple[int, list[str]]], columns: list[str], tally: Tally) -> Iterator[Entity]:
    width, scope = len(columns), f"{hash(tally.path)} "  # ids such as 1, 2, 3 mean nothing in another table
    pick = itemgetter(*(columns.index(name) if name in columns else width for name in _HEADINGS))
    fewest = 1 + max(map(columns.index, _REQUIRED))
    for line, row in rows:
        try:
            identifier, label, aliases, types, popularity, description = pick(row + [""] * (width + 1))
            if not label or len(row) < fewest or any(row[width:]):
                raise ValueError
            names = (label, *_items(aliases)) if aliases else (label,)
            count = _number(popularity) if popularity else 0
        except ValueError:
            if any(map(str.strip, row)):
                tally.reject(line)
            continue
        tally.good += 1
        yield Entity(scope + (identifier or f"line {line}"), names, _items(types), count, description)


@lru_cache(1 << 12)
def _items(cell: str) -> tuple[str, ...]:
    mark = next((mark for mark in (ITEM_BREAK, "|") if mark in cell), ";")
    return tuple(filter(None, (item.strip(' "') for item in cell.split(mark))))


@lru_cache(1 << 12)
def _number(cell: str) -> float:
    digits = re.sub(r"""[\s'’"]|(?<=[1-9])[,.](?=\d{3}\b)|(?<=\d\d)[,.](?=\d{3}\b)""", "", cell)
    number = (
        0 if digits.lower() in ("", "-", "n/a", "na", "null", "none") else float(digits.replace(",", "."))
    )
    return number if 0 < number < 1e30 else 0


class _Text(Struct):
    value: str


class _Snak(Struct):
    datavalue: dict[str, Any] = {}  # none, where the value is unknown


class _Claim(Struct):
    mainsnak: _Snak
    rank: str = ""


def _wikidata_shape(codes: list[str]) -> Any:
    """Name only the wanted languages and properties, so that the decoder skips the rest."""

    def among(keys: Iterable[str], shape: Any) -> Any:
        fields = [(key, shape | None, None) for key in keys]
        return msgspec.defstruct("Chosen", fields) | list[None] | None  # old dumps write {} as []

    parts = {
        "labels": among(codes, _Text),
        "descriptions": among(codes, _Text),
        "aliases": among(codes, list[_Text]),
        "claims": among(_WIKIDATA_TYPES, list[_Claim]),
        "sitelinks": dict[str, msgspec.Raw] | list[None] | None,
    }
    return msgspec.defstruct("Item", [("id", str), *((name, shape, None) for name, shape in parts.items())])


def _from_json(path: Path, language: str, tally: Tally) -> Iterator[Entity]:
    stripped = ((number, line.strip(" \t,")) for number, line in enumerate(read_lines(path), 1))
    lines = ((number, line) for number, line in stripped if line not in ("", "[", "]"))
    head = list(islice(lines, HEADER_LINES))
    if any(re.search(r'"(?:labels|claims)"\s*:', line) for _, line in head):
        return _from_wikidata(chain(head, lines), language, tally)
    return _from_rows(_flat_rows(chain(head, lines), tally), list(_HEADINGS), tally)


def _flat_rows(lines: Iterable[tuple[int, str]], tally: Tally) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        try:
            row = msgspec.json.decode(line, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError):
            tally.reject(number)
            continue
        named = dict(zip(_column_names(tuple(row)), row.values(), strict=False))
        cells = (named.get(name) or "" for name in _HEADINGS)
        if "label" not in named:
            tally.reject(number)
        else:
            yield number, [ITEM_BREAK.join([*map(str, c), ""]) if type(c) is list else str(c) for c in cells]


@lru_cache(1 << 8)
def _column_names(keys: tuple[str, ...]) -> list[str]:
    header = find_header(["\t".join(" ".join(key.split()) for key in keys)], _HEADINGS, ["label"])
    return header.names if header else []


def _from_wikidata(lines: Iterable[tuple[int, str]], language: str, tally: Tally) -> Iterator[Entity]:
    def present(chosen: Any) -> list[Any]:
        return [*filter(None, msgspec.structs.astuple(chosen))] if chosen else []

    code = language if language.isidentifier() else "en"
    decode = msgspec.json.Decoder(_wikidata_shape([*dict.fromkeys([code, "mul"])])).decode
    for number, line in lines:
        try:
            item = decode(line)
            claims = (claim for claim in chain(*present(item.claims)) if claim.rank != "deprecated")
            values = [claim.mainsnak.datavalue["value"] for claim in claims if claim.mainsnak.datavalue]
            types = tuple(str(value.get("id") or f"Q{value['numeric-id']}") for value in values)
        except (msgspec.DecodeError, RecursionError, KeyError, AttributeError):
            tally.reject(number)
            continue
        tally.good += 1
        if names := tuple(text.value for text in chain(present(item.labels), *present(item.aliases))):
            description = " ".join(text.value for text in present(item.descriptions))
            yield Entity(item.id, names, types, len(item.sitelinks or ()), description)


def _from_rdf(path: Path, language: str, tally: Tally) -> Iterator[Entity]:
    rdf = require("pyoxigraph", "evidence")
    syntax = getattr(rdf.RdfFormat, _RDF_FORMATS[suffix_of(path)])
    parse = _parse_turtle if syntax == rdf.RdfFormat.TURTLE else _parse_lines
    for quad in parse(rdf, syntax, read_lines(path), tally):
        tally.good += 1
        if _role(predicate := quad.predicate.value):
            subject, value = quad.subject, quad.object
            if isinstance(value, rdf.Triple) or not spoken_in(getattr(value, "language", None), language):
                continue
            scope = f"{hash(path)} " if isinstance(subject, rdf.BlankNode) else ""
            if entity := entity_of(scope + subject.value, predicate, value.value):
                yield entity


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
