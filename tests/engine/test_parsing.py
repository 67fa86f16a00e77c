import random
import unicodedata
from datetime import datetime

import pytest

import purport


def frame(result):
    return result.intent, {slot.slot: slot.value for slot in result.slots}


@pytest.mark.parametrize(
    ("text", "intent", "slots"),
    [
        ("play zap and the moths", "play_music", {"artist": "Zap! & the Moths"}),
        ("play stop", "play_music", {"song": "Stop"}),
        ("stop", "stop_playback", {}),
        ("play some music please", "play_music", {}),
        ("play don't stop", "play_music", {"song": "Don't Stop"}),
        ("don't play this again please", "dislike", {}),
        (
            "play snow in the larder by amber road in the office",
            "play_music",
            {"song": "Snow in the Larder", "artist": "Amber Road", "room": "Office"},
        ),
        (
            "play harbour suite four by t r x fifty two",
            "play_music",
            {"song": "Harbour Suite IV", "artist": "T.R.X.-52"},
        ),
        ("put on long way round", "play_music", {"song": "The Long Way Round (Remastered 2009)"}),
        ("play don't snow", "play_music", {"song": "don't snow"}),
        ("set a timer for 1 hour, 5 minutes and 30 seconds", "set_timer", {"length": 3930}),
        ("turn on hall light two", "turn_on", {"device": "Hall Light 2"}),
        ("could you clean my toaster", "clean_toaster", {}),
        ("turn on the toaster", "turn_on", {"device": "Toaster"}),
        ("i'd like you to turn on the toaster", "turn_on", {"device": "Toaster"}),
        ("Turn off the lights, please!", "turn_off", {}),
        ("set a timer for an hour and a half", "set_timer", {"length": 5400}),
        ("where is order km-5521", "track_order", {"order": "km-5521"}),
        ("play something by ximena oduya", "play_music", {"artist": "ximena oduya"}),
    ],
)
def test_requests_mean_what_they_say(home, text, intent, slots):
    assert frame(home.parse(text)) == (intent, slots)


@pytest.mark.parametrize(
    ("text", "reason", "named"),
    [
        ("turn on hall light four", "unknown_value", ["hall light four"]),
        ("turn on the loft heater 2", "unknown_value", ["loft heater 2"]),
        ("turn on the hall light", "ambiguous", ["Hall Light 2", "Hall Light 3"]),
        ("turn off the lights in the orangery", "unknown_value", ["orangery"]),
        ("turn off the lights in my shed", "unknown_value", ["shed"]),
        ("turn off the orangery lights", "unknown_value", ["orangery"]),
        ("turn off the lights in the snow", "unknown_value", ["snow"]),
        ("orangery lights off", "unknown_value", ["orangery"]),
        ("turn off the lights upstairs", "unknown_value", ["upstairs"]),
        ("turn on the music", "unknown_value", ["music"]),
        ("turn the toaster", "ambiguous", []),
        ("turn off the basement fan", "unknown_value", ["fan"]),
        ("turn on hall light two and three", "unknown_value", ["three"]),
        ("turn off the other lights", "unknown_value", ["other"]),
        ("i turned off the toaster", "out_of_scope", []),
        ("we've just switched on the loft heater", "out_of_scope", []),
        ("i waited for ten minutes", "out_of_scope", []),
        ("the toaster is on", "out_of_scope", []),
        ("i love lena frost", "out_of_scope", []),
        ("thank you", "out_of_scope", []),
        ("is the loft heater on", "out_of_scope", []),
        ("who turned on the toaster", "out_of_scope", []),
        ("turn on the toaster tomorrow", "out_of_scope", ["time"]),
        ("clean the floor", "out_of_scope", ["floor"]),
        ("clean the coffee machine", "out_of_scope", []),
        ("cancel the ten minute timer", "out_of_scope", ["cancel"]),
        ("play anything but lena frost", "negated", []),
        ("please don't play snow", "negated", []),
        ("don't turn on the loft heater", "negated", []),
        ("I do not want you to turn off the toaster.", "negated", []),
        ("my uncle turned fifty in the office", "unknown_value", ["uncle"]),
        ("", "out_of_scope", []),
        ("   ", "out_of_scope", []),
    ],
)
def test_doubtful_requests_are_refused_with_the_reason(home, text, reason, named):
    result = home.parse(text)
    assert (result.intent, result.domain, result.refusal.reason) == (None, None, reason)
    assert all(words in result.refusal.message for words in named)
    assert result.ranking[0].intent == home.parse(text, refuse=False).intent


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_count_the_callers_code_points(home, form):
    text = unicodedata.normalize(form, " Turn on Chloé's reve lamp.")
    (slot,) = home.parse(text).slots
    assert (slot.start, slot.end, slot.value, slot.match) == (9, len(text) - 1, "Chloé’s Rêve-Lamp", "exact")


def test_match_says_how_the_entry_was_found(home):
    found = [home.parse(f"play {name}").slots[0] for name in ("LENA FROST", "t.r.x. 52", "trx fifty two")]
    assert [(slot.match, slot.id) for slot in found] == [("exact", "a2"), ("exact", "a4"), ("spoken", "a4")]


def test_one_slot_settles_another(home):
    popular, other, settled = (
        home.parse(f"play snow{by}").slots[0] for by in (" by lena frost", " by amber road", "")
    )
    assert popular.id != other.id
    assert not popular.alternatives + other.alternatives
    assert [settled.id, settled.alternatives[0].id] == [popular.id, other.id]


def test_the_entry_spelled_as_heard_wins(home):
    entries = {"artist": ["Bà Nội Xanh", "Ba Nồi Xanh"]}
    assert [
        home.parse(f"play {n.lower()}", entries=entries).slots[0].value for n in entries["artist"]
    ] == entries["artist"]


def test_any_text_gives_a_sound_result_alone_or_in_a_batch(home):
    rng = random.Random(0)
    words = [
        "play",
        "turn",
        "on",
        "off",
        "the",
        "in",
        "by",
        "snow",
        "larder",
        "don't",
        "2",
        "four",
        ".",
        "(",
        ")",
        '"',
        "雾",
        "é",
        "\x00",
        "😀",
        "timer",
        "hour",
        "lena",
        "frost",
    ]
    texts = [rng.choice([" ", ""]).join(rng.choices(words, k=rng.randrange(9))) for _ in range(600)]
    texts.append("play " + "snow " * 390)
    now = datetime(2030, 1, 1)
    results = home.parse_many(texts, now=now)
    assert results == [home.parse(text, now=now) for text in texts]
    for result in results:
        assert (result.intent is None) == (result.refusal is not None)
        assert result.domain == home.intents.get(result.intent)
        assert 0 <= result.confidence <= sum(ranked.confidence for ranked in result.ranking) <= 1 + 1e-6
        assert all(
            slot.text == result.text[slot.start : slot.end] and 0 <= slot.confidence <= 1
            for slot in result.slots
        )


@pytest.mark.parametrize("words", [("on", "off"), ("off", "on")])
def test_opposite_commands_that_the_recognizer_cannot_tell_apart_are_refused(home, words):
    first, second = (f"turn {word} the toaster" for word in words)
    assert home.parse_nbest([(first, -1.0), (second, -1.1)]).refusal.reason == "ambiguous"
    assert home.parse_nbest([(first, -1.0), (second, -6.0)]).intent == f"turn_{words[0]}"


def test_an_amount_that_goes_unread_is_not_dropped(tmp_path):
    (tmp_path / "purport.yml").write_text(
        "slots: {hours: {type: number}, minutes: {type: number}}\n"
        "intents: {wait: {templates: ['(wait|hold) [for] [{hours} hours [and]] {minutes} minutes']},"
        "  nap: {templates: ['doze {minutes}']}}"
    )
    engine = purport.train(tmp_path)
    assert frame(engine.parse("wait 2 hours and 5 minutes")) == ("wait", {"hours": 2, "minutes": 5})
    assert frame(engine.parse("doze 20")) == ("nap", {"minutes": 20})
    for text in ("wait for hours and 5 minutes", "wait an hour and 5 minutes"):
        assert "hour" in engine.parse(text).refusal.message


def test_a_date_is_read_as_the_projects_region_writes_it(tmp_path):
    project = (
        "slots: {day: {type: date}}\nintents: {book: {templates: ['book it for {day}'], examples: [%s]}}"
    )
    (tmp_path / "purport.yml").write_text(project % "'book it for [5/6](day)', 'book it for [12/1](day)'")
    days = [
        purport.train(tmp_path, language=code)
        .parse("book it for 3/4", now=datetime(2030, 1, 1))
        .slots[0]
        .value
        for code in ("en-US", "en-GB")
    ]
    assert days == ["2030-03-04", "2030-04-03"]


def test_allowed_intents_narrow_the_choice_but_do_not_force_a_wrong_one(home):
    assert [ranked.intent for ranked in home.parse("stop", intents=["stop_playback"]).ranking] == [
        "stop_playback"
    ]
    assert home.parse("turn off the toaster", intents=["turn_on", "set_timer"]).refusal


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda engine: engine.parse("a" * 2001), "2,000 characters"),
        (lambda engine: engine.parse("\ud800"), "valid Unicode"),
        (lambda engine: engine.parse(None), "must be a string"),
        (lambda engine: engine.parse("a", intents=["turn_onn"]), "Did you mean 'turn_on'"),
        (lambda engine: engine.parse("a", entries={"artists": ["b"]}), "Did you mean 'artist'"),
        (lambda engine: engine.parse("a", entries={"artist": "b"}), "as a list"),
        (lambda engine: engine.parse_many("abc"), "list of texts"),
        (lambda engine: engine.parse_many(["a"], contexts=[]), "0 contexts"),
    ],
)
def test_a_bad_request_names_its_fault(home, call, message):
    with pytest.raises(purport.RequestError, match=message):
        call(home)


def test_an_explanation_names_the_deciding_word_and_the_candidates(home):
    explained = home.explain("turn off the toaster")
    assert max(explained.cues, key=lambda cue: cue.weight).text == "off"
    assert ("device", "Toaster") in [(found.slot, found.value) for found in explained.candidates]
    assert explained.scope > explained.scope_threshold
