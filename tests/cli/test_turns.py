import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import purport
from purport.cli import lines, main
from purport.cli.views import show_parses

ON, OFF = "turn on the toaster", "turn it off"
BOTH = "turn on the toaster and turn off the loft heater"


def values(output):
    """Return the values that the last answer acts on."""
    last = json.loads(output.splitlines()[-1])
    return [] if last["refusal"] else [slot["value"] for slot in last["slots"]]


def piped(model, *rows):
    text = "\n".join(map(json.dumps, rows))
    return values(CliRunner().invoke(main, ["parse", str(model), "--jsonl"], input=text).stdout)


@pytest.mark.parametrize("name", ["hall", 0, 1.5])
@pytest.mark.parametrize("last", [{"text": OFF}, {"nbest": [OFF]}])
def test_lines_of_one_conversation_follow_each_other(home_folder, name, last):
    other, own = {"text": "turn on the loft heater"}, {"conversation": name}
    between = other, other | {"conversation": "loft"}, own | {"text": ""}, own | {"text": "a" * 3000}
    assert piped(home_folder, own | {"text": ON}, *between, own | last) == ["Toaster"]


def test_other_piped_lines_are_independent(home_folder):
    assert piped(home_folder, {"text": ON}, {"text": OFF}) == []
    assert values(CliRunner().invoke(main, ["parse", str(home_folder)], input=f"{ON}\n{OFF}").stdout) == []


@pytest.mark.parametrize(("name", "expected"), [("a", ["Toaster"]), ("b", [])])
def test_the_least_recent_conversation_is_forgotten(home_folder, monkeypatch, name, expected):
    monkeypatch.setattr(lines, "_MAX_CONVERSATIONS", 2)
    earlier = ({"text": ON, "conversation": each} for each in "abac")
    assert piped(home_folder, *earlier, {"text": OFF, "conversation": name}) == expected


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_lines_typed_at_a_terminal_follow_each_other(home_folder):
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb", 0) as keys, os.fdopen(terminal, "rb") as stdin:
        keys.write(f"{ON}\n{OFF}\n\x04".encode())
        command = [sys.executable, "-m", "purport", "parse", home_folder]
        assert values(subprocess.check_output(command, stdin=stdin, timeout=300)) == ["Toaster"]


def test_the_terminal_view_shows_each_command(home, capsys):
    show_parses([home.parse(BOTH)])
    first, further = capsys.readouterr().out.split("  then  ")
    assert "Toaster" in first and "turn_off" in further and "Loft Heater" in further


def test_a_shape_for_one_command_refuses_several(home):
    result = home.parse(BOTH)
    assert result.then
    rasa, snips = purport.to_rasa(result, home), purport.to_snips(result, home)
    assert (rasa["intent"]["name"], rasa["entities"]) == ("nlu_fallback", [])
    assert (snips["intent"]["intentName"], snips["slots"]) == (None, [])
