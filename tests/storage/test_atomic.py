import os
import stat
import subprocess
import sys

import pytest

from purport.storage import replacing


def write(path):
    with replacing(path) as file:
        file.write(b"new")


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write(link)
    assert link.is_symlink()
    assert (target.read_bytes(), stat.S_IMODE(target.stat().st_mode)) == (b"new", 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(tmp_path / "pipe")
        assert reader.read() == b"new"


def test_an_error_names_the_file_at_fault(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere/out"):
        write(tmp_path / "nowhere/out")
    with pytest.raises(FileNotFoundError, match="input"), replacing(tmp_path / "out"):
        (tmp_path / "input").read_bytes()
    assert not [*tmp_path.iterdir()]


def test_of_two_writers_at_once_both_succeed_and_the_last_wins(tmp_path):
    with replacing(tmp_path / "out") as slow:
        slow.write(b"slow ")
        write(tmp_path / "out")
        assert (tmp_path / "out").read_bytes() == b"new"
        slow.write(b"and whole")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"slow and whole"]


def test_processes_that_keep_writing_one_file_all_succeed(tmp_path):
    script = """import pathlib, sys
from purport.storage import replacing
path = pathlib.Path(sys.argv[1])
for _ in range(100):
    with replacing(path) as file:
        file.write(sys.argv[2].encode() * 9999)
    assert path.read_text() in (letter * 9999 for letter in "abc")"""
    writers = [subprocess.Popen([sys.executable, "-c", script, tmp_path / "out", letter]) for letter in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
