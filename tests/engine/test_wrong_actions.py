"""Requests that share most of their words with a command, and must not be taken for it."""

from datetime import datetime

import pytest

import purport

PROJECT = """
slots:
  gate: {values: [North Gate, South Gate], closed: true}
  device: {values: [Pump, Boiler], closed: true}
  place: {values: [Barn, Stable], closed: true}
  heat: {type: temperature}
  length: {type: duration}
  moment: {type: time}
intents:
  lock: {templates: ["[please] lock the {gate}"]}
  unlock: {templates: ["[please] unlock the {gate}"]}
  run: {templates: ["(start|run) the {device} [in the {place}]", "turn on the {device} [in the {place}]"]}
  lamps_off: {templates: ["turn off the [{place}] lamps", "turn off the lamps in the {place}"]}
  set_heat: {templates: ["set the (temperature|heating) to {heat}", "make it {heat}"]}
  sleep: {templates: ["set a [sleep] timer for {length}", "(stop playing|switch off) after {length}"]}
  alarm: {templates: ["wake me [up] at {moment}", "set an alarm for {moment}"]}
  louder: {examples: [volume up, turn the volume up, louder]}
  skip: {examples: [next, skip this one, "i don't like this song"]}
  cancel_order: {examples: [cancel my order, call off the order, drop that order, cancel the last order]}
"""


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    (folder / "purport.yml").write_text(PROJECT)
    return purport.train(folder)


@pytest.mark.parametrize(
    "text",
    [
        "i told you not to unlock the north gate",
        "make sure you don't unlock the north gate",
        "you cannot unlock the north gate",
        "unlock the north gate never mind",
        "turn off the lamps apart from the barn",
        "raise the temperature by 2 degrees",
        "turn the heating down 3 degrees",
        "make it 2 degrees warmer",
        "turn off old barn lamps",
        "start water pump",
        "turn off the radio in the barn",
        "delete the timer for ten minutes",
        "i like this song",
        "it is 20 degrees",
        "have you turned on the pump",
        "should i unlock the north gate",
        "remind me to unlock the north gate",
        "cancel my flight",
        "confirm my order",
        "volume up to ten",
        "pause the timer for ten minutes",
        "drop the temperature 2 degrees",
    ],
)
def test_what_only_resembles_a_command_is_refused(farm, text):
    assert farm.parse(text).intent is None


@pytest.mark.parametrize(
    ("text", "intent", "values"),
    [
        ("why don't you unlock the north gate", "unlock", ["North Gate"]),
        ("unlock the south gate not the north gate", "unlock", ["South Gate"]),
        ("turn the heating up to 22 degrees", "set_heat", [22]),
        ("turn on the barn pump", "run", ["Barn", "Pump"]),
        ("turn off the barn lamps no the stable", "lamps_off", ["Stable"]),
        ("wake me in ten minutes", "alarm", ["09:10:00"]),
        ("i don't like this song", "skip", []),
        ("alexa turn off the lamps", "lamps_off", []),
        ("add a timer for ten minutes", "sleep", [600]),
        ("when you can lock the north gate", "lock", ["North Gate"]),
    ],
)
def test_commands_that_resemble_those_are_taken(farm, text, intent, values):
    result = farm.parse(text, now=datetime(2030, 1, 1, 9))
    assert (result.intent, [slot.value for slot in result.slots]) == (intent, values)
    assert all(slot.text == text[slot.start : slot.end] for slot in result.slots)


@pytest.mark.parametrize(
    "favourite",
    ["did you unlock the north gate", "i unlocked the north gate", "unlock the north gate tomorrow"],
)
def test_an_alternative_does_not_turn_a_remark_into_a_command(farm, favourite):
    assert farm.parse_nbest([(favourite, 0), ("unlock the north gate", -2)]).intent is None


def test_amounts_follow_the_recognizer_and_not_the_examples(farm):
    def heard(first, second, gap):
        return farm.parse_nbest([(f"make it {first} degrees", 0), (f"make it {second} degrees", -gap)])

    for first, second in ((15, 50), (50, 15)):
        (slot,) = heard(first, second, 2).slots
        assert slot.value == first
        assert 0.6 < slot.confidence < 0.9
        assert heard(first, second, 0).refusal.reason == "ambiguous"


def test_a_word_of_the_examples_is_not_taken_for_an_unknown_target(tmp_path):
    (tmp_path / "purport.yml").write_text("""
slots:
  device: {values: [Pump, Boiler], closed: true}
  place: {values: [Barn, Stable], closed: true}
intents:
  off:
    examples: [turn off the lamps, "lamps off in the [barn](place)"]
    templates: ["turn off the {device} [in the {place}]"]
  greet: {examples: [good morning]}
""")
    engine = purport.train(tmp_path)
    assert [slot.value for slot in engine.parse("turn off the lamps in the stable").slots] == ["Stable"]
    assert "orchard" in engine.parse("turn off the lamps in the orchard").refusal.message


def test_a_moment_may_bring_its_own_preposition(tmp_path):
    (tmp_path / "purport.yml").write_text(
        "slots: {when: {type: datetime}, task: {}}\n"
        "intents: {remind: {templates: ['remind me to {task} [{when}]']}}"
    )
    result = purport.train(tmp_path).parse("remind me to feed the goats at 3 pm", now=datetime(2030, 1, 1, 9))
    assert [slot.value[:16] for slot in result.slots] == ["feed the goats", "2030-01-01T15:00"]


def test_chinese_negations_and_changes_are_refused(tmp_path):
    (tmp_path / "purport.yml").write_text(
        "language: zh\nslots: {device: {values: [水泵, 锅炉], closed: true}, heat: {type: temperature}}\n"
        "intents: {run: {templates: ['[请]打开{device}']}, set: {templates: ['把温度(调|设)到{heat}']}}",
        encoding="utf-8",
    )
    results = purport.train(tmp_path).parse_many(
        ["打开水泵", "不许打开水泵", "把温度调到20度", "把温度调高2度"]
    )
    assert [result.intent for result in results] == ["run", None, "set", None]


@pytest.fixture(scope="module")
def thin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("thin")
    wordings = ["polish the boots", "saddle the horse", "phone my uncle", "air the attic", "print the menu"]
    intents = "".join(f"  do_{at}: {{examples: [{text}]}}\n" for at, text in enumerate(wordings))
    (folder / "purport.yml").write_text(f"intents:\n{intents}")
    return purport.train(folder)


@pytest.mark.parametrize(
    ("same", "other"),
    [
        ("polish my boots please", "polish the shoes"),
        ("please saddle my horse", "saddle the donkey"),
        ("can you phone my uncle", "phone my aunt"),
        ("could you air the attic", "air the cellar"),
        ("print the menu for me", "print the recipe"),
    ],
)
def test_the_one_thing_that_an_intent_is_about_is_not_swapped_for_its_like(thin, same, other):
    assert thin.parse(same).intent
    assert thin.parse(other).refusal
