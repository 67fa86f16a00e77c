"""Language models that version 0.1.0 saved, here of the tests' four topics, score as they did there."""

import tarfile
from pathlib import Path

import pytest

import purport.lm

TEXT = "we saw a boat and a boat by the mast"
SCORES = {
    "auto": (-19.5179, -19.0409),
    "cache": (-21.3353, -22.2032),
    "plain": (-21.643, -20.1988),
    "joint": (-19.0717, -18.9125),
}


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("kind", SCORES)
def test_a_model_of_format_1_scores_as_it_did_and_saves_again(released, tmp_path, kind):
    purport.lm.load(released / kind).save(tmp_path)
    for lm in map(purport.lm.load, (released / kind, tmp_path)):
        history = lm.advance_text(lm.start(), "look at that boat")
        scores = lm.score_many([TEXT])[0], lm.score_hypotheses([TEXT], history)[0]
        assert scores == pytest.approx(SCORES[kind], abs=2e-4)


def test_a_space_of_format_1_has_neighbours_but_no_senses(released, topics):
    explorer = purport.lm.Explorer(purport.lm.load(released / "auto"))
    assert explorer.neighbours("boat")[0].word in topics["sea"]
    assert explorer.senses("boat") == []
