"""Each language finds names in each of their forms, and the table in docs/languages.md says just that."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml

import purport

DOCS = Path(__file__).parents[2] / "docs" / "languages.md"
LANGUAGES = yaml.load(Path(__file__).with_name("languages.yml").read_text("utf-8"), yaml.BaseLoader)
FEATURES = ["Case endings", "Singular and plural", "Possessives", "Compounds", "Sound-alikes"]


@cache
def engine_of(code):
    own = LANGUAGES[code]
    project = {
        "language": code,
        "slots": {slot: {"values": own[slot], "closed": True} for slot in ("device", "room", "person")},
        "intents": {f"do_{name}": {"templates": [own[name]]} for name in ("on", "off", "lights", "diary")},
    }
    with TemporaryDirectory() as folder:
        Path(folder, "purport.yml").write_text(yaml.safe_dump(project, allow_unicode=True), "utf-8")
        return purport.train(folder)


def misses(code, feature):
    for case in LANGUAGES[code].get(feature, ()):
        text, values = case.split(" > ")
        result = engine_of(code).parse(text)
        assert all(slot.text == text[slot.start : slot.end] for slot in result.slots)
        if result.refusal or [slot.value for slot in result.slots] != values.split(", "):
            yield text, round(result.confidence, 2), [slot.value for slot in result.slots]


@pytest.mark.parametrize("code", LANGUAGES)
def test_names_are_found_in_every_form(code):
    assert [miss for feature in (*FEATURES, "as heard") for miss in misses(code, feature)] == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_an_unlisted_name_does_not_become_a_listed_one(code):
    assert [text for text in LANGUAGES[code]["unlisted"] if engine_of(code).parse(text).intent] == []


def test_the_documented_table_is_what_is_tested():
    rows = [[name, *("yes" if name in own else "–" for own in LANGUAGES.values())] for name in FEATURES]
    lines = [["Names", *LANGUAGES], ["---"] * (len(LANGUAGES) + 1), *rows]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    assert table in DOCS.read_text("utf-8"), f"Put this in {DOCS.name}:\n{table}"
