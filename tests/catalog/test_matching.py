import random

import numpy as np

from purport.catalog.entries import merge_catalogs
from purport.catalog.index import build_index
from purport.catalog.matching import (
    ENTRIES,
    FROM,
    SLOT,
    TO,
    find_matches,
    no_matches,
)
from purport.data.records import Catalog
from purport.languages import language_file
from purport.text.language import load_language
from purport.text.spoken import speak
from purport.text.tokens import tokens_of


def test_matches_are_those_of_comparing_every_run_with_every_name():
    rng, language = random.Random(0), load_language(language_file("en"))

    def phrase(most):
        return " ".join(rng.choices(["ab", "a", "b", "ba", "c"], k=rng.randint(1, most)))

    names = [sorted({phrase(4) for _ in range(60)}) for _ in range(3)]
    weighed = [
        (slot, Catalog(own), np.ones(len(own)), np.zeros(len(own), int)) for slot, own in enumerate(names)
    ]
    texts = [phrase(9) for _ in range(100)]
    tokens = tokens_of(texts)
    found = find_matches(
        tokens,
        speak(tokens, language),
        build_index(weighed, language, language_file("en")).keys,
        0,
        no_matches(),
    )
    expected = [
        [first + start, first + end, slot, count]
        for first, words in zip(tokens.first.tolist(), map(str.split, texts), strict=False)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
        for slot, own in enumerate(names)
        if (count := sum(name.replace(" ", "") == "".join(words[start:end]) for name in own))
    ]
    assert found[:, [FROM, TO, SLOT, ENTRIES]].tolist() == expected


def test_merging_joins_repeats_and_keeps_namesakes():
    table = Catalog(["Ash", "Ash", "Elm", "Elm Tree"], ids=["1", "2", "3", "3"], counts=[1, 2, 3, 4])
    merged = merge_catalogs([table, Catalog(["Oak", "Elm", "Oak"], aliases={1: ("Ulmus",)})])
    assert (merged.names, merged.ids) == (["Ash", "Ash", "Elm", "Oak"], ["1", "2", "3", ""])
    assert (merged.counts, merged.aliases) == ([1, 2, 7, 0], {2: ("Elm Tree", "Ulmus")})
