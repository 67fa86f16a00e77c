"""The one decision: its confidence, its threshold and its reasons, in several languages."""

import json
import random
from math import prod
from pathlib import Path

import pytest
from click.testing import CliRunner

import purport
from purport.cli import main

BANK = """
slots:
  pot: {values: [Holiday Fund, Wages, Bills], closed: true}
  sum: {type: number, range: [1, 500]}
  level: {type: percentage}
  friend: {values: [Ines, Tobias]}
  tune: {values: [Thunder, Silver Road, Golden]}
  zone: {values: [Lounge, Bedroom], closed: true}
intents:
  shift: {templates: ["(shift|send) {sum} euros from {pot:payer} to {pot:payee}"]}
  volume: {templates: ["set the volume to {level}"]}
  dial: {templates: ["(call|dial) {friend}"]}
  play: {templates: ["play {tune} [in the {zone}]", "play music [in the {zone}]"]}
  leave: {examples: [check out, i want to check out, we are leaving today]}
"""
# By language: a template to switch a device on, its name, a rewording, and three near misses.
ROWS = Path(__file__).with_name("near_misses.tsv").read_text("utf-8").splitlines()
LANGUAGES = {code: cells for code, *cells in (row.split("\t") for row in ROWS)}


@pytest.fixture(scope="module")
def bank_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank")
    (folder / "purport.yml").write_text(BANK)
    return folder


@pytest.fixture(scope="module")
def bank(bank_project):
    return purport.train(bank_project)


def values(result):
    return result.intent and {slot.slot: slot.value for slot in result.slots}


def test_no_score_contradicts_its_verdict(home):
    rng = random.Random(0)
    said = "play turn on off the toaster snow in larder don't is timer ten minutes by lena frost gazebo"
    words = said.split()
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(400)]
    for threshold in (None, 0, 0.9):
        results = home.parse_many(texts, threshold=threshold)
        results += [home.parse_nbest(texts[at : at + 3], threshold=threshold) for at in range(60)]
        limit = home.threshold if threshold is None else threshold
        assert all((result.refusal is None) == (result.confidence > limit) for result in results)
        assert all(result.confidence <= result.ranking[0].confidence + 1e-6 for result in results)
        assert not any('""' in result.refusal.message for result in results if result.refusal)
    for result, forced in zip(home.parse_many(texts), home.parse_many(texts, refuse=False), strict=True):
        assert result.refusal or result == forced


def test_an_explanations_factors_multiply_to_the_confidence(home):
    for text, lowest in (
        ("who wrote this opera", "scope"),
        ("don't turn on the toaster", "form"),
        ("turn on the kiln", "slots"),
    ):
        explained = home.explain(text)
        assert prod(explained.factors.values()) == pytest.approx(explained.result.confidence, abs=1e-6)
        assert min(explained.factors, key=explained.factors.get) == lowest


def test_the_threshold_can_be_stored_or_given(bank_project, tmp_path):
    def intent(*options):
        return json.loads(CliRunner().invoke(main, ["parse", str(tmp_path), "call ines", *options]).stdout)[
            "intent"
        ]

    purport.train(bank_project, threshold=1).save(tmp_path)
    assert [intent(), intent("--threshold", "0.5")] == [None, "dial"]
    for wrong in (-0.1, 50, float("nan"), "high"):
        with pytest.raises(purport.RequestError, match="from 0 to 1"):
            purport.load(tmp_path).parse("call ines", threshold=wrong)


@pytest.mark.parametrize(
    "text",
    [
        "shift 20 euros from wages to bills",
        "shift 20 euros to bills from wages",
        "send 20 euros into bills out of wages",
    ],
)
def test_roles_follow_their_words(bank, text):
    assert values(bank.parse(text)) == {"sum": 20, "payer": "Wages", "payee": "Bills"}


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("call ines rather than tobias", {"friend": "Ines"}),
        ("instead of ines call tobias", {"friend": "Tobias"}),
        ("play golden in the lounge not the bedroom", {"tune": "Golden", "zone": "Lounge"}),
        ("call not ines", None),
        ("play golden not in the bedroom", None),
    ],
)
def test_a_value_that_is_ruled_out_needs_another_in_its_place(bank, text, slots):
    result = bank.parse(text)
    assert values(result) == slots
    assert result.text == text
    assert all(slot.text == text[slot.start : slot.end] for slot in result.slots)


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("play thunder on me", {"tune": "thunder on me"}),
        ("play golden years", {"tune": "golden years"}),
        ("play thunder for me", {"tune": "Thunder"}),
        ("play thunder in the garage", None),
    ],
)
def test_a_title_may_go_on_after_a_listed_one(bank, text, slots):
    assert values(bank.parse(text)) == slots


@pytest.mark.parametrize(
    ("text", "reason", "message"),
    [
        ("set the volume to 900 percent", "unknown_value", "The level must be from 0 to 100."),
        ("shift 800 euros from wages to bills", "unknown_value", "The sum must be from 1 to 500."),
        ("shift 20 euros from wages", "missing_value", "Which payee do you mean?"),
        ("play music in the gazebo", "unknown_value", 'There is no zone called "gazebo".'),
        ("call ines no wait forget it", "negated", "This request was taken back."),
        ("did you call ines", "out_of_scope", "This is a question, and the closest intent is not one."),
    ],
)
def test_a_refusal_gives_its_true_reason(bank, text, reason, message):
    result = bank.parse(text)
    assert (result.refusal.reason, result.refusal.message) == (reason, message)


@pytest.mark.parametrize("text", ["check the weather", "stop the timer", "play the beatles"])
def test_no_room_is_made_up(bank, text):
    result = bank.parse(text)
    assert result.intent != "leave"
    assert not result.refusal or "zone" not in result.refusal.message


@pytest.mark.parametrize("code", LANGUAGES)
def test_near_misses_are_refused_in_the_projects_language(code, tmp_path):
    template, name, *texts = LANGUAGES[code]
    project = {
        "language": code,
        "slots": {"device": {"values": [name, "Radio"], "closed": True}},
        "intents": {"on": {"templates": [template]}},
    }
    (tmp_path / "purport.yml").write_text(json.dumps(project, ensure_ascii=False), encoding="utf-8")
    engine = purport.train(tmp_path)
    results = engine.parse_many(texts)
    assert [result.intent for result in results] == ["on", None, None, None]
    assert results[2].refusal == purport.Refusal("negated", engine.model.language_file.messages.prohibition)


def test_a_language_is_added_with_one_file(tmp_path):
    (tmp_path / "cy.toml").write_text('[cues]\nprohibition = ["paid"]\n[messages]\nprohibition = "Na."')
    (tmp_path / "purport.yml").write_text(
        "language: cy.toml\nslots: {peth: {values: [golau, popty], closed: true}}\n"
        "intents: {cynnau: {templates: ['cynnau y {peth}']}}"
    )
    purport.train(tmp_path / "purport.yml").save(tmp_path / "model")
    (tmp_path / "cy.toml").unlink()
    taken, refused = purport.load(tmp_path / "model").parse_many(["cynnau y popty", "paid cynnau y popty"])
    assert (taken.intent, refused.refusal.message) == ("cynnau", "Na.")


def test_words_of_like_meaning_need_no_encoder(train_rows):
    rides, meals = (
        ("call a taxi", "i need a lift home", "book a car"),
        ("get me a pizza", "i want noodles", "order a burger"),
    )
    engine = train_rows([*((text, "ride") for text in rides), *((text, "food") for text in meals)])
    assert [engine.parse(f"i need a {word}").intent for word in ("cab", "hamburger")] == ["ride", "food"]


def test_a_model_keeps_its_examples_and_not_their_files(tmp_path):
    (tmp_path / "purport.yml").write_text(
        "intents: {dial: ['call [Ines](friend)', ring home]}\nnegatives: [call it a day]"
    )
    purport.train(tmp_path).save(tmp_path / "model")
    kept = purport.load(tmp_path / "model").model.examples()
    assert [(e.text, e.intent, len(e.slots), e.origin) for e in kept] == [
        ("call Ines", "dial", 1, ""),
        ("ring home", "dial", 0, ""),
        ("call it a day", None, 0, ""),
    ]


def test_the_half_of_the_day_follows_the_request_the_slot_and_the_examples(tmp_path):
    from datetime import datetime

    (tmp_path / "purport.yml").write_text("""
slots: {at: {type: time}, show: {type: time, half: pm}}
intents:
  alarm: {templates: ["wake me at {at}", "wake us at {at}", "alarm for {at}"]}
  seats: {templates: ["two seats for {show}"]}
  meet: {templates: ["meet at {at}"]}
""")
    texts = ["alarm for 5", "two seats for 9", "meet at 9"]
    slots = [r.slots[0] for r in purport.train(tmp_path).parse_many(texts, now=datetime(2030, 1, 1, 8))]
    assert [[slot.value, *(other.value for other in slot.alternatives)] for slot in slots] == [
        ["05:00:00"],
        ["21:00:00"],
        ["09:00:00", "21:00:00"],
    ]
