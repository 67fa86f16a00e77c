import numpy as np
import pytest

import purport.lm

TOPICS = {
    "sea": "boat sail harbour anchor wave tide mast deck",
    "farm": "barn plough wheat cattle fence hay goat meadow",
    "music": "violin chord tempo choir melody drum flute encore",
    "sky": "comet orbit planet nebula rocket moon star eclipse",
}
FRAMES = ["the {} is near the {}", "we saw a {} and a {}", "look at that {}", "a {} was by the {} today"]


def topical_text(documents, seed):
    """Documents that each keep to one topic, in frames that put its words out of a trigram's reach."""
    rng = np.random.default_rng(seed)
    texts = []
    for _ in range(documents):
        words = rng.choice(list(TOPICS.values())).split()
        texts.append("\n".join(rng.choice(FRAMES).format(*rng.choice(words, 2)) for _ in range(6)))
    return "\n\n".join(texts) + "\n"


@pytest.fixture(scope="session")
def topics():
    return {name: words.split() for name, words in TOPICS.items()}


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpora")
    (folder / "train.txt").write_text(topical_text(400, 0))
    (folder / "test.txt").write_text(topical_text(30, 1))
    return folder


@pytest.fixture(scope="session")
def trained(corpora):
    """Return a function that gives the saved and reloaded model with some semantic part."""

    def model(semantic="auto"):
        if not (corpora / semantic).exists():
            purport.lm.train(corpora / "train.txt", semantic=semantic).save(corpora / semantic)
        return purport.lm.load(corpora / semantic)

    return model


@pytest.fixture
def write(tmp_path):
    def file(content, name="text.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file
