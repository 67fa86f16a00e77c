from random import Random

import numpy as np
import pytest

from purport.languages import language_file
from purport.text.strings import Texts, pack, store
from purport.text.wordings import other_wordings, with_other_wordings

LISTED = [f"{word}{'x' * (at % 3)}" for at in range(2000) for word in ("", "Rêve", "青山", "a\nb", "🎵")]


def test_packed_texts_act_as_the_list_does():
    texts = Texts(store(LISTED))
    assert texts == LISTED and texts != LISTED[1:] and len(texts) == len(LISTED)
    for at in (0, 7, -1, slice(3, 9), slice(9990, 20_000), slice(5, 5), slice(None, None, 7)):
        assert texts[at] == LISTED[at]
    assert bytes(pack(texts[3:9])) == bytes(pack(LISTED[3:9]))
    assert texts.where(np.arange(len(LISTED)) % 2 == 0) == LISTED[::2]
    assert Texts.joined([texts[:3], [], ["more"]]) == [*LISTED[:3], "more"]
    assert Texts.joined([]) == []
    with pytest.raises(IndexError):
        texts[len(LISTED)]


@pytest.mark.parametrize("text", ["ё", "С", "ц", "і", "ЛЕС", "É", "ve", "山", "🎵", "ёж и ёж"])
def test_a_search_finds_the_text_in_any_case_and_nothing_else(text):
    names = ["Лес", "", "ЁЖ", "озёра", "Бор", "кіт", "отец", "Rêve", "été", "青山", "🎵", "лесс"]
    expected = [at for at, name in enumerate(names) for _ in range(name.lower().count(text.lower()))]
    assert store(names).containing(text).tolist() == expected


@pytest.mark.parametrize("code", ["en", "de", "fr", "it", "ru", "zh", "fi"])
def test_rewording_many_names_at_once_misses_none(code):
    file, random = language_file(code), Random(0)
    own = file.names
    parts = [*own.articles, *own.credits, *own.first_words, *own.inner_words, *own.last_words]
    parts += [*own.lone_signs, *(f"Ke{sign}ha" for sign in (*own.letter_signs, *own.inner_signs))]
    parts += [f"Rock{end}" for ending in own.clipped_endings for end in (ending, ending.replace("'", "’"))]
    parts += ["(Live)", "- Remix", "V", "II:", "182", "a\nb", *["Rain"] * 10]
    names = [
        random.choice([str, str.upper, str.title])(" ".join(random.choices(parts, k=random.randint(1, 3))))
        for _ in range(5000)
    ]
    expected = [(at, found) for at, name in enumerate(names) if (found := other_wordings(name, file))]
    assert 0 < len(expected) < len(names)
    assert [*with_other_wordings(names, file)] == expected
