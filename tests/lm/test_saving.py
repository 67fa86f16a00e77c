"""Whatever the commands write is whole or as it was, and a damaged model is refused before it is used."""

import copy
import shutil

import pytest
from click.testing import CliRunner

import purport.lm
from purport.cli import main
from purport.errors import ModelError
from tests.full_disk import interrupt

COMMANDS = {
    "train": "train text.txt -o lm --semantic off",
    "export": "export lm -o out.arpa",
    "export gzipped": "export lm -o out.arpa.gz",
    "plot": "explore lm boat --plot out.svg",
    "report": "rescore lm lists.jsonl --report out.json",
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_full_disk_or_a_kill_leaves_what_was_there(trained, corpora, write, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    trained().save("lm")
    shutil.copy(corpora / "test.txt", "text.txt")
    write('{"reference": "a boat", "nbest": ["a boat", "a goat"]}', "lists.jsonl")
    assert CliRunner().invoke(main, ["lm", *command.split()]).exit_code == 0
    trained("plain").save("lm")  # so that the next run has something else to write
    before = contents(tmp_path)

    interrupt("full", "lm", *command.split(), room=100)
    assert contents(tmp_path) == before and not [*tmp_path.rglob(".draft*")]
    interrupt("kill", "lm", *command.split(), room=100)
    assert contents(tmp_path) == before and [*tmp_path.rglob(".draft*")]
    assert CliRunner().invoke(main, ["lm", *command.split()]).exit_code == 0
    assert not [*tmp_path.rglob(".draft*")]


@pytest.mark.parametrize("pattern", ["model.json", "arrays-*"])
def test_a_damaged_model_is_refused(trained, tmp_path, pattern):
    trained().save(tmp_path)
    (path,) = tmp_path.glob(pattern)
    whole = path.read_bytes()
    for at in range(0, len(whole), len(whole) // 20):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ModelError):
                purport.lm.load(tmp_path)


def test_a_deep_copy_scores_with_its_own_arrays(trained):
    original = copy.deepcopy(trained("off"))
    expected, copied = original.score("boat boat a a"), copy.deepcopy(original)
    original.ngrams.unigrams[...] = 0
    assert copied.score("boat boat a a") == expected != original.score("boat boat a a")
