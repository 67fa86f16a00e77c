import errno
import os
import random
import re
import subprocess
import sys

import numpy as np
import pytest

import purport
from purport import storage
from purport.numeric.arrays import Floats

Shape = dict[str, Floats]


def record(value):
    return {"a": np.full((3, 2), value, np.float32), "empty": np.zeros(0, np.float32)}


def test_arrays_come_back_read_only_and_survive_a_later_save(tmp_path):
    storage.save(tmp_path, "thing", record(1))
    old = storage.load(tmp_path, "thing", Shape)
    storage.save(tmp_path, "thing", record(2))
    assert (old["a"] == 1).all()
    assert not old["a"].flags.writeable
    assert (storage.load(tmp_path, "thing", Shape)["a"] == 2).all()
    assert len([*tmp_path.glob("arrays-*")]) == 1


@pytest.mark.parametrize("step", range(4))
def test_a_kill_at_any_step_of_a_save_leaves_a_whole_model(tmp_path, step):
    storage.save(tmp_path, "thing", record(1))
    script = f"""
import itertools, os, pathlib, numpy
from purport import storage
calls = itertools.count()
os.fsync = lambda _: next(calls) == {step} and os._exit(9)
storage.save(pathlib.Path({str(tmp_path)!r}), "thing", {{"a": numpy.full((3, 2), 2, "float32")}})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert (storage.load(tmp_path, "thing", Shape)["a"] == (2 if step == 3 else 1)).all()
    storage.save(tmp_path, "thing", record(3))
    assert not [*tmp_path.glob(".draft-*")]


def test_a_full_disk_is_an_error_that_loses_nothing(home_folder, monkeypatch):
    engine = purport.load(home_folder)
    engine.add_entries("artist", ["Kept Choir"], save=True)

    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        with pytest.raises(purport.ModelError, match="No space"):
            engine.save(home_folder)
        with pytest.raises(purport.ModelError, match="No space"):
            engine.add_entries("artist", ["Lost Choir"], save=True)
    for model in (engine, purport.load(home_folder)):
        assert [found.value for found in model.search("artist", "kept choir") if found.match == "exact"] == [
            "Kept Choir"
        ]
        assert model.slots["artist"].entries == 6


def test_any_damage_is_a_clear_error(home_folder):
    rng = random.Random(0)
    for path in [home_folder / "model.json", *home_folder.glob("arrays-*")]:
        whole = path.read_bytes()
        flips = [rng.randrange(len(whole)) for _ in range(25)]
        for damaged in [
            b"",
            whole[:-9],
            *(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in flips),
        ]:
            path.write_bytes(damaged)
            with pytest.raises(purport.ModelError):
                purport.load(home_folder)
        path.unlink()
        with pytest.raises(purport.ModelError):
            purport.load(home_folder)
        path.write_bytes(whole)


def test_each_format_is_read_as_its_own_shape(tmp_path):
    storage.save(tmp_path, "thing", [1])
    assert storage.load(tmp_path, "thing", list[int], set[int]) == [1]
    storage.save(tmp_path, "thing", [1], format=2)
    assert storage.load(tmp_path, "thing", list[int], set[int]) == {1}
    with pytest.raises(purport.ModelError, match="format 2; this Purport reads 1"):
        storage.load(tmp_path, "thing", list[int])


def test_a_newer_format_says_to_upgrade(home_folder):
    manifest = home_folder / "model.json"
    manifest.write_bytes(re.sub(rb'"format":\d+', b'"format":99', manifest.read_bytes()))
    with pytest.raises(purport.ModelError, match=r"format 99.*Upgrade"):
        purport.load(home_folder)


@pytest.mark.parametrize("name", ["notes.txt", "model.json"])
def test_someone_elses_folder_is_not_written_into(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(purport.ModelError, match="not a Purport thing"):
        storage.save(tmp_path, "thing", record(1))
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_same_data_gives_the_same_bytes_in_another_process(home_project, home_folder, tmp_path):
    command = [sys.executable, "-m", "purport", "train", home_project, "-o", tmp_path / "again"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert (tmp_path / "again/model.json").read_bytes() == (home_folder / "model.json").read_bytes()
