import pytest

BOTH = "play mossy gate and set a timer for ten minutes"


def test_a_reply_has_the_further_commands(server):
    for result in (
        server.guest.post("/v1/parse", json={"text": BOTH}).json(),
        server.guest.post("/v1/parse/batch", json={"texts": [BOTH]}).json()["results"][0],
    ):
        assert [each["intent"] for each in (result, *result["then"])] == ["play_music", "set_timer"]


def test_rasas_route_never_gives_half_a_request(server):
    reply = server.guest.post("/model/parse", json={"text": BOTH}).json()
    assert (reply["intent"]["name"], reply["entities"]) == ("nlu_fallback", [])


@pytest.mark.parametrize("route", ["parse", "parse/nbest", "explain"])
def test_the_earlier_reply_is_followed_up(server, route):
    first = server.guest.post("/v1/parse", json={"text": "set a timer"}).json()
    assert first["refusal"] and first["needs"] == ["length"]
    said = {"nbest": ["ten minutes"]} if route.endswith("nbest") else {"text": "ten minutes"}
    reply = server.guest.post(f"/v1/{route}", json=said | {"previous": first}).json()
    result = reply.get("result", reply)
    assert (result["intent"], result["slots"][0]["value"]) == ("set_timer", 600)


@pytest.mark.parametrize("previous", ["set a timer", {}, {"text": 7}])
def test_a_malformed_previous_is_named(server, previous):
    reply = server.guest.post("/v1/parse", json={"text": "ten minutes", "previous": previous})
    assert (reply.status_code, reply.json()["field"].partition(".")[0]) == (422, "previous")


def test_the_schema_has_previous_and_then(server):
    schemas = server.guest.get("/openapi.json").json()["components"]["schemas"]
    having = {name for name, schema in schemas.items() if "previous" in schema["properties"]}
    assert having == {"Utterance", "NBest"} and "then" in schemas["Result"]["properties"]
