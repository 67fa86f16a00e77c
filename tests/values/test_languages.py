"""Each language reads each feature, and the table in docs/typed-slots.md says just that. Model-written."""

import random
from datetime import UTC, datetime
from pathlib import Path

import pytest

from purport.languages import language_file
from purport.values import TYPES, resolve, sample_phrase

NOW = datetime(2025, 3, 26, 12, tzinfo=UTC)
DOCS = Path(__file__).parents[2] / "docs" / "typed-slots.md"
LANGUAGES = ["en", "de", "nl", "fr", "es", "it", "pt", "pl", "ru", "sv", "zh", "ja", "da", "ko", "tr"]
# A feature, its type and value, and a phrase in each of LANGUAGES.
FEATURES = {
    ("Large numbers", "number", 2300): """two thousand three hundred; zweitausenddreihundert;
        drieëntwintighonderd; deux mille trois cents; dos mil trescientos; duemilatrecento;
        dois mil e trezentos; dwa tysiące trzysta; две тысячи триста; tvåtusen trehundra; 两千三; 二千三百;
        to tusind tre hundrede; 이천삼백; iki bin üç yüz""",
    ("Ordinals", "ordinal", 23): """twenty-third; dreiundzwanzigsten; 23e; vingt-troisième; vigésima tercera;
        ventitreesima; vigésimo terceiro; dwudziestego trzeciego; двадцать третьей; 23:e; 第二十三; 23番目;
        treogtyvende; 23번째; yirmi üçüncü""",
    ("Fractions", "number", 0.75): """three quarters; drei Viertel; driekwart; trois quarts; tres cuartos;
        tre quarti; três quartos; trzy czwarte; три четверти; tre fjärdedelar; 四分之三; 4分の3; tre kvart;
        사분의 삼; dörtte üç""",
    ("Percent", "percentage", 40): """forty percent; vierzig Prozent; veertig procent; quarante pour cent;
        cuarenta por ciento; quaranta per cento; quarenta por cento; czterdzieści procent; сорока процентов;
        fyrtio procent; 百分之四十; 四十パーセント; fyrre procent; 사십 퍼센트; yüzde kırk""",
    ("Half degrees", "temperature", 20.5): """twenty and a half degrees; zwanzigeinhalb Grad;
        twintig en een halve graad; vingt degrés cinq; veinte grados y medio; venti gradi e mezzo;
        vinte graus e meio; dwadzieścia i pół stopnia; двадцать с половиной градусов;
        tjugo och en halv grad; 二十度半; 20度半; tyve og en halv grad; 20도 반; yirmi buçuk derece""",
    ("Several units", "duration", 4200): """an hour and ten minutes; eine Stunde und zehn Minuten;
        een uur en tien minuten; une heure dix; una hora y diez minutos; un'ora e dieci minuti;
        uma hora e dez minutos; godzinę i dziesięć minut; час десять минут; en timme och tio minuter;
        一小时十分钟; 1時間10分; en time og ti minutter; 한 시간 십 분; bir saat on dakika""",
    ("Half hours", "duration", 9000): """2 and a 1/2 hours; zweieinhalb Stunden; tweeënhalf uur;
        deux heures et demie; dos horas y media; due ore e mezza; duas horas e meia; dwie i pół godziny;
        два с половиной часа; två och en halv timme; 两个半小时; 2時間半; to og en halv time; 두 시간 반;
        iki buçuk saat""",
    ("Dates", "date", "2025-05-03"): """May third; am dritten Mai; drie mei; le trois mai; el tres de mayo;
        il tre maggio; três de maio; trzeciego maja; третьего мая; den tredje maj; 五月三号; 5月3日;
        den tredje maj; 5월 3일; üç mayıs""",
    ("Next week's days", "date", "2025-04-03"): """thursday next week; Donnerstag nächster Woche;
        donderdag volgende week; jeudi de la semaine prochaine; el jueves de la próxima semana;
        giovedì della settimana prossima; quinta da próxima semana; w czwartek w przyszłym tygodniu;
        на следующей неделе в четверг; nästa vecka på torsdag; 下周四; 来週の木曜日; torsdag i næste uge;
        다음 주 목요일; gelecek hafta perşembe""",
    ("From now", "time", "12:10:00"): """in ten minutes; in zehn Minuten; over tien minuten; dans dix minutes;
        dentro de diez minutos; tra dieci minuti; daqui a dez minutos; za dziesięć minut; через десять минут;
        om tio minuter; 十分钟后; 10分後; om ti minutter; 십 분 후; on dakika sonra""",
    ("Clock idioms", "time", "17:50:00"): """ten to six; zehn vor sechs; tien voor zes;
        six heures moins dix; las seis menos diez; le sei meno dieci; dez para as seis; za dziesięć szósta;
        без десяти шесть; tio i sex; 差十分六点; 6時10分前; ti minutter i seks;
        여섯 시 십 분 전; altıya on var""",
    ("Parts of the day", "datetime", "2025-03-27T20:30:00+00:00"): """tomorrow evening at half past eight;
        morgen Abend um halb neun; morgenavond om half negen; demain soir à huit heures et demie;
        mañana por la noche a las ocho y media; domani sera alle otto e mezza; amanhã às oito e meia da noite;
        jutro o wpół do dziewiątej wieczorem; завтра вечером в полдевятого; i morgon kväll halv nio;
        明天晚上八点半; 明日の夜8時半; i morgen aften halv ni; 내일 저녁 여덟 시 반;
        yarın akşam sekiz buçukta""",
}  # fmt: skip


def marks(code):
    for (_, kind, expected), phrases in FEATURES.items():
        phrase = dict(zip(LANGUAGES, phrases.split(";"), strict=True))[code].strip()
        value = resolve(kind, phrase, language_file(code), NOW)
        assert value in (expected, None), phrase
        yield "no" if value is None else "yes"


@pytest.mark.parametrize("code", LANGUAGES[:12])
def test_twelve_languages_read_every_feature(code):
    assert [name for (name, *_), mark in zip(FEATURES, marks(code), strict=True) if mark == "no"] == []


def test_the_documented_table_is_what_is_read():
    rows = zip((name for name, *_ in FEATURES), *map(marks, LANGUAGES), strict=True)
    lines = [["Feature", *LANGUAGES], ["---"] * (len(LANGUAGES) + 1), *rows]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    assert table in DOCS.read_text("utf-8"), f"Put this in {DOCS.name}:\n{table}"


@pytest.mark.parametrize("code", LANGUAGES[:12])
def test_sampled_phrases_are_varied(code):
    rng = random.Random(0)
    for kind in TYPES:
        assert len({sample_phrase(kind, language_file(code), rng) for _ in range(60)}) > 15
