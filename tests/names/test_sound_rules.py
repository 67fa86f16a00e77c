import msgspec
import pytest
from msgspec.structs import replace
from xxhash import xxh3_64_hexdigest

import purport
from purport.catalog.index import build_index
from purport.catalog.sounds.rules import phonetics
from purport.data.records import Catalog
from purport.languages import language_file

PROJECT = """
language: pl
slots:
  device: {values: [Żelazko, Photon], closed: true}
intents:
  turn_on: {templates: ["włącz {device}"]}
  turn_off: {templates: ["wyłącz {device}"]}
"""


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "purport.yml").write_text(PROJECT, "utf-8")
    return purport.train(folder)


def test_the_rules_travel_with_the_model(engine, tmp_path):
    purport.Engine(engine.model).save(tmp_path / "model")
    loaded = purport.load(tmp_path / "model")
    loaded.add_entries("device", ["Ogrzewanie"])
    assert loaded.model.index.sounds == language_file("pl").sounds
    assert loaded.parse("włącz rzelazko").slots[0].value == "Żelazko"
    assert loaded.parse("włącz ogżewanie").slots[0].value == "Ogrzewanie"


def test_an_index_without_rules_and_its_edits_keep_the_english_ones(engine):
    model, entries = engine.model, engine.model.index.shelves[0].entries
    catalogs = [(0, Catalog(["Knight", "Photon"]), entries.weights, entries.buckets)]
    index = build_index(catalogs, model.core.language, model.language_file, replace(model.index, sounds=None))
    old = purport.Engine(replace(model, index=index))
    old.add_entries("device", ["Wright"])
    assert [old.parse(f"włącz {name}").slots[0].value for name in ("nite", "rite")] == ["Knight", "Wright"]


def test_the_english_rules_are_those_that_format_1_was_indexed_with():
    assert xxh3_64_hexdigest(phonetics().rules.tobytes()) == "5e0a1df2cdf52922"


@pytest.mark.parametrize(
    "line",
    [
        'rules = ["=a"]',
        'rules = ["tsch=C"]',
        'rules = ["a=x"]',
        'letters = ["a=abc"]',
        'respellings = [["(", ""]]',
    ],
)
def test_a_rule_that_cannot_be_used_is_reported(line):
    with pytest.raises(msgspec.ValidationError, match="cannot be one of"):
        language_file("cy", f"[sounds]\n{line}")
