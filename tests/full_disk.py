"""Runs Purport in a process whose disk fills up, or which is killed in the middle of a write.

A cap on the size of files stands for the full disk. With its signal left to act, the cap kills the process.
"""

import signal
import subprocess
import sys

import pytest

pytest.importorskip("resource")

both_mishaps = pytest.mark.parametrize("mishap", ["full", "kill"])

_COMMAND = "main(sys.argv[1:])"
_SCRIPT = """import resource, signal, sys
from purport.cli import main
from purport.errors import PurportError
{setup}
signal.signal(signal.SIGXFSZ, signal.{action})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
if {room}:
    resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
try:
    {job}
except PurportError as error:
    sys.exit(str(error))
"""


def run(*arguments, setup="", job=_COMMAND, room=None, action="SIG_IGN"):
    """Run the code in `setup`, and then the job or else the command line, with `room` bytes for each file."""
    script = _SCRIPT.format(setup=setup, job=job, room=room, action=action)
    done = subprocess.run([sys.executable, "-B", "-c", script, *arguments], capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def interrupt(mishap, *arguments, room=2000, message="File too large", status=1, **code):
    """Run until the disk fills, and check that the process was killed or said what went wrong."""
    done = run(*arguments, room=room, action="SIG_DFL" if mishap == "kill" else "SIG_IGN", **code)
    if mishap == "kill":
        assert done.returncode == -signal.SIGXFSZ, done.stderr
    else:
        assert done.returncode == status and message in done.stderr, done.stderr
