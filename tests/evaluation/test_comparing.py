import json
import re

import pytest
from click.testing import CliRunner
from scipy.stats import binomtest

import purport
from purport import Example
from purport.cli import main

TEST = [
    Example("pause", "stop_playback"),
    Example("hold the tunes", "stop_playback"),
    Example("thumbs down", "dislike"),
    Example("i hate it", "dislike"),
    Example("<b>any news</b>", "ask_news"),
    Example("stop the car"),
]


def test_each_row_of_thresholds_is_what_its_option_gives(home, tmp_path):
    purport.write_report(purport.run_trial(home, TEST, each_threshold=True), tmp_path / "report.html")
    rows = re.findall(
        r"--threshold ([\d.]+)</code>(.*?)</tr>", (tmp_path / "report.html").read_text(), re.DOTALL
    )
    assert {float(threshold) for threshold, _ in rows} == {home.threshold, *(n / 10 for n in range(1, 10))}
    for threshold, cells in rows:
        found = [home.parse(example.text, threshold=float(threshold)).intent for example in TEST]
        right, refused = (
            sum(a == b.intent for a, b in zip(found, TEST[:4], strict=False)),
            found[:4].count(None),
        )
        expected = [right, refused, 4 - right - refused, 2 - found[4:].count(None)]
        assert [*map(int, re.findall(r"<small>(\d+)", cells))] == expected
    assert len({cells for _, cells in rows}) > 2


def test_thresholds_between_the_ends_give_what_a_parse_does(home):
    texts = ["pause and thumbs down", "pause and feed the goldfish", "hold the tunes then any news"]
    examples = [*TEST, *map(Example, texts)]
    for threshold, results in purport.run_trial(home, examples, each_threshold=True).by_threshold.items():
        assert results == [home.parse(example.text, threshold=threshold) for example in examples]


def test_two_models_are_compared_example_by_example(home, home_folder, tmp_path):
    taught = purport.Engine(home.model)
    taught.teach_many([TEST[4], Example("thumbs down")], new=True)
    taught.save(tmp_path / "taught")
    rows = [{"text": example.text, "intent": example.intent} for example in (TEST[0], TEST[2], TEST[4])]
    (test := tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for models, fixed, broken in (
        ((tmp_path / "taught", home_folder), 2, 1),
        ((home_folder, tmp_path / "taught"), 1, 2),
    ):
        arguments = [
            "evaluate",
            models[0],
            test,
            "--against",
            models[1],
            "--report",
            tmp_path / "report.html",
        ]
        figures = json.loads(CliRunner().invoke(main, [*map(str, arguments)]).stdout)
        found = figures["comparison"]
        assert (found["fixed"], found["broken"], found["p_value"]) == ([fixed], [broken], 1)
        assert figures["frame_accuracy"] == found["other"]["frame_accuracy"] == pytest.approx(2 / 3)
    page = (tmp_path / "report.html").read_text()
    assert "fixes 1 and breaks 1, which could be chance" in page and "<b>any news" not in page
    with pytest.raises(purport.DataError, match="different examples"):
        purport.compare(purport.run_trial(home, TEST), purport.run_trial(home, TEST[1:]))


def test_cross_validation_names_the_intents_that_it_cannot_score(tmp_path, caplog):
    (tmp_path / "purport.yml").write_text("""
        intents:
          greet: [hello, hi there, good morning]
          lights: {templates: ["(turn|switch) on the lights"]}
    """)
    trial = purport.cross_validate(purport.read_project([tmp_path]), 2, each_threshold=True)
    purport.write_report(trial, tmp_path / "report.html")
    assert trial.score().unscored_intents == ["lights"] and "no example: lights" in caplog.text
    assert "unscored, as no example tests them: lights." in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(("fixed", "broken"), [(0, 0), (3, 3), (9, 1), (2, 40)])
def test_the_p_value_is_that_of_a_sign_test(home, fixed, broken):
    right, wrong = home.parse("pause"), home.parse("thumbs down")
    own, other = (
        purport.Trial(home.intents, [TEST[0]] * (fixed + broken), [first] * fixed + [second] * broken)
        for first, second in ((right, wrong), (wrong, right))
    )
    expected = binomtest(fixed, fixed + broken).pvalue if fixed else 1
    assert purport.compare(own, other).p_value == pytest.approx(expected)
