import json
import tarfile
from pathlib import Path

import pytest
from msgspec.structs import replace

import purport
from purport import storage
from purport.engine.format_1 import Model1

ANSWERS = {
    "switch on the loft fan": ("turn_on", ["Loft Fan"]),
    "could you turn off the attic heater": ("turn_off", ["Attic Heater"]),
    "play lena frost": ("play", ["Lena Frost"]),
    "play amber rode": ("play", ["Amber Road"]),
    "set a timer for ten minutes": ("timer", [600]),
    "will it rain today": ("weather", []),
    "i don't like this song": ("dislike", []),
    "turn on the toaster": None,
    "don't turn on the loft fan": None,
    "should i turn on the hall light": None,
    "set a timer for ten minutes never mind": None,
    "who wrote this opera": None,
}


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1") / "model.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "model"


def answers(engine):
    results = engine.parse_many(ANSWERS)
    return {r.text: r.intent and (r.intent, [slot.value for slot in r.slots]) for r in results}


def format_of(folder):
    return json.loads((folder / "model.json").read_text())["format"]


def test_it_opens_with_its_edits_and_is_left_as_it_was(folder):
    engine = purport.load(folder)
    assert answers(engine) == ANSWERS
    assert engine.parse("turn on the attic heater").slots[0].id == "h1"
    assert format_of(folder) == 1


def test_saving_makes_it_format_2_with_the_same_answers(folder):
    engine = purport.load(folder)
    engine.add_entries("device", ["Cellar Pump"], save=True)
    engine.save(folder)
    again = purport.load(folder)
    assert (format_of(folder), again.parse_many(ANSWERS)) == (2, engine.parse_many(ANSWERS))
    assert again.parse("turn on the cellar pump").intent == "turn_on"


def test_a_model_whose_words_cannot_be_recovered_goes_by_its_classifier(folder):
    old = replace(storage.load(folder, "model", Model1), language="und", habits={})
    engine = purport.Engine(old.migrated())
    results = engine.parse_many(["switch on the loft fan", "will it rain", "who wrote this opera"])
    assert [result.intent for result in results] == ["turn_on", "weather", None]
