from itertools import product
from random import Random

import hassil
import pytest
import yaml
from msgspec.structs import replace

import purport
from purport.catalog.layers import Catalogs, Layer
from purport.data.projects.sources import read_project
from purport.data.projects.wordings import spell_out
from purport.engine.templates.matcher import TemplateMatcher

ROOMS = ["Loft", "Loft Annex", "Pantry"]
WORDS = ["go", "up", "now", "lamp"]
HASSIL = """
language: de
skip_words: [bitte, kannst du]
lists:
  minutes: {range: {from: 1, to: 100}}
  hours: {range: {from: 1, to: 9}}
  item: {wildcard: true}
  area: {values: [Flur, Straße]}
  name:
    values:
      - {in: Haustür, out: Haustür, context: {domain: lock}}
      - {in: Rollo, out: Rollo, context: {domain: cover}}
intents:
  light: {data: [{sentences: ["{area}[n]licht (ein|an)schalten", "{area} lampe an"]}]}
  extend: {data: [{sentences: ["{minutes} minuten zum {hours} stunden timer"]}]}
  note: {data: [{sentences: ["setze {item} auf die liste"]}]}
  lock: {data: [{sentences: ["schließe {name}"], requires_context: {domain: lock}}]}
  shut: {data: [{sentences: ["schließe {name}"], requires_context: {domain: cover}}]}
"""


def trained(folder, templates, slots=None, **more):
    intents = {f"i{at}": {"templates": [template]} for at, template in enumerate(templates)}
    project = {"language": "en", "slots": slots or {}, "intents": intents | more}
    (folder / "purport.yml").write_text(yaml.safe_dump(project))
    return purport.train(folder)


def matcher_of(engine):
    """Return a function from a text to its best matches, as an intent and the slots' words."""
    model = engine.model
    matcher = TemplateMatcher(model.automaton, model.core.language, model.language_file, [])
    return lambda text: [
        (model.classes[match.number].intent, [text[span[1] : span[2]] for span in match.spans])
        for match in matcher.match(text, Catalogs((Layer(model.index),)))
    ]


def random_template(random, leaves, depth=2):
    if depth == 0 or random.random() < 0.2:
        return random.choice(leaves)
    one, other = (random_template(random, leaves, depth - 1) for _ in range(2))
    return random.choice(["{} {}", "({}|{})", "[{}] {}", "{} [{}]", "({};{})", "([{}];{})"]).format(
        one, other
    )


def meaning(result):
    return result.intent, {slot.slot: slot.value for slot in result.slots}


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    path = tmp_path_factory.mktemp("german") / "sentences.yaml"
    path.write_text(HASSIL, encoding="utf-8")
    return purport.train(path)


@pytest.mark.parametrize("seed", range(6))
def test_the_matches_are_what_the_templates_spell_out(tmp_path, seed):
    random = Random(seed)
    match = matcher_of(trained(tmp_path, [random_template(random, [*WORDS, "lamp[s]"], 3) for _ in range(5)]))
    spelled = {
        template.intent: {" ".join(text.split()) for text in spell_out(template.wording)}
        for template in read_project([tmp_path]).templates
    }
    short = (" ".join(words) for size in range(1, 5) for words in product([*WORDS, "lamps"], repeat=size))
    for text in {*short}.union(*spelled.values()):
        assert {intent for intent, _ in match(text)} == {i for i in spelled if text in spelled[i]}, text


@pytest.mark.parametrize("seed", range(4))
def test_hassil_finds_the_same_matches(tmp_path, seed):
    random = Random(seed)
    templates = [
        f"{random_template(random, WORDS)} ({{room}};{random_template(random, WORDS)})" for _ in range(4)
    ]
    match = matcher_of(trained(tmp_path, templates, {"room": {"values": ROOMS, "closed": True}}))
    intents = {f"i{at}": {"data": [{"sentences": [template]}]} for at, template in enumerate(templates)}
    grammar = hassil.Intents.from_dict(
        {"language": "en", "intents": intents, "lists": {"room": {"values": ROOMS}}}
    )
    said = [" ".join(text.split()) for _, text in hassil.sample_intents(grammar, max_sentences_per_intent=60)]
    for text in [*said, *(" ".join(random.sample(text.split(), len(text.split()))) for text in said)]:
        theirs = {
            (each.intent.name, each.entities["room"].value) for each in hassil.recognize_all(text, grammar)
        }
        assert {(intent, room) for intent, (room,) in match(text)} == theirs, text


def test_huge_templates_and_long_requests_are_bounded(tmp_path):
    words = [f"w{letter}{other}" for letter in "abc" for other in "abcdefghij"]
    optional = [f"[{word}]" for word in words]
    templates = [
        "go " + " ".join(optional),
        f"mix ({';'.join(optional)})",
        "{a} x {b} x {c} y",
        f"({';'.join('z' * 30)})",
    ]
    match = matcher_of(trained(tmp_path, templates, {"a": {}, "b": {}, "c": {}}))
    assert match("go " + " ".join(words[::2])) == [("i0", [])]
    assert match("mix " + " ".join(words[::-1])) == [("i1", [])]
    assert match("x " * 999 + "y")[0][0] == "i2"
    assert match("x " * 1000) == match("z " * 29) == match("") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Straßenlicht einschalten", ("light", {"area": "Straße"})),
        ("kannst du Flurlicht bitte anschalten?", ("light", {"area": "Flur"})),
        ("Flurlampe an", ("light", {"area": "Flur"})),
        ("fünfundzwanzig Minuten zum 1 Stunden Timer", ("extend", {"minutes": 25, "hours": 1})),
        ("schließe Haustür", ("lock", {"name": "Haustür"})),
        ("schließe Rollo", ("shut", {"name": "Rollo"})),
    ],
)
def test_an_exact_match_is_acted_on_with_confidence(german, text, expected):
    result = german.parse(text)
    assert meaning(result) == expected and result.confidence > 0.85
    assert all(text[slot.start : slot.end] == slot.text for slot in result.slots)


def test_a_match_heeds_ranges_and_allowed_intents(german):
    assert german.parse("5 Minuten zum 12 Stunden Timer").intent is None
    assert german.parse("Flurlicht einschalten", intents=["note"]).intent is None


def test_entries_count_from_when_they_are_added_until_they_are_removed(german, tmp_path):
    purport.Engine(german.model).save(tmp_path)
    engine = purport.load(tmp_path)
    result = engine.parse("Kellerlicht einschalten", entries={"area": ["Keller"]})
    assert meaning(result) == ("light", {"area": "Keller"})
    engine.remove_entries("area", ["Flur"])
    assert engine.parse("Flurlicht einschalten").intent is None


def test_an_example_holds_against_a_template(tmp_path):
    slots = {"device": {"values": ["Kettle", "Lamp", "Fan"], "closed": True}}
    engine = trained(
        tmp_path, ["start the {device}"], slots, tea={"examples": ["start the kettle", "make tea"]}
    )
    assert [engine.parse(f"Start the {name}").intent for name in ("kettle", "fan")] == ["tea", "i0"]


@pytest.mark.parametrize("text", ["call jonas never mind", "play rain in the gazebo", "don't play jazz"])
def test_a_wildcard_does_not_get_past_the_decision(tmp_path, text):
    slots = {"who": {}, "song": {}, "room": {"values": ROOMS, "closed": True}}
    engine = trained(tmp_path, ["call {who}", "play {song} [in the {room}]", "{song} on repeat"], slots)
    without = purport.Engine(replace(engine.model, automaton=None))
    assert meaning(engine.parse(text)) == meaning(without.parse(text))


def test_a_pronoun_never_stands_for_what_a_sentence_implies(tmp_path):
    (tmp_path / "sentences.yaml").write_text(
        """
language: en
lists: {name: {values: [Kettle, Heater, Radio]}}
intents:
  turn_on:
    data:
      - sentences: ["(turn|switch) on the {name}"]
      - sentences: ["[turn|switch] [the] (light|lights) on", "turn on [the] lights", "turn it all on"]
        slots: {domain: light}
        requires_context: {area: {slot: true}}
  time: {data: [{sentences: ["what time is it"]}]}
"""
    )
    engine = purport.train(tmp_path / "sentences.yaml")
    assert all(engine.parse(text, threshold=0).refusal for text in ("turn it on", "please switch it on"))
    assert engine.parse("turn it all on").needs == engine.parse("switch that light on").needs == ("area",)
    assert engine.parse("switch it on", previous=engine.parse("turn on the radio")).slots[0].value == "Radio"
