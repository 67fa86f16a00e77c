"""Kernels that are compiled ahead of time, run by a process that has no Numba loaded."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import purport
from purport.engine.decoding.kernel import decode
from purport.numeric import prebuilt

PROBE = """from typing import NamedTuple
import numpy as np
from .numeric.boxes import box
from .numeric.kernels import kernel, leaf

class Pair(NamedTuple):
    values: np.ndarray
    scale: float

@leaf
def twice(number):
    return 2 * number

@kernel
def total(values):
    return twice(values.sum())

@kernel
def scaled(pair, count, data):
    return Pair(pair.values[:count] * pair.scale, 1.0 * len(data))

@kernel
def unboxed(boxed):
    pair, table = boxed.content
    return pair.values[1] * pair.scale + table[1, 2]

@kernel
def room(size):
    return np.empty(size)

@kernel
def wait(flags):
    flags[0] = 1
    while not flags[1]:
        flags[2] = len(flags.copy())  # allocating makes it read the flag again
    return 7

PAIR, TABLE = Pair(np.arange(4.0), 0.5), np.arange(6, dtype=np.int16).reshape(2, 3)
"""
BUILD = """from purport.numeric import kernels, prebuilt
from purport.numeric.compiling.exports import Library
total(np.ones(3, np.int32)), scaled(PAIR, 1, b""), unboxed(box((PAIR, TABLE))), wait(np.ones(3)), room(1)
prebuilt.FOLDER.mkdir()
Library(prebuilt.FOLDER / "probes", "generic").write(kernels.missed)
"""


def run(folder, code):
    """Return what the code prints, and whether it needed Numba."""
    script = f"import sys\nfrom purport.probe import *\n{code}\nprint('numba' in sys.modules)"
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache"), "PYTHONPATH": str(folder)}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=variables, capture_output=True, text=True, timeout=200
    )
    assert not done.returncode, done.stderr
    *printed, compiled = done.stdout.splitlines()
    return printed, compiled == "True"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    source, unwanted = Path(purport.__file__).with_name("numeric"), ("__pycache__", "native")
    shutil.copytree(source, folder / "purport/numeric", ignore=shutil.ignore_patterns(*unwanted))
    (folder / "purport/__init__.py").touch()
    (folder / "purport/probe.py").write_text(PROBE)
    run(folder, BUILD)
    return folder


def test_they_run_without_numba(built):
    code = """values = np.arange(5, dtype=np.int32)
values.flags.writeable = False
print(total(values), scaled(PAIR, np.int32(3), b"ab"), unboxed(box((Pair(np.ones(9), 3.0), TABLE))))"""
    assert run(built, code) == (["20 Pair(values=array([0. , 0.5, 1. ]), scale=2.0) 8.0"], False)


def test_other_types_are_compiled_and_never_misread(built):
    code = """whole = np.arange(6, dtype=np.int32)
for values in (whole.astype(np.float32), whole.astype(np.int64), whole.reshape(2, 3), whole[::2]):
    print(int(total(values)))
print(unboxed(box((PAIR, TABLE.astype(np.float32) / 2))))
print(scaled(Pair(np.arange(4), 0.5), 2, b"").values)"""
    assert run(built, code) == (["30", "30", "30", "12", "3.0", "[0.  0.5]"], True)


def test_a_failure_is_an_exception(built):
    code = """for size in (-1, 2**56, 2**70):
    try:
        room(size)
    except Exception as error:
        print(type(error).__name__)"""
    assert run(built, code)[0] == ["ValueError", "MemoryError", "OverflowError"]


def test_other_threads_run_meanwhile(built):
    code = """from concurrent.futures import ThreadPoolExecutor
flags = np.zeros(3)
waiting = ThreadPoolExecutor().submit(wait, flags)
while not flags[0]:
    pass
flags[1] = 1
print(waiting.result())"""
    assert run(built, code) == (["7"], False)


def test_arguments_and_results_are_freed(built):
    code = """import weakref
values = np.arange(4.0)
result = scaled(Pair(values, 1.0), 2, b"").values
held = weakref.ref(values), weakref.ref(result)
del values, result
print([reference() for reference in held])"""
    assert run(built, code) == (["[None, None]"], False)


@pytest.mark.parametrize(
    "path, old, new, printed",
    [("probe.py", "2 * number", "3 * number", "9"), ("numeric/native/probes.json", "generic", "other", "6")],
)
def test_a_build_of_other_source_or_for_another_processor_is_not_used(
    built, tmp_path, path, old, new, printed
):
    shutil.copytree(built / "purport", tmp_path / "purport", ignore=shutil.ignore_patterns("__pycache__"))
    changed = tmp_path / "purport" / path
    changed.write_text(changed.read_text().replace(old, new))
    assert run(tmp_path, "print(total(np.ones(3, np.int32)))") == ([printed], True)


@pytest.mark.skipif(not prebuilt.versions(decode.name), reason="The kernels are stale: run `make kernels`.")
def test_the_quickstart_compiles_nothing(tmp_path):
    script = "import sys; sys.modules['numba'] = None; from purport.cli import main; main()"
    request = "play nora veil in the kitchen and set a timer for ten minutes"
    for arguments in (["init", "."], ["train", ".", "-o", "model"], ["parse", "model", request]):
        command = [sys.executable, "-c", script, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert not done.returncode, done.stderr
    assert "Norah Vale" in done.stdout and "sleep_timer" in done.stdout
