import json
import re
import socket
import subprocess
import sysconfig
import time
from email.utils import formatdate
from pathlib import Path

import httpx
import pytest

from purport.data.evidence import sparql
from purport.data.evidence.searxng import search
from purport.data.evidence.services import ServiceError
from purport.data.evidence.sparql import look_up

HIT = {"url": "https://songs.example/rain", "title": "Rain", "content": "a song", "engine": "one", "score": 1}
FOUND = {"query": "rain", "results": [HIT, {"url": None}], "answers": [], "unresponsive_engines": []}
RESULTS = [("https://songs.example/rain", "Rain a song")]
ENGINES_DOWN = {"results": [], "unresponsive_engines": [["one", "timeout"]]}


def in_turn(*replies):
    left = list(replies)
    return lambda _: left.pop(0)


def test_searches_are_paced_identified_and_asked_once(serve, pauses, monkeypatch):
    monkeypatch.setenv("PURPORT_CONTACT", "me@example.org")
    url, requests = serve(in_turn(FOUND, {"results": [], "unresponsive_engines": []}))
    for address in (url, url + "/search/"):
        assert list(search(address, ["rain", "!!go :de <3 Vex!"], "en")) == [RESULTS, []]
    assert [(r["path"], r["q"], r["format"]) for r in requests] == [
        ("/search", "rain", "json"),
        ("/search", "go de 3 Vex!", "json"),
    ]
    assert pauses == [0, 1]
    assert re.fullmatch(r"purport-bot/\S+ \(me@example.org\) httpx/\S+", requests[0]["agent"])


@pytest.mark.parametrize("dated", [False, True])
def test_retry_after_is_honoured(serve, pauses, dated):
    wait = formatdate(time.time() + 90, usegmt=True) if dated else "90"
    url, _ = serve(in_turn((429, {"Retry-After": wait}, "<html>Slow down</html>"), FOUND))
    assert list(search(url, ["rain"], "en")) == [RESULTS]
    assert pauses == pytest.approx([0, 90], abs=10)


def test_a_failed_search_is_not_stored_as_no_results(serve, caplog):
    url, _ = serve(in_turn(ENGINES_DOWN, FOUND))
    assert list(search(url, ["rain"], "en")) == [[]]
    assert "searches failed" in caplog.text
    assert list(search(url, ["rain"], "en")) == [RESULTS]


def test_a_run_resumes_where_the_service_failed(serve):
    url, requests = serve(in_turn(FOUND, *[(503, {}, "")] * 5, FOUND))
    with pytest.raises(ServiceError, match="failed 5 times"):
        list(search(url, ["rain", "stop"], "en"))
    assert list(search(url, ["rain", "stop"], "en")) == [RESULTS, RESULTS]
    assert [request["q"] for request in requests].count("rain") == 1


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((403, {}, "Forbidden"), "Add 'json' to search.formats"),
        ((200, {}, "<html>"), "no search results"),
        ((301, {"Location": "/elsewhere"}, ""), "points to '/elsewhere'"),
        ((429, {"Retry-After": "86400"}, ""), "a pause of 86,400 seconds"),
        (ENGINES_DOWN, "no answer from its engines"),
    ],
)
def test_a_refusal_names_its_cause_and_no_password(serve, reply, message):
    url, _ = serve(lambda _: reply)
    with pytest.raises(ServiceError, match=message) as raised:
        list(search(url.replace("//", "//me:secret@"), [f"name {n}" for n in range(30)], "en"))
    assert "secret" not in str(raised.value)


def test_an_address_needs_its_scheme():
    with pytest.raises(ServiceError, match="http://"):
        list(look_up("my-endpoint", ["rain"], "en"))


TURTLE = r"""
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<x:1> rdfs:label "Rain in the Pantry"@en ; a <x:song> ; rdfs:comment "a song"@en, "ein Lied"@de .
<x:2> skos:altLabel "\"Heroes\" }" ; <http://www.wikidata.org/prop/direct/P31> <x:album> .
<x:3> rdfs:label "Kettle"@en ; a <x:device> .
"""


@pytest.fixture(scope="module")
def oxigraph():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [Path(sysconfig.get_path("scripts"), "oxigraph"), "serve", "--bind", address]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            assert b"Listening" in server.stderr.readline()
            headers = {"Content-Type": "text/turtle"}
            httpx.post(f"http://{address}/store?default", content=TURTLE, headers=headers).raise_for_status()
            yield f"http://{address}/query"
        finally:
            server.terminate()


@pytest.mark.parametrize("most_rows", [10_000, 3])
def test_a_real_endpoint_is_asked_in_batches(oxigraph, monkeypatch, most_rows):
    monkeypatch.setattr(sparql, "_MOST_ROWS", most_rows)
    names = [*map(str, range(150)), "rain in the pantry", '"Heroes" }', "a\\u0022\nb\\"]
    entities = list(look_up(oxigraph, names, "en"))
    assert {(e.id, *e.names, *e.types, e.description) for e in entities} == {
        *[("x:1", "Rain in the Pantry", ""), ("x:1", "x:song", ""), ("x:1", "a song")],
        *[("x:2", '"Heroes" }', ""), ("x:2", "x:album", "")],
    }
    monkeypatch.delattr(sparql.Service, "post")
    assert list(look_up(oxigraph, names, "en")) == entities


NO_ROWS = json.dumps({"results": {"bindings": []}})


@pytest.mark.parametrize(
    "cut_short",
    [
        (500, {}, "TimeoutException"),
        (200, {}, NO_ROWS[:-4]),
        (200, {"X-SQL-State": "S1TAT"}, NO_ROWS),
        (206, {}, NO_ROWS),
        (200, {"Content-Length": "99"}, "{"),
    ],
)
def test_a_batch_that_times_out_is_halved(serve, cut_short):
    url, requests = serve(in_turn(cut_short, *[(200, {}, NO_ROWS)] * 2))
    assert list(look_up(url, ["rain", "stop"], "en")) == []
    assert [('"rain"' in r["query"], '"stop"' in r["query"]) for r in requests] == [(1, 1), (1, 0), (0, 1)]


def test_blank_nodes_of_different_replies_stay_apart(serve, monkeypatch):
    def reply(name):
        terms = {"name": name, "entity": "b0", "property": "x:type", "value": "x:song"}
        row = {
            key: {"type": "bnode" if key == "entity" else "literal", "value": v} for key, v in terms.items()
        }
        return {"results": {"bindings": [row]}}

    monkeypatch.setattr(sparql, "_BATCH", 1)
    url, _ = serve(in_turn(reply("rain"), reply("stop")))
    assert len({entity.id for entity in look_up(url, ["rain", "stop"], "en")}) == 2


def test_json_that_is_no_sparql_result_is_refused_at_once(serve):
    url, requests = serve(lambda _: {"error": "no such dataset"})
    with pytest.raises(ServiceError, match="no SPARQL results"):
        list(look_up(url, ["rain", "stop"], "en"))
    assert len(requests) == 1
