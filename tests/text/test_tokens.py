import random
import unicodedata

import numpy as np
import pytest

from purport.catalog.matching import spoken_keys
from purport.languages import language_file
from purport.text.hashing import find_all, make_table, number_keys
from purport.text.language import load_language
from purport.text.strings import store
from purport.text.tokens import ACCENTS, START, STOP, WORD, folded_words, tokens_of
from purport.text.wordings import other_wordings

ALPHABET = "aZ 9.,-'é\u0301ßİ雾ガｶﾞ한ก่😀@\t\u200d\x00ё𠮷ﬃ"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" Chloé’s RÊVE-Lamp.", ["chloe", "s", "reve", "lamp"]),
        ("10,000 or 1,2", ["10000", "or", "1", "2"]),
        ("7pm at -5 @home", ["7", "pm", "at", "-", "5", "@", "home"]),
        ("播放abc的歌", ["播", "放", "abc", "的", "歌"]),
        ("Straße ＡＢ Øre", ["strasse", "ab", "ore"]),
        ("हिन्दी गाना", ["हिन्दी", "गाना"]),
        (" ...\n", []),
    ],
)
def test_texts_split_and_fold(text, words):
    assert folded_words([text]) == [words]


def test_offsets_point_at_the_token_and_a_batch_is_its_texts():
    rng = random.Random(0)
    texts = ["".join(rng.choices(ALPHABET, k=rng.randrange(12))) for _ in range(500)]
    tokens = tokens_of(texts)
    for at, (text, words) in enumerate(zip(texts, folded_words(texts), strict=True)):
        spans = tokens.rows[tokens.first[at] : tokens.first[at + 1], [START, STOP]].tolist()
        assert folded_words([text]) == [words]
        assert [edge for span in spans for edge in span] == sorted(edge for span in spans for edge in span)
        for (start, end), word in zip(spans, words, strict=True):
            assert word == "-" or folded_words([text[start:end]]) == [[word]]


@pytest.mark.parametrize("text", ["Tiếng Việt", "ガイド", "한국어", "Йошкар-Ола", "ὁδός"])
def test_composed_and_decomposed_text_are_the_same_words(text):
    composed, decomposed = (tokens_of([unicodedata.normalize(form, text)]).rows for form in ("NFC", "NFD"))
    assert composed[:, [WORD, ACCENTS]].tolist() == decomposed[:, [WORD, ACCENTS]].tolist()


def test_folding_keeps_note_of_accents():
    rows = tokens_of(["ma má mà"]).rows
    assert len(set(rows[:, WORD])) == 1
    assert len(set(rows[:, ACCENTS])) == 3


@pytest.mark.parametrize(
    ("code", "name", "said"),
    [
        ("en", "T.R.X.-52", "t r x fifty two"),
        ("en", "Salt & Smoke", "salt and smoke"),
        ("en", "Suite IV", "suite 4"),
        ("en", "Ferry V", "ferry five"),
        ("en", "Flight 182", "flight one eighty two"),
        ("en", "Room 101", "room one hundred and one"),
        ("en", "Agent 009", "agent double oh nine"),
        ("en", "1987", "nineteen eighty seven"),
        ("en", "2nd Wind", "second wind"),
        ("en", "10,000 Steps", "ten thousand steps"),
        ("en", "The Weir (Live) [2009 Mix]", "weir"),
        ("en", "Kite feat. Lena Frost", "kite"),
        ("en", "Kite - Remastered 2009", "kite"),
        ("en", "Dr. Moon", "doctor moon"),
        ("en", "Moonlight", "moon light"),
        ("de", "Gleis 47", "gleis siebenundvierzig"),
        ("zh", "47路", "四十七路"),
    ],
)
def test_a_name_is_said_as_people_say_it(code, name, said):
    *forms, heard = spoken_keys(
        [name, *other_wordings(name, language_file(code)), said], load_language(language_file(code))
    )
    assert heard in forms


def test_different_numbers_are_different_names():
    assert (
        len(
            set(
                spoken_keys(
                    ["lamp 2", "lamp 3", "lamp 23", "lamp 2 3", "lamp"], load_language(language_file("en"))
                )
            )
        )
        == 5
    )


def test_tables_agree_with_a_dict():
    keys = np.random.default_rng(0).choice(np.random.default_rng(1).integers(-(2**62), 2**62, 3000), 5000)
    first = {}
    numbers = [first.setdefault(key, len(first)) for key in keys.tolist()]
    found, distinct = number_keys(keys)
    assert (found.tolist(), distinct.tolist()) == (numbers, [*first])
    assert find_all(make_table(distinct), keys).tolist() == numbers
    assert (find_all(make_table(distinct), keys[::-1] + 2**40) == -1).all()


def test_stored_strings_come_back():
    texts = ["", "NaN", "雾\n港", "ÿ"]
    assert [store(texts).get(at) for at in range(4)] == texts


def test_a_text_has_the_same_tokens_beside_one_in_another_script():
    text = " ".join(f"a{chr(point)}b" for point in range(1, 0x800))
    alone, beside = tokens_of([text]), tokens_of([text, "東京"])
    assert np.array_equal(alone.rows, beside.rows[: beside.first[1]])
    assert np.array_equal(alone.letters, beside.letters[:-2])
