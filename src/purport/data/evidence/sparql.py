"""Looks names up at a SPARQL endpoint, in batches."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

import msgspec
from msgspec import Struct

from .cache import open_answers
from .entities import Entity
from .rdf import entity_of
from .services import Reply, Service, open_service

log = logging.getLogger(__name__)

_BATCH = 100
_MOST_ROWS = 10_000  # where Virtuoso cuts a reply short
_TOO_MUCH = (413, 500, 504)  # how servers refuse a large query, or give up on it
_LONGEST_NAME = 200
_DAYS_KEPT = 1
_SMALL_WORDS = re.compile(r"(?<= )(?:A|An|And|At|By|For|In|Of|On|Or|The|To)(?= )")
_QUERY = """
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX foaf: <http://xmlns.com/foaf/0.1/>
PREFIX schema: <http://schema.org/>
PREFIX sdo: <https://schema.org/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX wikibase: <http://wikiba.se/ontology#>
SELECT DISTINCT ?name ?entity ?property ?value WHERE {{
  VALUES ?name {{ {names} }}
  ?entity rdfs:label|skos:prefLabel|skos:altLabel|foaf:name|schema:name|sdo:name ?name .
  ?entity ?property ?value .
  FILTER (?property IN (rdf:type, wdt:P31, wdt:P106, rdfs:comment, schema:description, sdo:description,
                        wikibase:sitelinks))
  FILTER (!isLiteral(?value) || lang(?value) = "" || langMatches(lang(?value), "{language}"))
}} LIMIT {limit}"""

Facts = list[tuple[str, str, str, str]]  # label, entity, property, value


class _Term(Struct):
    value: str
    type: str = ""


class _Row(Struct):
    name: _Term
    entity: _Term
    property: _Term
    value: _Term


class _Bindings(Struct):
    bindings: list[_Row]


class _Results(Struct):
    results: _Bindings


def look_up(url: str, names: Sequence[str], language: str) -> Iterator[Entity]:
    """Yield the entities that have one of the names as a label, in any of its usual capitalizations."""
    language = re.sub("[^a-z]", "", language) or "en"
    wanted = [name for name in dict.fromkeys(names) if len(name) <= _LONGEST_NAME]
    with open_service(url, 0) as service, open_answers(url, language) as answers:
        if "//query.wikidata." in service.name and "PURPORT_CONTACT" not in os.environ:
            log.warning("Wikidata throttles or blocks unnamed clients. Set PURPORT_CONTACT to your address.")
        for start in range(0, len(wanted), _BATCH):
            if start % (50 * _BATCH) == 0:
                log.info("Asking %s about name %s of %s", service.name, f"{start + 1:,}", f"{len(wanted):,}")
            known = {name: answers.recall(name, Facts) for name in wanted[start : start + _BATCH]}
            for found in _ask(service, [name for name, facts in known.items() if facts is None], language):
                answers.remember(found, _DAYS_KEPT)
                known |= found
            for facts in known.values():
                for label, entity, predicate, value in facts:
                    yield Entity(entity, (label,))
                    yield from filter(None, [entity_of(entity, predicate, value)])


def _spellings(name: str) -> set[str]:
    # Some servers undo \u escapes before parsing, so no backslash of the user's may reach one.
    name = normalize("NFC", " ".join(re.sub(r"[\\\x00-\x1f]", " ", name).split()))
    titled = " ".join(word[:1].upper() + word[1:] for word in name.lower().split())
    return {name, name.lower(), name.capitalize(), titled, _SMALL_WORDS.sub(lambda m: m[0].lower(), titled)}


def _ask(service: Service, names: list[str], language: str) -> Iterator[dict[str, Facts]]:
    """Ask about the names together; in halves, if that is too much for the server."""
    if not names:
        return
    spellings = {name: sorted(_spellings(name)) for name in names}
    quoted = ['"' + label.replace('"', '\\"') + '"' for labels in spellings.values() for label in labels]
    values = " ".join(literal + tag for literal in quoted for tag in ("", f"@{language}", "@mul"))
    query = _QUERY.format(names=values, language=language, limit=_MOST_ROWS)
    reply = service.post({"query": query}, "application/sparql-results+json", _TOO_MUCH if names[1:] else ())
    rows = _rows_of(reply, service)
    if names[1:] and (rows is None or len(rows) >= _MOST_ROWS or "X-SPARQL-MaxRows" in reply.headers):
        yield from _ask(service, names[: len(names) // 2], language)
        yield from _ask(service, names[len(names) // 2 :], language)
        return
    if rows is None:
        raise service.failure(f"did not finish its answer about {names[0]!r}")
    by_label: dict[str, Facts] = {}
    for row in rows:
        label, entity = row.name.value, row.entity.value
        if row.entity.type == "bnode":  # its name holds only within one reply
            entity += f" {label}"
        by_label.setdefault(label, []).append((label, entity, row.property.value, row.value.value))
    yield {name: [fact for label in spellings[name] for fact in by_label.get(label, [])] for name in names}


def _rows_of(reply: Reply, service: Service) -> list[_Row] | None:
    """Return the rows, or None if the server did not finish."""
    if reply.status in (*_TOO_MUCH, 206) or "X-SQL-State" in reply.headers:  # 206 and that header: Virtuoso
        return None
    try:
        return msgspec.json.decode(reply.body, type=_Results).results.bindings
    except msgspec.ValidationError:
        pass
    except (msgspec.DecodeError, RecursionError):
        if reply.status == 200 and reply.body.lstrip()[:1] == b"{":  # Blazegraph may time out in mid-reply
            return None
    raise service.refusal(reply, "SPARQL results")
