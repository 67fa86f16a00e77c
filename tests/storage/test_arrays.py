import gc
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import purport
from purport import storage
from purport.numeric.arrays import Longs
from purport.storage import arrays

NUMBERS = np.arange(100_000)


@pytest.fixture
def folder(tmp_path):
    storage.save(tmp_path / "thing", "thing", NUMBERS)
    return tmp_path / "thing"


@pytest.fixture(params=["copied", "mapped", "copied though large", "shared", "nowhere to share"])
def load(request, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "_LARGEST_COPY", 2**30 if request.param == "copied" else 0)
    commons = {"shared": tmp_path, "nowhere to share": folder / "model.json"}.get(request.param)

    def load():
        if request.param in ("copied", "mapped"):
            return storage.load(folder, "thing", Longs)
        with storage.copying(commons):
            return storage.load(folder, "thing", Longs)

    return load


def nameless_files(folder):
    (name,) = (path.name for path in folder.glob("arrays-*"))
    return {line.split()[4] for line in Path("/proc/self/maps").read_text().splitlines() if name in line}


def test_arrays_are_aligned_and_read_only(load):
    numbers = load()
    assert (numbers == NUMBERS).all()
    assert numbers.ctypes.data % 64 == 0 and not numbers.flags.writeable


@pytest.mark.parametrize("size", [0, 500_000])
def test_half_a_copy_is_an_error(load, folder, size):
    os.truncate(*folder.glob("arrays-*"), size)
    with pytest.raises(purport.ModelError, match="checksum"):
        load()


@pytest.mark.parametrize("load", ["copied", "copied though large", "shared"], indirect=True)
def test_writing_over_the_file_changes_nothing_that_was_loaded(load, folder):
    numbers, (path,) = load(), folder.glob("arrays-*")
    path.write_bytes(bytes(path.stat().st_size))
    assert (numbers == NUMBERS).all()


@pytest.mark.parametrize("load", ["shared"], indirect=True)
def test_processes_share_one_copy_which_outlives_its_maker_and_goes_with_its_last_user(load, folder):
    script = """import pathlib, sys
from purport import storage
from purport.numeric.arrays import Longs
folder = pathlib.Path(sys.argv[1])
with storage.copying(folder.parent):
    numbers = storage.load(folder, "thing", Longs)
print(flush=True)
sys.stdin.read()"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    gc.collect()
    with subprocess.Popen([sys.executable, "-c", script, folder], **pipes) as maker:
        maker.stdout.readline()
        numbers = load()
        (ours,) = nameless_files(folder)
        assert f" {ours} " in Path(f"/proc/{maker.pid}/maps").read_text()
    assert (numbers == NUMBERS).all()
    del numbers
    assert not nameless_files(folder)
    assert (load() == NUMBERS).all()


def test_saving_the_same_arrays_leaves_their_file_alone_unless_it_is_damaged(folder):
    (path,) = folder.glob("arrays-*")
    with path.open("rb") as held:
        storage.save(folder, "thing", NUMBERS)
        assert os.path.samestat(os.fstat(held.fileno()), path.stat())
    path.write_bytes(b"damaged")
    storage.save(folder, "thing", NUMBERS)
    assert (storage.load(folder, "thing", Longs) == NUMBERS).all()
