"""The kernels that look for names in other forms, against trying every form."""

from itertools import product
from random import Random

import pytest

from purport.catalog.lattice import find_paths
from purport.catalog.matching import spoken_keys
from purport.engine.resolving.forms import finder
from tests.names.test_by_language import FEATURES, LANGUAGES, engine_of


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_sieve_changes_no_result(code, monkeypatch):
    own, random = LANGUAGES[code], Random(0)
    texts = [case.split(" > ")[0] for key in (*FEATURES, "unlisted") for case in own.get(key, ())]
    for text in [*texts]:
        words = text.split()
        for at in range(len(words)):
            changed = words[at][: -random.randint(0, 2) or None] + random.choice(["", "s", "en", "a", "и"])
            texts.append(" ".join([*words[:at], changed, *words[at + 1 :]]))
    sieved = engine_of(code).parse_many(texts)
    monkeypatch.setattr(finder, "may_have_forms", lambda *_: True)
    assert engine_of(code).parse_many(texts) == sieved


def test_the_walk_finds_what_trying_every_form_finds():
    engine, random = engine_of("en"), Random(0)
    catalogs, language = engine.catalogs, engine.model.core.language
    words = ["floor", "lamp", "book", "shelves", "hall", "wall", "switch", "es", "garden", "torch", "the"]
    total = 0
    for _ in range(200):
        forms = [random.sample(words, random.randint(1, 4)) for _ in range(4)]
        needed, expected = [random.random() < 0.5 for _ in forms], set()
        for first, end in product(range(4), range(5)):
            ways = [*product(*map(enumerate, forms[first:end]))] if any(needed[first:end]) else []
            keys = spoken_keys([" ".join(form for _, form in way) for way in ways], language)
            for way, held in zip(ways, catalogs.may_hold(keys), strict=True):
                expected |= {(first, *(choice for choice, _ in way))} if held else set()
        paths = find_paths(catalogs, language, forms, needed, catalogs.longest(catalogs.slots))
        assert {(path.first, *path.choices) for path in paths} == expected
        total += len(expected)
    assert total > 100
