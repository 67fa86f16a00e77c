import random
from itertools import product
from string import Formatter

import numpy as np
import pytest
from msgspec.structs import asdict

from purport.languages import language_file
from purport.languages.phrases import written_out
from purport.numeric.kernels import kernel
from purport.text.language import load_language
from purport.text.lexicon import gloss, lexicon_of
from purport.text.marks import CUES, mark_words, phrasebook
from purport.text.tokens import tokens_of

FULL = ["en", "de", "nl", "fr", "es", "it", "pt", "pl", "ru", "sv", "zh", "ja"]
OWN = """
[words]
joining = ["und"]
determiners = ["de"]
openings = ["bitte", "warum nich"]
[cues]
question = ["^ ist"]
inquiry = ["warum"]
negation = ["nich"]
retraction = ["lass (es|das) $"]
contrast = ["statt _"]
"""


@kernel
def marked(book, rows, tags):
    loose, marks = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    mark_words(book, rows, tags[:0], loose[:0], loose)
    mark_words(book, rows, tags, loose, marks)
    return marks


def cues_of(text, language):
    """Return each word's cues. A word in capitals is a slot."""
    tags = np.array([word.isupper() for word in text.split()], np.int32)
    marks = marked(phrasebook(language), tokens_of([text]).rows, tags)
    return [{cue for bit, cue in enumerate(CUES) if mark >> bit & 1} for mark in marks.tolist()]


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("ist LAMP an", {"question"}),
        ("bitte ist LAMP an", {"question"}),
        ("mach LAMP und ist FAN an", {"question"}),
        ("LAMP ist an", set()),
        ("warum nich LAMP", set()),
        ("warum LAMP nich", {"inquiry", "negation"}),
        ("mach LAMP lass es bitte", {"retraction"}),
        ("lass das LAMP an", set()),
        ("LAMP statt de FAN", {"contrast"}),
        ("LAMP statt dessen", set()),
        ("spiel NICH", set()),
    ],
)
def test_phrases_follow_their_anchors_and_slots(text, cues):
    assert set().union(*cues_of(text, language_file("und", OWN))) == cues


def test_marking_is_that_of_trying_the_longest_phrase_at_each_word():
    rng = random.Random(0)
    runs = [" ".join(run) for size in (1, 2, 3) for run in product("abc", repeat=size)]
    for _ in range(20):
        lists = {cue: rng.sample(runs, 3) for cue in CUES[:4]}
        language = language_file(
            "und", "[cues]\n" + "\n".join(f"{cue} = {own}" for cue, own in lists.items())
        )
        words, expected = rng.choices("abcd", k=30), []
        while rest := words[len(expected) :]:
            found = [
                (size, cue) for size in (1, 2, 3) for cue in lists if " ".join(rest[:size]) in lists[cue]
            ]
            longest = min(max((size for size, _ in found), default=1), len(rest))
            expected += [{cue for size, cue in found if min(size, len(rest)) == longest}] * longest
        assert cues_of(" ".join(words), language) == expected


def test_choices_are_written_out():
    assert written_out(["(turn|switch) (it|) on", "lamp(s|)"]) == [
        *["turn it on", "turn on", "switch it on", "switch on"],
        *["lamps", "lamp"],
    ]


@pytest.mark.parametrize("code", FULL[1:])
def test_the_twelve_languages_have_every_list_and_message(code):
    own, english = language_file(code), language_file("en")
    assert all(asdict(own.cues).values())
    assert all([own.words.openings, own.words.closings, own.words.joining, own.roles["source"]])
    assert {name: [*sides] for name, sides in own.opposites.items()} == {
        name: [*sides] for name, sides in english.opposites.items()
    }
    for key, message in asdict(own.messages).items():
        fields = (
            {name for _, name, _, _ in Formatter().parse(text)} - {None}
            for text in (message, getattr(english.messages, key))
        )
        assert next(fields) == next(fields)
        assert message != getattr(english.messages, key)


@pytest.mark.parametrize(
    ("code", "word", "near", "far"),
    [
        ("en", "cab", "taxi", "cabbage"),
        ("de", "Auto", "Wagen", "Autor"),
        ("nl", "arts", "dokter", "kaart"),
        ("fr", "voiture", "automobile", "confiture"),
        ("es", "coche", "automóvil", "noche"),
        ("it", "medico", "dottore", "medio"),
        ("pt", "carro", "automóvel", "barro"),
        ("pl", "samochód", "auto", "zachód"),
        ("ru", "врач", "доктор", "врата"),
        ("sv", "läkare", "doktor", "bakare"),
        ("zh", "医生", "大夫", "花生"),
        ("ja", "医者", "医師", "若者"),
    ],
)
def test_words_of_like_meaning_have_like_vectors(code, word, near, far):
    language = language_file(code)
    found = gloss(tokens_of([word, near, far]), lexicon_of(language), load_language(language).frequencies)
    own, like, unlike = found.sentences
    assert own @ like > own @ unlike
