import subprocess
import sys

import numpy as np
import pytest

import purport
from tests.speech.made_up import LETTERS, frames_of


def meaning(result):
    return result.intent, {slot.slot: slot.value for slot in result.slots if result.intent}


def hear(engine, *steps, **options):
    return engine.parse_ctc(frames_of(*steps), LETTERS, **options)


@pytest.mark.parametrize(
    "text",
    [
        "play snow by amber road in the larder",
        "turn on hall light two",
        "switch off the loft heater and play lena frost",
        "set a timer for fifteen minutes",
        "don't turn on the toaster",
        "turn on hall light four",
        "turn on the lights in the lounge",
        "is the toaster on",
        "my aunt keeps bees in her garden",
        "play something by quentin abernathy",
        "",
    ],
)
def test_clear_speech_means_what_its_text_does(home, text):
    heard, typed = hear(home, text), home.parse(text)
    assert [*map(meaning, heard.commands)] == [*map(meaning, typed.commands)]
    assert heard.text.lower().replace("2", "two") == text


def test_the_wordings_decide_between_letters_that_the_recognizer_doubts(home):
    result = hear(home, {"b": 0.9, "t": 0.1}, "urn on the ", {"c": 0.9, "t": 0.1}, "oaster")
    assert meaning(result) == ("turn_on", {"device": "Toaster"})


def test_a_misspelled_name_is_written_as_it_is_listed(home):
    result = hear(home, "play something by l", {"e": 0.3, "i": 0.7}, "na fros", {"t": 0.1, "<pad>": 0.9})
    assert (result.text, result.slots[0].id) == ("play something by Lena Frost", "a2")
    clear = hear(home, "play something by lena frost").slots[0]
    assert (result.slots[0].match, clear.match) == ("sound", "exact")
    assert result.slots[0].confidence < clear.confidence


def test_a_toss_up_between_opposites_is_refused(home):
    result = hear(home, "turn o", {"n": 0.5, "f": 0.5}, {"f": 0.5, "<pad>": 0.5}, " the toaster")
    assert result.intent is None


def test_words_beside_a_name_are_never_dropped(home):
    for after in ("not amber road", "when i get home"):
        assert hear(home, f"play lena frost {after}").text.lower() == f"play lena frost {after}"


def test_edits_and_a_requests_own_entries_count_at_once(home_folder):
    engine = purport.load(home_folder)
    steps = (
        "play something by ",
        {"g": 0.8, "k": 0.2},
        "esi",
        {"<pad>": 0.8, "a": 0.2},
        " ol",
        {"b": 0.7, "v": 0.3},
        "ik",
    )

    def artist(**options):
        return [slot.value for slot in hear(engine, *steps, **options).slots if slot.match]

    assert artist() == []
    assert artist(entries={"artist": ["Kesia Olvik"]}) == ["Kesia Olvik"]
    assert artist() == []
    engine.add_entries("artist", [{"name": "K. Olvik", "aliases": ["Kesia Olvik"]}])
    for number in range(3):
        engine.add_entries("song", [f"Filler {number} {other}" for other in range(40 // 3**number)])
        assert artist() == ["K. Olvik"]
    engine.remove_entries("artist", ["K. Olvik", "Lena Frost"])
    assert artist() == []
    assert not any(slot.match for slot in hear(engine, "play something by lena frost").slots)


def test_the_keywords_apply(home):
    first = hear(home, "turn on the toaster")
    assert meaning(hear(home, "turn it off", previous=first)) == ("turn_off", {"device": "Toaster"})
    assert hear(home, "turn on the toaster", intents=["set_timer"], refuse=False).intent == "set_timer"


def test_word_pieces_spell_names_however_they_are_cut(home):
    labels = ["<unk>", "▁play", "▁am", "ber", "▁Ro", "▁ro", "ad", "de", "▁", ".", "<pad>"]
    steps = [{"▁play": 1}, {"▁am": 1}, {"▁": 1}, {"ber": 1}, {"▁Ro": 1}, {"ad": 0.3, "de": 0.7}, {".": 1}]
    result = home.parse_ctc(frames_of(*steps, labels=labels), labels)
    assert meaning(result) == ("play_music", {"artist": "Amber Road"})


@pytest.mark.parametrize(
    ("language", "wording", "other", "names", "said"),
    [
        ("de", "spiele [{}=name]", "wie spät ist es", ["Jörg Übel", "Käthe Groß"], "spiele käthe groß"),
        ("ru", "включи [{}=name]", "который час", ["Жанна Ёлкина", "Пётр Щукин"], "включи пётр щукин"),
        ("eo", "ludu [{}=name]", "kioma horo estas", ["Ĉielo Blua", "Verda Ŝipo"], "ludu verda ŝipo"),
        ("zh", "播放[{}=name]的歌", "现在几点了", ["青山乐团", "林小雨"], "播放林小雨的歌"),
    ],
)
def test_other_scripts(train_rows, tmp_path, language, wording, other, names, said):
    (tmp_path / "names.txt").write_text("\n".join(names), encoding="utf-8")
    rows = [(wording.format(name), "play") for name in names] + [(other, "time")]
    engine = train_rows(rows, language=language, catalogs={"name": [tmp_path / "names.txt"]})
    labels = ["<pad>", "|", *sorted({*(said + other + "".join(names)).lower()} - {" "})]
    result = engine.parse_ctc(frames_of(said, labels=labels), labels, refuse=False)
    assert (meaning(result), result.text.lower()) == (("play", {"name": names[1]}), said)


def test_noise_is_refused(home):
    rng = np.random.default_rng(0)
    assert not any(
        home.parse_ctc(rng.normal(0, 4, (size, len(LETTERS))), LETTERS).intent for size in (1, 9, 300)
    )


def test_frames_that_spell_nothing_are_silence(home):
    assert hear(home, *({letter: 0.45, "<pad>": 0.55} for letter in "stop")) == home.parse("")


def test_parsing_text_loads_nothing_for_speech(home_folder):
    script = "import sys, purport; purport.load(sys.argv[1]).parse('stop'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, home_folder], text=True).split()
    assert [name for name in loaded if name.startswith(("purport.ctc", "purport.engine.speech"))] == []
