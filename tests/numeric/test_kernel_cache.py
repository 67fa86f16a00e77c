"""A kernel in an installed package that cannot be written, run by a user whose home cannot be read."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import purport

PROBE = """import logging, tempfile, os
tempfile.tempdir = os.environ["TMPDIR"]  # or Python would look further
from .numeric.kernels import kernel
logging.basicConfig(level=logging.INFO)

@kernel
def double(number):
    return 2 * number

print(double(21))
"""
# Permissions bind root only once it gives these up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


@pytest.fixture
def start(tmp_path):
    package = tmp_path / "purport"
    source = Path(purport.__file__).with_name("numeric")
    shutil.copytree(source, package / "numeric", ignore=shutil.ignore_patterns("__pycache__", "native"))
    (package / "__init__.py").touch()
    (package / "probe.py").write_text(PROBE)
    for name in ("home", "temp"):
        (tmp_path / name).mkdir()
    modes = {package: 0o555, package / "numeric": 0o555, tmp_path / "home": 0}
    for folder, mode in modes.items():
        folder.chmod(mode)

    def start():
        unset = "NUMBA_CACHE_DIR", "XDG_CACHE_HOME"
        variables = {name: value for name, value in os.environ.items() if name not in unset}
        variables |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path / "temp")}
        command = [*AS_A_USER, sys.executable, "-c", "import purport.probe"]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert done.stdout == "42\n", done.stderr
        return done.stderr

    yield start
    for folder in modes:
        folder.chmod(0o700)


def test_it_is_cached_in_a_temporary_folder(start):
    assert "happens once" in start()
    assert "Compiling" not in start()


def test_a_temporary_folder_that_others_can_write_is_not_used_and_the_message_says_what_to_do(
    start, tmp_path
):
    shared = tmp_path / f"temp/purport-{os.geteuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    message = start()
    assert "at every start" in message and "NUMBA_CACHE_DIR" in message
    assert not [*shared.iterdir()]
