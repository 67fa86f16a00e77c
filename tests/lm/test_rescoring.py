import json

import msgspec
import numpy as np
import pytest
from click.testing import CliRunner

from purport.cli import main
from purport.data.records import Hypothesis
from purport.errors import DataError
from purport.lm import Utterance, Weights, rescore, tune_weights, word_error


def heard(document, *scored, reference=None):
    return Utterance("id", tuple(Hypothesis(*pair) for pair in scored), document, reference)


def confusions(topics, seed, unit=1.0):
    """Lists in which a word of another topic sounds about as good as the true one."""
    rng = np.random.default_rng(seed)
    for document in range(25):
        own, other = (topics[name] for name in rng.permutation(list(topics))[:2])
        opening = "we saw a {} and a {}".format(*rng.choice(own, 2))
        yield heard(document, (opening, 0.0), reference=opening)
        for _ in range(4):
            truth, wrong = f"look at that {rng.choice(own)}", f"look at that {rng.choice(other)}"
            pairs = [(truth, rng.normal(0.5) * unit), (wrong, rng.normal() * unit)]
            yield heard(document, *sorted(pairs, key=lambda pair: -pair[1]), reference=truth)


@pytest.mark.parametrize("shift", [0, 300])
def test_context_is_carried_within_each_document(trained, shift):
    doubt = ("Look at that mast.", shift), ("Look at that goat.", shift)
    utterances = [
        heard("a", ("the boat is near the harbour", 0)),
        heard("b", ("the barn is near the fence", 0)),
        heard("b", ("", 1.0)),
        heard("a", *doubt),
        heard("b", *doubt),
    ]
    assert [choice.text for choice in rescore(trained(), utterances)[2:]] == ["", doubt[0][0], doubt[1][0]]
    for rank in (0, 1):
        history = (lm := trained()).advance_text(lm.start(), utterances[rank].nbest[0].text)
        assert rescore(lm, [heard("a", *doubt)], history=history)[0].rank == rank


def test_lists_are_chosen_from_together_as_they_are_alone(trained, topics):
    lm, utterances = trained("off"), [*confusions(topics, 0)]
    utterances[60] = heard(0, ("mast that at look", None), ("look at that mast", None), ("", 9.0))
    utterances[61] = msgspec.structs.replace(utterances[61], graph_scores=(0.0, 90.0))
    weights = Weights(ngram=2, graph=1, first=0.1)
    together = rescore(lm, utterances, weights)
    assert together == [rescore(lm, [utterance], weights)[0] for utterance in utterances]
    assert together[60].rank == together[61].rank == 1


def test_a_null_score_makes_ranks_count(trained):
    assert (
        rescore(trained(), [heard(0, ("look at that mast", None), ("look at that goat", 50.0))])[0].rank == 0
    )


@pytest.mark.parametrize("unit", [1e-3, 1, 1e4])
def test_tuned_weights_cut_word_error_whatever_the_scores_unit(trained, topics, unit):
    lm, test = trained(), [*confusions(topics, 1, unit)]
    choices = rescore(lm, test, tune_weights(lm, [*confusions(topics, 0, unit)]))
    errors = word_error(lm, test, [choice.rank for choice in choices])
    assert errors.oracle.percent == 0
    assert errors.rescored.percent < errors.first.percent / 4
    assert 0 < errors.gain.low < errors.gain.percent < errors.gain.high


def test_word_error_ignores_case_and_punctuation(trained):
    utterances = [heard(0, ("a goat", 0), ("The boat, today!", -1), reference="THE BOAT IS TODAY")]
    errors = word_error(trained(), utterances, [1])
    assert (errors.words, errors.first.percent, errors.rescored.percent) == (4, 100, 25)


def test_tuning_needs_references(trained):
    with pytest.raises(DataError, match="true words"):
        tune_weights(trained(), [heard(0, ("a", 0))])


def test_the_commands_from_corpus_to_rescoring(corpora, topics, tmp_path, monkeypatch):
    def run(*arguments, code=0):
        result = CliRunner().invoke(main, ["lm", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == code, result.output
        return [json.loads(line) for line in result.stdout.splitlines()], result.stderr

    monkeypatch.chdir(tmp_path)
    run("train", corpora / "train.txt", "-o", "my lm", "--dev", corpora / "test.txt", "--order", 2)
    (result,), _ = run("perplexity", "my lm", corpora / "test.txt", "--json")
    assert result["oov"] == 0 and result["perplexity"] < result["ngram_perplexity"]
    run("export", "my lm", "-o", "model.arpa")
    run("import", "model.arpa", "-o", "imported")
    (imported,), _ = run("perplexity", "imported", corpora / "test.txt")
    assert imported["perplexity"] == pytest.approx(result["ngram_perplexity"])

    utterances = [*confusions(topics, 0)]
    (tmp_path / "lists.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(utterances))
    choices, summary = run(
        "rescore", "my lm", "lists.jsonl", "--dev", "lists.jsonl", "--report", "report.json"
    )
    report = json.loads((tmp_path / "report.json").read_text())["word_error"]
    assert len(choices) == len(utterances) and f"{report['rescored']['percent']:.2f}%" in summary
    weights = summary.split("--weights ")[1].split()[0]
    assert run("rescore", "my lm", "lists.jsonl", "--weights", weights)[0] == choices
    assert "NAME=NUMBER" in run("rescore", "my lm", "lists.jsonl", "--weights", "ngram=nan", code=2)[1]

    (views,), _ = run("explore", "my lm", "boat", "--text", "a $goat$", "--plot", "near.svg")
    assert views["neighbours"][0]["word"] in topics["sea"]
    assert views["senses"][0]["words"][0] in topics["sea"]
    assert views["nearest_topics"][0]["words"][0] in topics["farm"]
    run("explore", "my lm", "--clusters", 4, "--plot", "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
    assert "not a Purport language model" in run("train", corpora / "train.txt", "-o", corpora, code=1)[1]
