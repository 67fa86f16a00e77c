import asyncio
import json
import signal
import socket
from unittest.mock import ANY
from urllib.parse import urlsplit

import pytest
from wyoming.asr import Transcript
from wyoming.client import AsyncClient
from wyoming.event import Event
from wyoming.info import Describe, Info
from wyoming.intent import Entity, Intent, NotRecognized, Recognize

import purport

SENTENCES = """
language: en
intents:
  HassTurnOff:
    data:
      - sentences: ["(turn|switch) off the lights in the {area}"]
        slots: {domain: light}
      - sentences: ["(turn|switch) off the lights in here"]
        slots: {domain: light}
        requires_context: {area: {slot: true}}
  HassGetCurrentTime:
    data:
      - sentences: ["what time is it", "tell me the time"]
lists:
  area: {values: [Study, Cellar]}
"""


def ask(server, *events):
    async def converse():
        async with AsyncClient.from_uri(server.wyoming) as client:
            for event in events:
                await client.write_event(event)
            return await asyncio.wait_for(client.read_event(), 60)

    return asyncio.run(converse())


def test_it_describes_an_installed_intent_service(server):
    [program] = Info.from_event(ask(server, Event("audio-start"), Describe().event())).intent
    assert program.installed and program.models[0].installed and program.models[0].languages == ["en"]


@pytest.mark.parametrize("kind", [Recognize, Transcript])
def test_it_answers_with_the_catalogs_spelling(server, kind):
    intent = Intent.from_event(ask(server, kind(" Turn off the lights in the study.").event()))
    assert intent == Intent("lights_off", [Entity("room", "Study")], context=ANY)


def test_a_refusal_is_never_a_template(server):
    for name in ("gazebo", "gazebo {{ gazebo }} {% gazebo %} {# gazebo #} gazebo"):
        reply = ask(server, Transcript(f"turn off the lights in the {name}").event())
        assert NotRecognized.is_type(reply.type)
        assert "{" not in reply.data["text"]


def test_two_values_of_one_slot_are_not_half_obeyed(server):
    text = "turn off the lights in the study and the cellar"
    assert len(Intent.from_event(ask(server, Recognize(text).event())).entities) == 2
    assert ask(server, Transcript(text).event()).data["text"] == "Please ask for one room at a time."


def test_several_commands_are_not_half_obeyed(server):
    reply = ask(server, Transcript("play mossy gate and set a timer for ten minutes").event())
    assert (reply.type, reply.data["text"]) == ("not-recognized", "Please ask for one thing at a time.")
    assert reply.data["context"]["purport_previous"]["intent"] is None


def test_home_assistant_gets_several_commands_as_a_list(server):
    async def converse():
        async with AsyncClient.from_uri(server.wyoming) as client:
            await client.write_event(Transcript(text, context={"conversation_id": "list"}).event())
            return [await client.read_event() for _ in range(4)]

    text = "play mossy gate and set a timer for ten minutes"
    start, first, second, stop = asyncio.run(converse())
    assert (start.type, stop.type) == ("intents-start", "intents-stop")
    assert (first.data["entities"][0]["value"], second.data["name"]) == ("Mossy Gate", "set_timer")

    address = urlsplit(server.wyoming)
    older = {
        "type": "transcript",
        "version": "1.7.2",
        "data": {"text": text, "context": {"conversation_id": "x"}},
    }
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(json.dumps(older).encode() + b"\n")
        assert json.loads(connection.makefile("rb").readline())["type"] == "not-recognized"


def test_a_conversation_is_remembered_by_its_id(server):
    ask(server, Transcript("set a timer", context={"conversation_id": "one"}).event())
    other, same = (
        ask(server, Transcript("ten minutes", context={"conversation_id": key}).event())
        for key in ("two", "one")
    )
    assert other.type == "not-recognized" and same.data["entities"] == [{"name": "length", "value": 600}]


def test_the_context_that_a_client_hands_back_carries_the_conversation(server):
    question = NotRecognized.from_event(ask(server, Recognize("set a timer", {"device_id": "d1"}).event()))
    assert "length" in question.text and question.context["device_id"] == "d1"
    answer = ask(server, Recognize("ten minutes", question.context).event())
    assert Intent.from_event(answer) == Intent("set_timer", [Entity("length", 600)], context=ANY)


def test_a_damaged_context_is_an_error(server):
    assert ask(server, Recognize("ten minutes", {"purport_previous": {"slots": 7}}).event()).type == "error"


def test_in_here_is_the_satellites_room_and_never_the_whole_house(serve, tmp_path):
    (tmp_path / "sentences.yaml").write_text(SENTENCES)
    purport.train(tmp_path / "sentences.yaml").save(tmp_path / "model")
    replies = "--wyoming-reply=Done.", "--wyoming-reply=HassGetCurrentTime=It is {{ slots.time }}."
    server = serve(tmp_path / "model", "--wyoming-area=assist_satellite.desk=study", *replies)
    assert ask(server, Transcript("what time is it").event()).data["text"] == "It is {{ slots.time }}."

    def say(satellite):
        return ask(
            server, Transcript("turn off the lights in here", context={"satellite_id": satellite}).event()
        )

    slots = {"domain": "light", "area": "study", "preferred_area_id": "study"}
    expected = Intent("HassTurnOff", [Entity(*slot) for slot in slots.items()], "Done.", ANY)
    assert Intent.from_event(say("assist_satellite.desk")) == expected
    assert say("assist_satellite.hall").data["text"] == "Which area do you mean?"
    rasa = server.guest.post("/model/parse", json={"text": "turn off the lights in here"}).json()
    assert (rasa["intent"]["name"], rasa["entities"]) == ("nlu_fallback", [])


def test_a_connection_left_open_does_not_spoil_shutdown(serve, model):
    server = serve(model)
    address = urlsplit(server.wyoming)
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(b'{"type": "recognize", "data": {"text": "a", "context": {"area": "\\ud800"}}}\n')
        assert connection.recv(16) == b'{"type": "error"'
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0


@pytest.mark.parametrize("data", [{}, {"text": 7}, {"text": "a" * 5000}])
def test_a_bad_event_names_its_field(server, data):
    reply = ask(server, Event("transcript", data))
    assert reply.type == "error" and "text" in reply.data["text"]


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b'POST / HTTP/1.1\r\n\r\n{"type": "describe"}\n', b""),
        (b"[]\n", b""),
        (b'{"type": "describe", "data_length": "x"}\n', b""),
        (b'{"type": "transcript", "payload_length": 9999999999}\n', b'{"type": "error"'),
    ],
)
def test_what_is_not_wyoming_ends_the_connection(server, sent, expected):
    address = urlsplit(server.wyoming)
    with socket.create_connection((address.hostname, address.port), timeout=60) as connection:
        connection.sendall(sent)
        assert connection.makefile("rb").read()[:16] == expected


def test_a_follow_up_is_not_kept_for_review(serve, model):
    server = serve(model, "--review")
    for text in ("who wrote this opera", "and that one"):
        assert NotRecognized.is_type(
            ask(server, Transcript(text, context={"conversation_id": "a"}).event()).type
        )
    groups = server.owner.get("/v1/review").json()["groups"]
    assert [each["result"]["text"] for group in groups for each in group["requests"]] == [
        "who wrote this opera"
    ]
