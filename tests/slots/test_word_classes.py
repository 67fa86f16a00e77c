from random import Random

import numpy as np

from purport.catalog.entries import store_entries
from purport.data.records import Catalog, Example, Project, SlotSpec, Span
from purport.languages import language_file
from purport.slots.features import TokenFeatures, word_keys
from purport.slots.word_classes import Cells, WordClasses, classify_words
from purport.text.language import load_language
from purport.text.tokens import WORD, tokens_of
from purport.training import train_project

_random = Random(0)
# Made-up words, so that only the catalogs tell the two kinds of name apart.
WORDS = list({"".join(_random.choices("aeioubdklmrst", k=7)): 0 for _ in range(2000)})
NAMES = {
    slot: [*{" ".join(_random.sample(WORDS[side::2], 2)): 0 for _ in range(5000)}]
    for side, slot in enumerate(["artist", "album"])
}


def test_folded_weights_score_each_word_as_the_features_of_its_class_did():
    random, words = np.random.default_rng(0), tokens_of(WORDS[:30]).rows[:, WORD].copy()
    classes = WordClasses(
        words[:20], random.integers(4, size=20).astype(np.int32), random.random((4, 6)) < 0.5
    )
    keys = np.concatenate([word_keys(words)[10:25], classes.keys()[1:]])
    weights = random.normal(size=(len(keys), 3)).astype(np.float32)
    before = dict(zip(keys.tolist(), weights, strict=True))
    folded, rows, cells = classes.folded_into(keys, Cells(*np.nonzero(weights), weights.ravel()))
    matrix = np.zeros((rows.max() + 1, 3))
    matrix[cells.rows, cells.columns] = cells.values
    after = dict(zip(folded.tolist(), matrix[rows], strict=True))

    starts, found = classes.added_to(TokenFeatures(np.arange(31), word_keys(words)), words)
    assert len(found) > 50
    for own in np.split(found, starts[1:-1]):
        assert np.allclose(sum(before.get(key, 0) for key in own), after.get(own[0], 0), atol=1e-5)


def test_only_large_catalogs_with_trusted_entries_class_words():
    def classes(names, weight=1):
        entries = store_entries(
            Catalog(names), np.full(len(names), weight, np.float32), np.zeros(len(names), np.uint8)
        )
        return classify_words([entries], load_language(language_file("en")))

    assert len(classes(NAMES["artist"]).words) > 990
    assert classes(NAMES["artist"][:100]) is None
    assert classes(NAMES["artist"], weight=0) is None
    assert classes(["?"] * 3000) is None


def test_an_unlisted_name_is_told_by_the_catalog_that_has_its_words():
    examples = [
        Example(f"play {name}", "play", slots=(Span(slot, 5, 5 + len(name)),))
        for slot, names in NAMES.items()
        for name in names[:20] + names[-60:-40]
    ]
    slots = {slot: SlotSpec([Catalog(names[:-60])]) for slot, names in NAMES.items()}
    engine = train_project(Project("en", examples, slots))
    for slot, names in NAMES.items():
        results = engine.parse_many([f"play {name}" for name in names[-40:]], refuse=False)
        assert sum([found.slot for found in result.slots] == [slot] for result in results) >= 38
