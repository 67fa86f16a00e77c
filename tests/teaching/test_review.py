import json
import time

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

import purport
from purport.cli import main
from purport.teaching.likeness import _tf_idf
from purport.teaching.queue import Heard, Queue

WEATHER = ["what is the weather like today", "what is the weather today", "how is the weather today"]
GAZEBO = "turn on the lights in the gazebo"


def texts(group):
    return [each.result.text for each in group.requests]


def test_doubtful_requests_are_grouped_and_the_commonest_trouble_comes_first(home):
    found = purport.review(
        home, ["who wrote this opera", "pause", "", *WEATHER, GAZEBO, GAZEBO.upper() + "!"]
    )
    assert [sorted(texts(group)) for group in found.groups] == [
        sorted(WEATHER),
        [GAZEBO],
        ["who wrote this opera"],
    ]
    assert (found.waiting, found.groups[1].requests[0].times) == (5, 2)
    assert [group.new_intent for group in found.groups] == ["weather_today", None, None]
    assert [(name.slot, name.text, name.times) for name in found.names] == [("room", "gazebo", 2)]
    assert len(purport.review(home, [*WEATHER, GAZEBO], limit=1).groups) == 1


def test_what_was_taught_or_mended_leaves_the_review(home):
    engine = purport.Engine(home.model)
    engine.add_entries("room", ["Gazebo"])
    engine.teach(WEATHER[0], None)
    assert purport.review(engine, [GAZEBO, WEATHER[0], f"{WEATHER[0]} please"]) == purport.Review([], [], 0)


def test_the_queue_keeps_to_its_size_and_erases_what_is_too_old(tmp_path, monkeypatch):
    queue = Queue(tmp_path)
    assert queue.waiting() == [] and not queue.path.exists()
    queue.add(map(Heard, ["first", "my secret", "third"]), size=3, days=1)
    queue.add(map(Heard, ["first", "fourth"]), size=3, days=3)
    assert queue.waiting() == [Heard("first", times=2), Heard("third"), Heard("fourth")]
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 2 * 86_400)
    assert [each.text for each in queue.waiting()] == ["first", "fourth"]
    assert not any(words in queue.path.read_bytes() for words in (b"secret", b"third"))
    assert queue.path.stat().st_mode & 0o077 == 0


def test_a_dismissed_request_stays_hidden_in_every_spelling(tmp_path):
    queue = Queue(tmp_path)
    queue.add(map(Heard, ["it's the TV", "It's the tv.", "other"]), size=9, days=1)
    queue.dismiss([Heard("it's the TV")])
    queue.add([Heard("it's the TV")], size=9, days=1)
    assert queue.waiting() == [Heard("other")]


@pytest.fixture
def run(home_folder):
    def run(command, *arguments):
        return CliRunner().invoke(
            main, [command, *map(str, (home_folder, *arguments))], catch_exceptions=False
        )

    return run


def test_the_commands_review_teach_export_and_undo(run, tmp_path):
    (log := tmp_path / "heard.txt").write_text("hush now\r\n\r\npause\r\n", "utf-16")
    assert json.loads(run("review", log).stdout)["waiting"] == 1
    assert json.loads(run("teach", "hush now", "--intent=stop_playback").stdout)["learned"]
    assert json.loads(run("review", log).stdout)["waiting"] == 0
    assert [json.loads(line)["text"] for line in run("lessons").stdout.splitlines()] == ["hush now"]
    run("lessons", "--export", file := tmp_path / "lessons.yml")
    assert file.read_text() == "intents:\n  stop_playback:\n    examples:\n    - hush now\n"
    assert "exists" in run("lessons", "--export", file).stderr
    run("lessons", "--undo=last")
    assert run("lessons").stdout == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["teach", "hush"], "either --intent NAME or --refuse"),
        (["teach", "hush", "--refuse", "--intent=dislike"], "either --intent NAME or --refuse"),
        (["lessons", "--undo=last"], "no lesson"),
        (["review"], "--review"),
    ],
)
def test_mistakes_are_plain_errors(run, arguments, message):
    done = run(*arguments)
    assert done.exit_code and message in done.stderr


def test_a_terminal_gets_no_control_codes_from_what_was_said(home, capsys):
    from purport.cli.lesson_views import show_review

    show_review(purport.review(home, ["[bold]who\x1b]0;title\x07 wrote this opera", *WEATHER, GAZEBO]))
    shown = capsys.readouterr().out
    assert "[bold]who ]0;title" in shown and "weather_today" in shown and "\x1b" not in shown


def test_words_are_weighted_as_scikit_learn_does():
    counts = np.random.default_rng(0).poisson(0.4, (20, 30)).astype(np.float32)
    counts[3], counts[:, -1] = 0, 0
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray()
    assert _tf_idf(csr_array(counts)).toarray() == pytest.approx(expected, abs=1e-6)
