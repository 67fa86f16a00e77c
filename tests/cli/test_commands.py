import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from purport.cli import main


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, [*map(str, arguments)], input=stdin, catch_exceptions=False)


def test_a_new_user_gets_from_init_to_a_parse(tmp_path):
    assert run("init", tmp_path / "my assistant").exit_code == 0
    assert run("train", tmp_path / "my assistant", "-o", tmp_path / "model").exit_code == 0
    result = json.loads(run("parse", tmp_path / "model", "any nice concerts in mobile").stdout)
    assert [*result] == ["text", "domain", "intent", "confidence", "refusal", "slots", "ranking"]
    assert (result["intent"], [slot["value"] for slot in result["slots"]]) == ("find_concerts", ["Mobile"])
    assert "already exists" in run("init", tmp_path / "my assistant").stderr


def test_every_input_line_gets_one_output_line(home_folder):
    lines = b"\xef\xbb\xbfstop\r\n\n" + b"a" * 3000 + b"\nplay \x81\xe2\x80\xa8 snow\npause"
    done = run("parse", home_folder, stdin=lines)
    answers = [json.loads(line) for line in done.stdout_bytes.split(b"\n")[:-1]]
    assert [answer.get("text") for answer in answers] == ["stop", "", None, "play \ufffd\u2028 snow", "pause"]
    assert (done.exit_code, answers[2]["error"][:7]) == (1, "line 3:")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_piped_lines_may_be_as_windows_saves_them(home_folder, encoding):
    texts = ["turn on Chloé’s Rêve-Lamp", "café"]
    done = run("parse", home_folder, stdin="\r\n".join(texts).encode(encoding))
    assert [json.loads(line)["text"] for line in done.stdout_bytes.splitlines()] == texts


def test_an_endless_line_is_refused_and_the_next_is_answered(home_folder):
    done = run("parse", home_folder, "--jsonl", stdin='{"text": "stop"' + " " * 2**24 + '}\n{"text": "stop"}')
    refused, answered = map(json.loads, done.stdout.splitlines())
    assert ("at most" in refused["error"], answered["intent"]) == (True, "stop_playback")


def test_json_lines_take_text_or_an_nbest_list(home_folder):
    listed = '{"text": "stop", "nbest": [{"text": "turn on the toaster", "score": -1}]}'
    lines = "\n".join(['{"text": "stop"}', listed, "stop", "{}"])
    answers = [*map(json.loads, run("parse", home_folder, "--jsonl", stdin=lines).stdout.splitlines())]
    assert [answer.get("intent") or answer["error"][:6] for answer in answers] == [
        "stop_playback",
        "turn_on",
        "line 3",
        "line 4",
    ]


def test_a_line_is_answered_before_the_next_arrives(home_folder):
    command = [sys.executable, "-m", "purport", "parse", home_folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"stop\n")
        assert json.loads(process.stdout.readline())["intent"] == "stop_playback"


def test_parsing_imports_no_training_library(home_folder):
    script = "import sys, purport; purport.load(sys.argv[1]).parse('play lina frost'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, home_folder], text=True).split()
    assert not {"sklearn", "duckdb", "hassil", "wordfreq", "onnxruntime"}.intersection(loaded)


def test_a_terminal_gets_a_readable_view_with_the_text_as_text(home_folder):
    ours, theirs = os.openpty()
    subprocess.run(
        [
            sys.executable,
            "-m",
            "purport",
            "parse",
            home_folder,
            "[red]play lena frost",
            "--explain",
            "--no-refuse",
        ],
        stdout=theirs,
        check=True,
    )
    os.close(theirs)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    assert all(words in shown for words in ("[red]play", "play_music", "Lena Frost", "cues:"))


def test_catalog_edits_apply_to_the_next_parse(home_folder, tmp_path):
    (tmp_path / "rooms.txt").write_text("Orangery\n")
    intents = []
    for action in ("add", "remove"):
        assert run("catalog", action, home_folder, "room", tmp_path / "rooms.txt").exit_code == 0
        intents.append(
            json.loads(run("parse", home_folder, "turn on the lights in the orangery").stdout)["intent"]
        )
    assert intents == ["turn_on", None]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ('{"text": "a", ', "rows.jsonl:1"),
        ('{"text": "a", "slots": [{"slot": "x", "start": 0, "end": 9}]}', "rows.jsonl:1"),
        ("", "rows.jsonl"),
    ],
)
def test_bad_data_is_named_and_leaves_the_model_as_it_was(home_folder, tmp_path, row, message):
    (tmp_path / "rows.jsonl").write_text(row)
    before = (home_folder / "model.json").read_bytes()
    done = run("train", tmp_path / "rows.jsonl", "-o", home_folder)
    assert (done.exit_code, message in done.stderr) == (1, True)
    assert (home_folder / "model.json").read_bytes() == before
