import json
import unicodedata

import pytest
from click.testing import CliRunner

import purport
from purport import Entry, Hypothesis, RequestError
from purport.cli import main
from purport.data.records import Example, Span
from purport.training.mishearing import as_heard

PROJECT = """
slots:
  artist: {values: [Leah Thorne, Rusty Sail, "Pow! & the Herons", J.T.R.-52, Katharine Moore, Catherine Moor]}
  song: {catalog: songs.csv}
  film: {values: [The Glass Orchard, Winter on Halcyon Bay]}
  device: {values: [Desk Lamp 2, Desk Lamp 3, Chloé’s Salon-Heater, Tim's Fan, Bathroom Light], closed: true}
  room: {values: [Parlour, Nursery, Cellar], closed: true}
intents:
  play_music:
    templates:
      - (play|put on) [something by] {artist} [in the {room}]
      - (play|put on) [the song] {song} [by {artist}] [in the {room}]
  play_film:
    templates:
      - (stream|put on|show) the (film|movie) {film}
      - i want to watch {film}
  turn_on:
    examples: [turn on the lights, lights on, switch on the lights, turn the lights on, turn on everything]
    templates:
      - (turn|switch) on [the] {device}
      - (turn|switch) on the lights in the {room}
  turn_off:
    templates:
      - turn off [the] {device}
      - turn off the lights [in the {room}]
"""
SONGS = """id,name,artist
s1,Harbour Lights,Leah Thorne
s2,Harbour Lights,Rusty Sail
s3,Snow in the Cellar by Candlelight,Rusty Sail
s4,Meadow Sonata IV,J.T.R.-52
s5,Paper Kite,Leah Thorne
s6,Pepper Kyte,Rusty Sail
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assistant")
    (folder / "purport.yml").write_text(PROJECT, encoding="utf-8")
    (folder / "songs.csv").write_text(SONGS, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def model(folder, tmp_path_factory):
    model = tmp_path_factory.mktemp("model")
    purport.train(folder).save(model)
    return model


@pytest.fixture
def engine(model):
    return purport.load(model)


def values(result):
    return {slot.slot: slot.value for slot in result.slots}


@pytest.mark.parametrize(
    ("text", "intent", "slots"),
    [
        ("play pow and the herons", "play_music", {"artist": "Pow! & the Herons"}),
        ("play pow and the herrings", "play_music", {"artist": "Pow! & the Herons"}),
        (
            "play meadow sonata four by j t r fifty two",
            "play_music",
            {"song": "Meadow Sonata IV", "artist": "J.T.R.-52"},
        ),
        ("Play Harbor Lites.", "play_music", {"song": "Harbour Lights"}),
        (
            "play snow in the seller by candle light by rusty sale in the parlour",
            "play_music",
            {"song": "Snow in the Cellar by Candlelight", "artist": "Rusty Sail", "room": "Parlour"},
        ),
        ("i want to watch winter on hal sion bay", "play_film", {"film": "Winter on Halcyon Bay"}),
        ("But on the film the glass orchid.", "play_film", {"film": "The Glass Orchard"}),
        ("String the movie The Glass Orchard.", "play_film", {"film": "The Glass Orchard"}),
        ("blay something buy rusty sail", "play_music", {"artist": "Rusty Sail"}),
        ("turn off the lights in the seller", "turn_off", {"room": "Cellar"}),
        (
            unicodedata.normalize("NFD", " Turn on Chloé's salon heater."),
            "turn_on",
            {"device": "Chloé’s Salon-Heater"},
        ),
    ],
)
def test_names_get_their_span_slot_and_intent(engine, text, intent, slots):
    result = engine.parse(text)
    assert (result.intent, values(result)) == (intent, slots)
    assert engine.parse_many(["lights on", "play rusty sale", text])[2] == result


def test_a_sound_match_keeps_what_was_heard(engine):
    (slot,) = engine.parse("play lea thorn").slots
    assert (slot.slot, slot.value, slot.match) == ("artist", "Leah Thorne", "sound")
    assert (slot.text, slot.start, slot.end) == ("lea thorn", 5, 14)


@pytest.mark.parametrize("name", ["gregor quill", "leah robinson", "j t r fifty three"])
def test_an_unlisted_name_comes_back_as_heard(engine, name):
    (slot,) = engine.parse(f"play something by {name}", refuse=False).slots
    assert (slot.value, slot.match, slot.id) == (name, None, None)


def test_near_ties_are_alternatives(engine):
    (slot,) = engine.parse("play something by katherine more").slots
    assert {slot.value, *(other.value for other in slot.alternatives)} == {
        "Katharine Moore",
        "Catherine Moor",
    }


@pytest.mark.parametrize(
    ("text", "song"),
    [
        ("play harbour lights by rusty sale", "s2"),
        ("play harbor lites by leah thorne", "s1"),
        ("play harbor lites by rusty sale", "s2"),
        ("play pepper kite by leah thorne", "s5"),
        ("play paper kyte by rusty sail", "s6"),
    ],
)
def test_the_artist_settles_the_song(engine, text, song):
    assert engine.parse(text).slots[0].id == song


@pytest.mark.parametrize(
    "words",
    [
        "desk lamp four",
        "the desk lamp",
        "desk lamp twenty",
        "tom's fan",
        "the bedroom light",
        "the lights in the veranda",
    ],
)
def test_a_closed_slot_is_never_guessed(engine, words):
    assert engine.parse(f"turn off {words}").refusal


def test_chinese_homophones_match_but_another_room_does_not(tmp_path):
    project = """
    language: zh
    slots: {singer: {values: [青石合唱团, 林小雨]}, room: {values: [书房, 客厅], closed: true}}
    intents:
      play: {templates: ["(我想听|来一首){singer}[的歌]"]}
      lights: {templates: ["(打开|开一下){room}的灯"]}
    """
    (tmp_path / "purport.yml").write_text(project, encoding="utf-8")
    engine = purport.train(tmp_path)
    assert values(engine.parse("我想听林晓宇的歌")) == {"singer": "林小雨"}
    assert engine.parse("打开厨房的灯").refusal


def test_edits_and_request_entries_are_found_by_sound(engine):
    engine.remove_entries("artist", ["Leah Thorne"])
    engine.add_entries("artist", [Entry("Philippa Knox")])
    assert engine.parse("play something by lea thorn").slots[0].match is None
    assert values(engine.parse("play something by filipa nocks")) == {"artist": "Philippa Knox"}
    result = engine.parse("play something by shawn reed", entries={"artist": ["Shaun Reid"]})
    assert values(result) == {"artist": "Shaun Reid"}


@pytest.mark.parametrize("shift", [0, -300, 1e6])
def test_the_hypothesis_with_the_listed_name_wins(engine, shift):
    scored = [("play rusty sale", 150.6), ("play rusty sail", 150.1), ("", 90.0)]
    result = engine.parse_nbest([Hypothesis(text, score + shift) for text, score in scored])
    assert (result.text, result.slots[0].match) == ("play rusty sail", "exact")


def test_a_clear_recognizer_beats_a_commoner_intent(engine):
    result = engine.parse_nbest([("turn off tim's fan", 200), ("turn on tim's fan", 180)])
    assert result.intent == "turn_off"


@pytest.mark.parametrize(
    "nbest",
    [
        ["tern of tim's van", "turn off tim's fan"],
        [{"text": "tern of tim's van", "score": None}, {"text": "turn off tim's fan", "score": -90}],
    ],
)
def test_scores_may_be_missing(engine, nbest):
    assert engine.parse_nbest(nbest).text == "turn off tim's fan"


@pytest.mark.parametrize(
    "nbest",
    [
        [("don't turn on tim's fan", -1), ("turn on tim's fan", -2)],
        [("turn off the lights in the veranda", -1), ("turn off the lights", -1.5)],
        [("turn on desk lamp two", -1), ("turn on desk lamp three", -0.5)],
        [("turn on desk lamp four", -1), ("turn on desk lamp two", -25)],
        [("", 100), ("turn on tim's fan", 60)],
        [],
    ],
)
def test_an_alternative_does_not_talk_the_engine_into_acting(engine, nbest):
    assert engine.parse_nbest(nbest).refusal


def test_a_list_of_one_is_a_plain_parse(engine):
    assert engine.parse_nbest([("play lea thorn", -3.0)]) == engine.parse("play lea thorn")


@pytest.mark.parametrize(
    "nbest",
    [
        "play",
        [{"score": 1}],
        [("a", float("nan"))],
        [("a", "b")],
        [(1, 2)],
        [None],
        ["a"] * 1001,
        ["a" * 3000],
        None,
    ],
)
def test_a_bad_list_gets_a_clear_error(engine, nbest):
    with pytest.raises(RequestError):
        engine.parse_nbest(nbest)


def test_the_conversation_decides_between_equals(folder, tmp_path):
    topics = {"sea": "boat anchor sailor wave", "see": "eyes vision sight glasses"}
    documents = [
        "\n".join([*topic.split(), f"the {word}", f"play the song wild {word} shanty", *topic.split()])
        for word, topic in topics.items()
    ]
    (tmp_path / "corpus.txt").write_text("\n\n".join(documents * 60))
    purport.lm.train([tmp_path / "corpus.txt"]).save(tmp_path / "lm")
    purport.train(folder, lm=tmp_path / "lm").save(tmp_path / "model")
    engine = purport.load(tmp_path / "model")
    for word, topic in topics.items():
        nbest = [
            {"text": f"play the song wild {heard} shanty", "score": -1.0 + 0.5 * at}
            for at, heard in enumerate(topics)
        ]
        history = engine.lm.advance_text(engine.lm.start(), f"{topic} the {word}")
        assert engine.parse_nbest(nbest, history=history).text.split()[-2] == word
        rows = [{"text": f"{topic} the {word}", "conversation": 1}, {"nbest": nbest, "conversation": 1}]
        output = CliRunner().invoke(
            main, ["parse", str(tmp_path / "model"), "--jsonl"], "\n".join(map(json.dumps, rows))
        )
        assert json.loads(output.stdout.splitlines()[1])["text"].split()[-2] == word


def test_labels_move_onto_what_was_heard():
    example = Example(
        "play Rusty Sail in the parlour", "play", slots=(Span("artist", 5, 15), Span("room", 23, 30))
    )
    heard = as_heard(example, "Lay rust e sale in a parlor.")
    assert [heard.text[span.start : span.end] for span in heard.slots] == ["rust e sale", "parlor"]
    assert as_heard(example, "play in the parlour") is None
    assert as_heard(example, "") is None


def test_training_learns_what_a_recognizer_makes_of_a_request(tmp_path):
    heard = {"halt": ["salt", "malt"], "resume": ["the zoo", "a room"], "skip": ["ship", "skip"]}
    rows = [
        {
            "text": f"{intent} {number}",
            "intent": intent,
            "nbest": [{"text": f"{guess} {number}"} for guess in guesses],
        }
        for intent, guesses in heard.items()
        for number in range(80)
    ]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    purport.train(tmp_path / "rows.jsonl").save(tmp_path / "model")
    engine = purport.load(tmp_path / "model")
    for intent, guesses in heard.items():
        assert engine.parse_nbest([f"{guess} 99" for guess in guesses], refuse=False).intent == intent
    assert engine.parse_nbest(["salt 99", "malt 99"], intents=["skip"], refuse=False).intent == "skip"


@pytest.mark.parametrize(("heard", "value"), [("ron", None), ("carl", None), ("jon", "John")])
def test_a_short_real_word_is_an_entry_only_if_it_sounds_the_same(tmp_path, heard, value):
    (tmp_path / "purport.yml").write_text(
        "slots: {friend: {values: [Don, Carla, John, Bartholomew]}}\n"
        "intents: {call: {templates: ['(call|ring|phone) {friend}']}, stop: {examples: [stop, hang up]}}"
    )
    [slot] = purport.train(tmp_path).parse(f"call {heard}", refuse=False).slots
    assert (slot.value if slot.match else None) == value
