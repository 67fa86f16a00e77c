import random

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from purport import storage
from purport.catalog.sounds.alignment import NEVER
from purport.catalog.sounds.index import SoundIndex, build_sounds
from purport.catalog.sounds.ranker import FEATURES, built_in, describe_rivalry, find_alikes
from purport.catalog.sounds.rules import phonetics, pronounce, say
from purport.languages import language_file
from purport.numeric.choices import Choices, fit_choices
from purport.numeric.kernels import kernel
from purport.text.language import load_language

NAMES = [
    "Leah Thorne",
    "Rusty Sail",
    "Desk Lamp 2",
    "Studio 17",
    "Knight Phantom",
    "青石合唱团",
    "Тихая Гавань",
    "?!",
]


def index_of(names):
    return build_sounds(names, np.arange(len(names), dtype=np.int32), load_language(language_file("en")))


def look_up(index, words, edge_cost=NEVER):
    english = load_language(language_file("en"))
    said, ends = say([words], english)
    edges = np.full((2, len(ends) + 1), edge_cost, np.float32)
    edges[0, 0] = edges[1, -1] = 0
    spans, features = find_alikes(index, english.frequencies, said, 0, len(said) - 1, edges)
    describe_rivalry(spans, features, len(index.rows))
    return spans, features


def best(index, words):
    spans, features = look_up(index, words)
    scores = features @ built_in()
    return spans[scores.argmax(), 0] if len(scores) and scores.max() > 0 else None


def invented_names(rng, count):
    def word():
        return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 4)))

    return [f"{word()} {word()}" for _ in range(count)]


@pytest.mark.parametrize(
    ("heard", "name"),
    [
        ("lea thorn", "Leah Thorne"),
        ("Rust E. Sale", "Rusty Sail"),
        ("nightfantom", "Knight Phantom"),
        ("desk lamb two", "Desk Lamp 2"),
        ("desk lamp too", "Desk Lamp 2"),
        ("清时合唱团", "青石合唱团"),
        ("тихая гаван", "Тихая Гавань"),
    ],
)
def test_a_misheard_name_is_found_in_any_script(heard, name):
    assert best(index_of(NAMES), heard) == NAMES.index(name)


@pytest.mark.parametrize("heard", ["mia quince", "rusty banks of the river", "veranda", "", "?!", "x" * 500])
def test_nothing_is_found_for_another_name(heard):
    assert best(index_of(NAMES), heard) is None


@pytest.mark.parametrize(
    "heard",
    ["desk lamp", "desk lamp 3", "desk lamp twenty two", "studio seventy", "studio 7", "rusty sail 2"],
)
def test_numbers_are_never_fuzzy(heard):
    assert not {1, 2, 3}.intersection(look_up(index_of(NAMES), heard)[0][:, 0])


def test_a_name_is_found_among_other_words_where_the_edges_allow():
    spans, _ = look_up(index_of(NAMES), "by lea thorn now", edge_cost=0.1)
    assert spans.tolist() == [[0, 1, 3]]


def test_an_empty_index_finds_nothing():
    assert best(index_of([]), "lea thorn") is None


def test_names_in_every_block_are_found_after_saving(tmp_path):
    rng = random.Random(0)
    names = invented_names(rng, 140_000)
    storage.save(tmp_path, "index", index_of(names))
    index = storage.load(tmp_path, "index", SoundIndex)
    for row in rng.sample(range(len(names)), 200):
        heard = names[row].replace("k", "c").replace("ce", "ke").replace("ci", "ki").replace("f", "ph")
        assert row in look_up(index, heard.replace("l", "ll"))[0][:, 0]


@kernel
def sounds_of(rules, said):
    sounds = np.empty(3 * len(said), np.uint8)
    return sounds[: pronounce(rules, said, 0, len(said) - 1, sounds)]


def test_distances_agree_with_plain_implementations():
    costs = phonetics().costs / phonetics().costs[0, 11] * 1.5  # a vowel for a consonant costs 1.5

    def distance(name, heard):
        ours, theirs = (
            sounds_of(phonetics().rules, say([text], load_language(language_file("en")))[0]) & 63
            for text in (name, heard)
        )
        row = np.cumsum([0, *costs[theirs, -1]])
        for sound in ours:
            above, row = row, [row[0] + costs[sound, -1]]
            for at, other in enumerate(theirs):
                steps = (
                    above[at] + costs[sound, other],
                    above[at + 1] + costs[sound, -1],
                    row[at] + costs[other, -1],
                )
                row.append(min(steps))
        return row[-1]

    rng = random.Random(1)
    names = [name.replace(" ", "") for name in invented_names(rng, 300)]
    index, compared = index_of(names), 0
    for name in names:
        at = rng.randrange(len(name))
        heard = name[:at] + rng.choice(["", "o", "st", "m"]) + name[at + 1 :]
        for (row, _, _), features in zip(*look_up(index, heard), strict=True):
            assert features[FEATURES.index("spelling")] == Levenshtein.distance(names[row], heard)
            assert features[FEATURES.index("sound")] == pytest.approx(distance(names[row], heard), abs=1e-3)
            compared += 1
    assert compared > 300


def test_fitting_recovers_the_coefficients_that_made_the_data():
    rng = np.random.default_rng(0)
    true = np.array([2, -1, 0.5], np.float32)
    choices = []
    for features in rng.normal(size=(4000, 3, 3)).astype(np.float32):
        odds = np.exp([*features @ true, 0])
        choices.append((features, np.arange(3) == rng.choice(4, p=odds / odds.sum())))
    assert fit_choices(Choices.among(choices), np.zeros(3, np.float32), 0.1, or_none=True) == pytest.approx(
        true, abs=0.15
    )
