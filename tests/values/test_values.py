import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from unicode_rbnf import FormatPurpose, RbnfEngine

from purport.errors import DataError
from purport.languages import language_file
from purport.values import TYPES, resolve, sample_phrase, widest

NOW = datetime(2025, 3, 26, 12, 0, tzinfo=ZoneInfo("Europe/Berlin"))  # a Wednesday; clocks change on the 30th

ENGLISH = {
    "number": {
        "Twenty-five.": 25, "a hundred and five": 105, "1,234": 1234, "minus three": -3, "-3.5": -3.5,
        "two and a half": 2.5, "1½": 1.5, "three quarters": 0.75, "point five": 0.5, "zero": 0,
        "three point twenty five": 3.25, "2.5 million": 2500000, "half a dozen": 6, "a couple": 2,
        "one oh five": 105, "nineteen eighty four": 1984, "about ten": 10, "two point oh": 2,
        "a": None, "": None, "two three": None, "5-10": None, "1,5": None, "5 10": None, "third": None,
        "five apples": None, "nan": None, "1e9": None, "9" * 500: None, "one thousand two thousand": None,
    },
    "ordinal": {"the twenty-first": 21, "2nd": 2, "Second.": 2, "the third one": 3, "last": None},
    "percentage": {
        "50%": 50, "fifty per cent": 50, "half": 50, "half a percent": 0.5, "a hundred percent": 100,
        "12.5 %": 12.5, "seventy": 70, "percent": None, "ten degrees": None,
    },
    "temperature": {
        "21°C": 21, "seventy two degrees Fahrenheit": 72, "minus five": -5, "ten below zero": -10,
        "twenty and a half degrees": 20.5, "zero degrees": 0, "a degree": 1, "warm": None, "5%": None,
    },
    "duration": {
        "an hour and a half": 5400, "two and a half hours": 9000, "half an hour": 1800, "a half hour": 1800,
        "three quarters of an hour": 2700, "10-minute": 600, "thirty second": 30, "one second": 1,
        "1 hour, 5 minutes and 3 seconds": 3903, "1h30m": 5400, "an hour twenty": 4800, "1:30:00": 5400,
        "a couple of days": 172800, "1.5 hrs": 5400, "five more minutes": 300, "a minute and a half": 90,
        "two hours and a quarter": 8100, "one and a half minutes": 90, "an hour and a half hour": None,
        "five": None, "a month": 2592000, "a few minutes": None, "5 to 10 minutes": None, "1:30": None,
        "-5 minutes": None, "hour and a half": 5400,
    },
    "date": {
        "today": "2025-03-26", "Tomorrow.": "2025-03-27", "the day after tomorrow": "2025-03-28",
        "friday": "2025-03-28", "wednesday": "2025-04-02", "this wednesday": "2025-03-26",
        "next friday": "2025-04-04", "last friday": "2025-03-21", "a week from friday": "2025-04-04",
        "march third": "2026-03-03", "the 2nd of May": "2025-05-02", "May 2nd, 2031": "2031-05-02",
        "june first twenty twenty six": "2026-06-01", "april twenty second": "2025-04-22",
        "the fifteenth": "2025-04-15", "friday the thirteenth": "2025-06-13", "february 29": "2028-02-29",
        "in two weeks": "2025-04-09", "3 days ago": "2025-03-23", "in a month": "2025-04-26",
        "2025-12-01": "2025-12-01", "25/12/2025": "2025-12-25", "New Year's Eve": "2025-12-31",
        "tonight": "2025-03-26", "next week": "2025-W14", "next month": "2025-04", "in july": "2025-07",
        "this weekend": "2025-03-29/2025-03-30", "tuesday next week": "2025-04-01",
        "february 30": None, "3/4/2026": None, "monday may second 2025": None, "every monday": None,
        "seven pm": None, "in 99999999999 days": None, "the 45th": None, "the 0th": None, "5": None,
    },
    "time": {
        "7:30 a.m.": "07:30:00", "7.30pm": "19:30:00", "seven oh five am": "07:05:00", "730 AM": "07:30:00",
        "half past six": "18:30:00", "quarter to one": "12:45:00", "ten to twelve pm": "11:50:00",
        "twelve am": "00:00:00", "noon": "12:00:00", "midnight": "00:00:00", "07:15": "07:15:00",
        "five o'clock": "17:00:00", "six in the morning": "06:00:00", "eleven at night": "23:00:00",
        "twelve in the evening": "00:00:00", "quarter to twelve in the morning": "11:45:00",
        "two at night": "02:00:00", "eighteen hundred hours": "18:00:00", "quarter to midnight": "23:45:00",
        "in ten minutes": "12:10:00", "seven forty five p m": "19:45:00",
        "25:00": None, "7:75": None, "13 am": None, "two to four pm": None, "five hours": None,
        "tomorrow": None, "seven pm in the morning": None,
    },
    "datetime": {
        "tomorrow at seven pm": "2025-03-27T19:00:00+01:00", "7 am": "2025-03-27T07:00:00+01:00",
        "tomorrow at three": "2025-03-27T15:00:00+01:00", "tomorrow at 7": "2025-03-27T07:00:00+01:00",
        "today at nine": "2025-03-26T21:00:00+01:00", "eight tonight": "2025-03-26T20:00:00+01:00",
        "tomorrow morning": "2025-03-27T09:00:00+01:00", "last night": "2025-03-25T21:00:00+01:00",
        "friday night at one": "2025-03-29T01:00:00+01:00", "noon on monday": "2025-03-31T12:00:00+02:00",
        "in 120 hours": "2025-03-31T13:00:00+02:00", "in one second": "2025-03-26T12:00:01+01:00",
        "May 2nd at 9:15 a.m.": "2025-05-02T09:15:00+02:00", "now": "2025-03-26T12:00:00+01:00",
        "an hour from now": "2025-03-26T13:00:00+01:00", "friday": "2025-03-28",
        "2025-05-02T07:15:00Z": "2025-05-02T09:15:00+02:00", "seven tomorrow": "2025-03-27T07:00:00+01:00",
        "soon": None, "friday and saturday": None, "before six pm": None, "may 45": None,
    },
}  # fmt: skip

OTHERS = [
    ("de", "number", "zweihundertdreiundvierzig", 243),
    ("de", "number", "1.234,5", 1234.5),
    ("de", "number", "zwei komma fünf", 2.5),
    ("de", "ordinal", "dritten", 3),
    ("de-DE", "duration", "eine Stunde und zwanzig Minuten", 4800),
    ("de", "percentage", "fünfzig Prozent", 50),
    ("de", "datetime", "morgen um sieben Uhr dreißig", "2025-03-27T07:30:00+01:00"),
    ("de", "date", "am 3. Mai", "2025-05-03"),
    ("de", "date", "3.4.2026", "2026-04-03"),
    ("de", "time", "halb acht", "19:30:00"),
    ("de", "date", "heute morgen", "2025-03-26"),
    ("de", "date", "am Morgen", None),
    ("fr", "duration", "vingt et une secondes", 21),
    ("fr", "time", "19h30", "19:30:00"),
    ("fr", "time", "sept heures moins dix", "18:50:00"),
    ("fr", "temperature", "moins cinq degrés", -5),
    ("es", "duration", "treinta y cinco minutos", 2100),
    ("es", "duration", "un segundo", 1),
    ("es", "number", "1,500", 1.5),
    ("es-MX", "number", "1,500", 1500),
    ("de", "duration", "eine halbe Stunde", 1800),
    ("de", "duration", "anderthalb Stunden", 5400),
    ("fr", "datetime", "demain à midi", "2025-03-27T12:00:00+01:00"),
    ("ja", "datetime", "明日の7時", "2025-03-27T07:00:00+01:00"),
    ("ja", "time", "10分後", "12:10:00"),
    ("ru", "duration", "двадцать две минуты", 1320),
    ("ru", "number", "две тысячи пятьсот", 2500),
    ("zh-CN", "duration", "两个小时", 7200),
    ("zh", "percentage", "百分之五十", 50),
    ("zh", "datetime", "明天下午三点", "2025-03-27T15:00:00+01:00"),
    ("zh", "time", "晚上十二点半", "00:30:00"),
    ("zh", "date", "五月三号", "2025-05-03"),
    ("zh", "number", "一千五百", 1500),
    ("zh", "number", "三十万", 300000),
    ("ja", "duration", "30分", 1800),
    ("ja", "duration", "7時", None),
    ("en-US", "date", "3/4/2026", "2026-03-04"),
    ("en-GB", "date", "3/4/2026", "2026-04-03"),
    ("da", "number", "to tusind tre hundrede og femogtyve", 2325),
    ("da", "datetime", "i morgen klokken 7:30", "2025-03-27T07:30:00+01:00"),
    ("ko", "duration", "삼십 분", 1800),
    ("ko", "datetime", "내일 오후 3시", "2025-03-27T15:00:00+01:00"),
    ("tr", "duration", "yirmi beş dakika", 1500),
    ("tr", "percentage", "yüzde elli", 50),
    ("cs", "date", "3. května", "2025-05-03"),
    ("cs", "time", "za 10 minut", "12:10:00"),
    ("hu", "date", "péntek", "2025-03-28"),
    ("uk", "duration", "5 хвилин", 300),
    ("hi", "duration", "दस मिनट", 600),
    ("th", "duration", "สิบนาที", 600),
    ("de-CH", "temperature", "21,5 Grad", 21.5),
    ("fr", "number", "1 234,5", 1234.5),
    ("pt", "date", "na quinta", "2025-03-27"),
    ("fr", "date", "le sept", "2025-04-07"),
    ("ja", "time", "午後0時", "12:00:00"),
    ("en", "time", "5 and 6", None),
    ("en", "datetime", "tomorrow 2026", None),
    ("xx", "number", "12", 12),
    ("xx", "number", "twelve", None),
]
CASES = [("en", kind, *case) for kind, cases in ENGLISH.items() for case in cases.items()] + OTHERS


@pytest.mark.parametrize(("language", "kind", "text", "expected"), CASES)
def test_words_resolve_to_their_value_or_to_none(language, kind, text, expected):
    value = resolve(kind, text, language_file(language), NOW)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "it", "nl", "pt", "ru", "zh", "ja", "pl"])
def test_spelled_numbers_read_back(language):
    rules, rng = RbnfEngine.for_language(language), random.Random(0)
    for number in [*range(101), *rng.sample(range(1000), 50)]:
        assert resolve("number", rules.format_number(number).text, language_file(language)) == number


def test_large_english_numbers_and_ordinals_read_back():
    rules = RbnfEngine.for_language("en")
    for number in random.Random(0).sample(range(10**7), 200):
        assert resolve("number", rules.format_number(number).text, language_file("en")) == number
        assert (
            resolve("ordinal", rules.format_number(number, FormatPurpose.ORDINAL).text, language_file("en"))
            == number
        )


@pytest.mark.parametrize("language", ["en", "de", "fr", "zh-CN", "pl", "ru", "ko", "tr", "xx"])
@pytest.mark.parametrize("kind", TYPES)
def test_sampled_phrases_vary_and_resolve(kind, language):
    rng = random.Random(0)
    phrases = {sample_phrase(kind, language_file(language), rng) for _ in range(100)}
    assert len(phrases) > 15
    for phrase in sorted(phrases):
        # A weekday fits a date only in some years.
        nows = (NOW + timedelta(days=365 * year, hours=rng.randrange(48)) for year in range(12))
        assert any(resolve(kind, phrase, language_file(language), now) is not None for now in nows), phrase


@pytest.mark.parametrize("language", ["en", "de", "zh"])
def test_shuffled_words_never_raise(language):
    rng = random.Random(1)
    words = [
        word
        for kind in TYPES
        for _ in range(40)
        for word in sample_phrase(kind, language_file(language), rng).split()
    ]
    words += ["0", "99999999999999", "²", "٣", "-", ".", "1/0", "ago", "\0", "\ud800", "a", "of"]
    for _ in range(5000):
        text = " ".join(rng.choices(words, k=rng.randint(1, 4)))
        assert isinstance(
            resolve(rng.choice(TYPES), text, language_file(language), NOW), int | float | str | None
        )


@pytest.mark.parametrize("code", ["en", "de", "es", "ru", "ja"])
def test_widening_shuffled_words_gives_a_value_or_the_same_span(code):
    rng, language = random.Random(2), language_file(code)
    words = [word for kind in TYPES * 20 for word in sample_phrase(kind, language, rng).split()] + [
        "lamp",
        "-",
    ]
    for _ in range(500):
        text, kind = " ".join(rng.choices(words, k=rng.randint(1, 7))), rng.choice(TYPES)
        start, end = sorted(rng.sample(range(len(text) + 1), 2))
        first, last = widest(kind, text, start, end, language)
        assert first < end and last > start
        nows = (NOW + timedelta(365 * year) for year in range(12))
        assert (first, last) == (start, end) or any(
            resolve(kind, text[first:last], language, now) is not None for now in nows
        )


def test_the_default_is_the_local_clock():
    value = datetime.fromisoformat(resolve("datetime", "in an hour", language_file("en")))
    assert abs(value - datetime.now().astimezone() - timedelta(hours=1)) < timedelta(minutes=1)


def test_an_unknown_type_offers_the_nearest():
    with pytest.raises(DataError, match="Did you mean 'duration'"):
        resolve("durration", "an hour", language_file("en"))
