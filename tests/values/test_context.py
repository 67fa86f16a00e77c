"""What the rest of a request does to a value: where it ends, and which reading comes first."""

import random
import re
from datetime import UTC, datetime

import pytest

from purport.data.projects.languages import read_language_file
from purport.errors import DataError
from purport.languages import language_file
from purport.values import (
    Leaning,
    duration_units,
    is_value_word,
    leaning_of,
    readings,
    resolve,
    sample_phrase,
    temperature_scale,
    widest,
)

NOW = datetime(2025, 3, 26, 12, tzinfo=UTC)  # a Wednesday
ENGLISH = language_file("en")


@pytest.mark.parametrize(
    ("code", "kind", "marked"),  # the tagger's span is in [], and the whole value in <>
    [
        ("en", "duration", "set a timer for <.[5 hours]>"),
        ("en", "duration", "set a timer for <1 and a [1/2 hours]> please"),
        ("en", "duration", "set a <[ten] minute> timer"),
        ("en", "duration", "wait [for <ten minutes]>"),
        ("en", "duration", "[timer <ten minutes]>"),
        ("en", "duration", "wait <[5 to 10 minutes]>"),
        ("en", "time", "remind me <in [ten minutes]>"),
        ("en", "time", "at <[seven]> 20 percent"),
        ("en", "date", "the weather on <[friday] next week> in york"),
        ("en", "date", "the weather the <day after [tomorrow]>"),
        ("en", "date", "book <friday [may 2nd]>"),
        ("en", "date", "go <[every monday]>"),
        ("en", "date", "go <[february 30]>"),
        ("en", "datetime", "wake me at <[4:30] tomorrow>"),
        ("en", "number", "set it to <-[2].5>"),
        ("en", "percentage", "dim to <twenty [five] percent>."),
        ("de", "duration", "Timer auf <eine Stunde und [vier Minuten]>"),
        ("de", "datetime", "schalte das Licht um <[sieben] Uhr> ein"),
        ("de", "datetime", "schalte es <in [zehn Minuten]> ein"),
        ("de", "datetime", "wecke mich <morgen früh um halb [acht]>"),
        ("es", "temperature", "pon la calefacción a <[veinte grados] y medio>"),
        ("fr", "duration", "un minuteur d'<une [heure] et demie>"),
        ("zh", "datetime", "请在<明天早上[七点]半>叫醒我"),
        ("ja", "duration", "タイマーを<1時間[30分]>にして"),
    ],
)
def test_a_marked_span_widens_to_the_whole_value(code, kind, marked):
    tagged, whole = re.sub("[<>]", "", marked), re.sub(r"[][]", "", marked)
    text = re.sub(r"[][]", "", tagged)
    start, end = widest(kind, text, tagged.index("["), tagged.index("]") - 1, language_file(code))
    assert f"{text[:start]}<{text[start:end]}>{text[end:]}" == whole


def test_widening_stays_within_its_bounds():
    assert widest("duration", "lamp twenty five minutes", 17, 24, ENGLISH, low=11) == (12, 24)
    assert widest("date", "friday next week", 0, 6, ENGLISH, high=6) == (0, 6)


@pytest.mark.parametrize(
    ("code", "request_text", "phrase", "expected"),
    [
        ("en", "call me", "tomorrow at 5", ["2025-03-27T17:00", "2025-03-27T05:00"]),
        ("en", "wake me", "tomorrow at 5", ["2025-03-27T05:00"]),
        ("en", "wake me", "tomorrow at 5 pm", ["2025-03-27T17:00"]),
        ("en", "book dinner", "tomorrow at 7", ["2025-03-27T19:00"]),
        ("en", "the weather", "on monday", ["2025-03-31", "2025-03-24"]),
        ("en", "what was the weather", "on monday", ["2025-03-24"]),
        ("en", "what was the weather", "on march 20", ["2025-03-20"]),
        ("en", "what was the weather", "on the 3rd", ["2025-03-03"]),
        ("en", "what was the forecast for", "next monday", ["2025-03-31"]),
        ("en", "who was here", "at 9", ["2025-03-26T09:00", "2025-03-25T21:00"]),
        ("de", "wecke mich", "morgen um halb fünf", ["2025-03-27T04:30"]),
        ("de", "ruf an", "morgen um 3 Uhr", ["2025-03-27T15:00", "2025-03-27T03:00"]),
        ("de", "ruf an", "morgen um 3:30", ["2025-03-27T03:30", "2025-03-27T15:30"]),
        ("ru", "какая была погода", "в понедельник", ["2025-03-24"]),
        ("zh", "叫醒我", "明天五点", ["2025-03-27T05:00"]),
    ],
)
def test_the_request_settles_what_the_value_leaves_open(code, request_text, phrase, expected):
    language = language_file(code)
    found = readings("datetime", phrase, language, NOW, leaning_of(request_text, language))
    assert [value[:16] for value in found] == expected


def test_words_of_both_sides_cancel_out():
    assert leaning_of("wake me for dinner", ENGLISH) == Leaning()


def test_units_are_given_as_they_were_said():
    assert duration_units("two months and three days", ENGLISH) == {"months": 2, "days": 3}
    assert duration_units("soon", ENGLISH) is None
    scales = [temperature_scale(text, ENGLISH) for text in ("70 F", "20 degrees", "20")]
    assert scales == ["fahrenheit", "degree", None]


def test_value_words_are_told_from_others():
    assert [is_value_word(word, ENGLISH) for word in ("Twenty", "7:30", "lamp", "")] == [1, 1, 0, 0]


def test_a_users_file_adds_words():
    welsh = language_file("cy", '[values.near_days]\n1 = ["(y|)fory"]\n[values.words]\nat = ["am"]')
    assert resolve("datetime", "fory am 19:30", welsh, NOW) == "2025-03-27T19:30:00+00:00"
    assert resolve("duration", "5 munud", welsh) == 300


def test_samples_that_lead_nowhere_still_give_a_phrase():
    language = language_file("xx", '[values.samples]\nloop = ["{loop}"]\ndate = ["{loop}"]')
    assert resolve("date", sample_phrase("date", language, random.Random(0)), language)


@pytest.mark.parametrize(
    "mistake",
    [
        '[values.words]\nat = ["(am"]',
        '[values.units]\neon = ["eon"]',
        '[values.months]\n13 = ["undecember"]',
        '[values.samples]\ndate = ["{dya}"]',
        '[values.samples]\ndate = ["{9-1}"]',
        '[names.first_words]\n"" = "saint"',
    ],
)
def test_a_mistake_in_a_users_file_is_reported_with_its_place(mistake, tmp_path):
    (tmp_path / "en.toml").write_text(mistake)
    with pytest.raises(DataError, match=r"en\.toml:[12]: "):
        read_language_file(tmp_path / "en.toml")
