from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.exceptions import HTTPException

import purport
from purport.engine.limits import MAX_CHARACTERS, MAX_HYPOTHESES
from purport.server.access import check_access
from purport.server.routing import MAX_BODY
from purport.server.settings import Settings

PLAY = {"text": "play mossy gate in the study"}


def values(reply):
    return {slot["slot"]: slot["value"] for slot in reply.raise_for_status().json()["slots"]}


def test_the_server_answers_as_the_library_does(server, trained):
    engine, texts = purport.load(trained / "model"), [PLAY["text"], "", "my cousin turned forty 🎂"]
    expected = [engine.parse(text).to_dict() for text in texts]
    assert expected[0]["intent"] == "play_music"
    assert [server.guest.post("/v1/parse", json={"text": text}).json() for text in texts] == expected
    assert server.guest.post("/v1/parse/batch", json={"texts": texts}).json() == {"results": expected}
    assert server.guest.post("/v1/explain", json=PLAY).json()["result"] == expected[0]


def test_requests_that_come_together_each_get_their_own_answer(server):
    def minutes(count):
        return values(server.guest.post("/v1/parse", json={"text": f"set a timer for {count} minutes"}))

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(minutes, range(2, 100))) == [{"length": 60 * count} for count in range(2, 100)]


def test_the_options_reach_the_engine(server):
    def parse(text, **options):
        return server.guest.post("/v1/parse", json={"text": text, **options})

    assert parse(PLAY["text"], intents=["set_timer"], refuse=False).json()["intent"] == "set_timer"
    entries = {"room": [{"name": "Gazebo", "id": "g1"}]}
    assert values(parse("turn off the lights in the gazebo", entries=entries)) == {"room": "Gazebo"}
    assert parse("turn off the lights in the gazebo").json()["refusal"]["reason"] == "unknown_value"
    reply = parse("wake me tomorrow at seven am", now="2025-03-29T22:00:00Z", timezone="Europe/Berlin")
    assert values(reply) == {"when": "2025-03-30T07:00:00+02:00"}
    # Browsers still report such old names, which some systems' zone files lack.
    reply = parse("wake me tomorrow at seven am", now="2025-03-29T22:00:00", timezone="Asia/Calcutta")
    assert values(reply) == {"when": "2025-03-30T07:00:00+05:30"}


def test_an_nbest_list_gives_the_hypothesis_that_makes_sense(server):
    nbest = [{"text": "play mossy gait", "score": 212.4}, {"text": "play mossy gate", "score": 211.9}]
    assert server.guest.post("/v1/parse/nbest", json={"nbest": nbest}).json()["text"] == "play mossy gate"


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/v1/parse", {}, "text"),
        ("/v1/parse", [], "body"),
        ("/v1/parse", {"text": 7}, "text"),
        ("/v1/parse", {"text": "a" * (MAX_CHARACTERS + 1)}, "text"),
        ("/v1/parse", {"text": "a", "intent": ["wake_up"]}, "intent"),
        ("/v1/parse", {"text": "a", "intents": ["wakeup"]}, "intents"),
        ("/v1/parse", {"text": "a", "entries": {"rooms": ["a"]}}, "entries"),
        ("/v1/parse", {"text": "a", "now": "noon"}, "now"),
        ("/v1/parse", {"text": "a", "now": "9999-12-31T23:59:59Z", "timezone": "Asia/Tokyo"}, "now"),
        ("/v1/parse", {"text": "a", "timezone": "Mars/Olympus"}, "timezone"),
        ("/v1/parse", {"text": "a", "timezone": "Europe"}, "timezone"),
        ("/v1/parse", {"text": "a", "timezone": ""}, "timezone"),
        ("/v1/parse/batch", {"texts": ["a", None]}, "texts[1]"),
        ("/v1/parse/batch", {"texts": ["a"], "contexts": []}, "contexts"),
        ("/v1/parse/nbest", {"nbest": []}, "nbest"),
        ("/v1/parse/nbest", {"nbest": ["a"] * (MAX_HYPOTHESES + 1)}, "nbest"),
        ("/v1/parse/nbest", {"nbest": [{"score": 1}]}, "nbest[0].text"),
        ("/v1/catalog/add", {"slot": "rooms", "entries": ["a"]}, "slot"),
        ("/v1/catalog/add", {"slot": "room", "entries": [" "]}, "entries[0]"),
    ],
)
def test_a_bad_request_names_its_field(server, path, body, field):
    reply = server.owner.post(path, json=body)
    assert (reply.status_code, reply.json()["field"]) == (422, field)


@pytest.mark.parametrize(
    "body", [b"", b"{", b'{"text": "\xff"}', b'{"text": "\\ud800"}', b'{"nbest": [{"x": ' + b"[" * 100_000]
)
@pytest.mark.parametrize("path", ["/v1/parse", "/v1/parse/nbest", "/model/parse"])
def test_a_body_that_is_not_json_is_refused(server, path, body):
    assert server.guest.post(path, content=body).status_code in (400, 422)


def test_bodies_are_capped_with_or_without_a_length(server):
    body = b" " * (MAX_BODY + 1)
    for content in (body, iter([body])):
        assert server.guest.post("/v1/parse", content=content).status_code == 413


@pytest.mark.parametrize("action", ["add", "remove", "replace"])
@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer"}])
def test_edits_need_the_token(server, action, headers):
    body = {"slot": "room", "entries": ["Study"]}
    assert server.guest.post(f"/v1/catalog/{action}", json=body, headers=headers).status_code == 401
    assert values(server.guest.post("/v1/parse", json=PLAY))["room"] == "Study"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://shop.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 401),
        ({"Host": "127.0.0.1.rebound.example"}, 401),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
    ],
)
def test_another_sites_page_cannot_call_it(server, headers, status):
    reply = server.guest.post("/v1/parse", json=PLAY, headers=headers)
    assert reply.status_code == status
    assert "access-control-allow-origin" not in reply.headers
    assert server.owner.post("/v1/parse", json=PLAY, headers=headers).status_code == 200


def test_off_loopback_even_reading_needs_the_token(trained):
    scope = {"type": "http", "headers": [(b"host", b"localhost")]}
    settings = Settings(trained, "sesame", loopback=False)
    check_access(scope, settings, edits=False, tokens=["", "sesame"])
    for tokens in ([], [""], ["é"]):
        with pytest.raises(HTTPException, match="401"):
            check_access(scope, settings, edits=False, tokens=tokens)


@pytest.mark.parametrize(
    ("path", "token", "status"),
    [
        ("/model/parse", "open-sesame", 200),
        ("/model/parse?token=open-sesame", None, 200),
        ("/model/parse", None, 401),
        ("/model/parse", "wrong", 401),
        ("/model/parse", ["open-sesame"], 401),
        ("/v1/parse?token=open-sesame", "open-sesame", 401),
    ],
)
def test_rasas_clients_alone_may_send_the_token_in_the_address_or_the_body(server, path, token, status):
    body = PLAY | {"token": token, "message_id": "1"}  # as Rasa's HTTP interpreter posts it
    assert server.guest.post(path, json=body, headers={"Host": "purport:5005"}).status_code == status


def test_it_binds_to_loopback_and_keeps_utterances_to_itself(server):
    server.guest.post("/v1/parse", json={"text": "play my secret song"})
    reply = server.guest.get("/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    metrics = reply.text
    assert 'purport_request_seconds_count{route="/v1/parse",status="200"}' in metrics
    assert "secret" not in metrics + server.log.read_text()
    assert server.url.startswith("http://127.0.0.1:") and server.wyoming.startswith("tcp://127.0.0.1:")


def test_the_schema_describes_bodies_and_replies(server):
    schema = server.guest.get("/openapi.json").json()
    assert schema["components"]["schemas"]["Utterance"]["required"] == ["text"]
    assert "/Result'" in str(schema["paths"]["/v1/parse"]["post"]["responses"]["200"])
    assert server.guest.get("/docs").status_code == 404


def test_rasas_clients_get_rasas_answers(server):
    reply = server.guest.post("/model/parse?token=any", json=PLAY | {"message_id": "1"}).json()
    assert reply["intent"] == reply["intent_ranking"][0]
    assert reply["intent"]["name"] == "play_music"
    found = [(e["entity"], e["start"], e["end"], e["value"]) for e in reply["entities"]]
    assert found == [("artist", 5, 15, "Mossy Gate"), ("room", 23, 28, "Study")]

    refused = server.guest.post("/model/parse", json={"text": "turn off the lights in the gazebo"}).json()
    assert (refused["intent"]["name"], refused["entities"]) == ("nlu_fallback", [])
    button = server.guest.post("/model/parse", json={"text": '/lights_off{"room": "Study"}'}).json()
    assert (button["intent"]["name"], button["entities"][0]["value"]) == ("lights_off", "Study")

    failure = server.guest.post("/model/parse", content=b"").json()
    assert (failure["status"], failure["code"]) == ("failure", 400)
    assert set(server.guest.get("/status").json()) == {"model_file", "model_id", "num_active_training_jobs"}
    assert set(server.guest.get("/version").json()) == {"version", "minimum_compatible_version"}
