from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

import purport
from purport.engine.shapes import rasa_shortcut, to_rasa, to_snips

NOW = datetime(2025, 3, 26, 12, 0, tzinfo=ZoneInfo("Europe/Berlin"))
RASA = """
nlu:
  - intent: move
    examples: |
      - move it to the [study]{"entity": "room", "role": "to"}
      - take it to the [cellar]{"entity": "room", "role": "to"}
  - intent: faq/hours
    examples: |
      - when do you open
      - what are your opening hours
  - intent: faq/price
    examples: |
      - how much does it cost
      - what is the price
"""


@pytest.fixture(scope="module")
def engine(trained):
    return purport.load(trained / "model")


def test_snips_shape(engine):
    result = engine.parse("play mossy gate")
    assert to_snips(result, engine) == {
        "input": "play mossy gate",
        "intent": {"intentName": "play_music", "probability": result.confidence},
        "slots": [
            {
                "range": {"start": 5, "end": 15},
                "rawValue": "mossy gate",
                "value": {"kind": "Custom", "value": "Mossy Gate"},
                "entity": "artist",
                "slotName": "artist",
            }
        ],
    }
    refused = to_snips(engine.parse("play mossy gate in the gazebo"), engine)
    assert (refused["intent"]["intentName"], refused["slots"]) == (None, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("set a timer for an hour and a half", {"kind": "Duration", "hours": 1, "minutes": 30, "days": 0}),
        ("set a timer for two months", {"kind": "Duration", "months": 2, "days": 0, "hours": 0}),
        ("set a timer for ninety minutes", {"kind": "Duration", "minutes": 90, "hours": 0}),
        ("set a timer for one and a half years", {"kind": "Duration", "years": 1, "months": 6, "days": 0}),
        ("wake me tomorrow at seven am", {"value": "2025-03-27 07:00:00 +01:00", "grain": "Hour"}),
        (
            "wake me next week",
            {"kind": "InstantTime", "value": "2025-03-31 00:00:00 +02:00", "grain": "Week"},
        ),
        ("wake me this weekend", {"from": "2025-03-29 00:00:00 +01:00", "to": "2025-03-31 00:00:00 +02:00"}),
    ],
)
def test_typed_slots_become_snips_built_ins(engine, text, expected):
    [slot] = to_snips(engine.parse(text, now=NOW), engine, NOW)["slots"]
    assert expected.items() <= slot["value"].items()


def test_rasas_roles_and_retrieval_intents_come_back(tmp_path):
    (tmp_path / "nlu.yml").write_text(RASA)
    engine = purport.train(tmp_path / "nlu.yml")
    [entity] = to_rasa(engine.parse("move it to the study"), engine)["entities"]
    assert (entity["entity"], entity["role"]) == ("room", "to")
    answer = to_rasa(engine.parse("when do you open"), engine)
    assert [ranked["name"] for ranked in answer["intent_ranking"]] == ["faq", "move"]
    assert answer["response_selector"]["faq"]["response"]["intent_response_key"] == "faq/hours"


@pytest.mark.parametrize(
    ("text", "intent", "confidence", "entities"),
    [
        ("/restart", "restart", 1, []),
        (" /session_start\n", "session_start", 1, []),
        ('/pay {"amount": 5}', "pay", 1, [("amount", 5)]),
        ('/pay@0.4{"to": ["Ann", "Bo"]} now', "pay", 0.4, [("to", "Ann"), ("to", "Bo")]),
        ("/pay@7", "pay", 1, []),
        ("/pay@1.2.3", "pay", 0, []),
        ("/play_music{artist: Ann}", "play_music", 1, []),
    ],
)
def test_a_payload_names_its_intent_as_in_rasa(engine, text, intent, confidence, entities):
    answer = rasa_shortcut(text, engine)
    assert answer["intent"] == {"name": intent, "confidence": confidence}
    assert [(entity["entity"], entity["value"]) for entity in answer["entities"]] == entities
    for entity in answer["entities"]:
        assert answer["text"][entity["start"]] + answer["text"][entity["end"] - 1] == "{}"


@pytest.mark.parametrize("text", ["/", "/ ", "/ play some music", "play ac/dc"])
def test_words_with_a_slash_are_no_payload(engine, text):
    assert rasa_shortcut(text, engine) is None
