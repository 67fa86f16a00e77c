"""A full disk, or a kill, in the middle of a save loses nothing that was there.

A cap on the size of files stands for the full disk. With its signal left to act, it kills in mid-write.
"""

import os
import signal
import subprocess
import sys

import pytest

from purport.data.evidence.cache import open_answers
from purport.data.tables import write_table
from purport.weighting.graph_cache import graph_parts

CAPPED = """import pathlib, resource, signal, sys
from purport.data.evidence import cache
from purport.errors import PurportError

folder, cache.user_cache_path = pathlib.Path(sys.argv[1]), lambda *_, **__: pathlib.Path(sys.argv[2])
{}
if sys.argv[3] == "kill":
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
try:
    {}
except PurportError as error:
    print(error, file=sys.stderr)
"""


@pytest.fixture(params=["full disk", "kill"])
def interrupt(request, tmp_path, own_cache):
    pytest.importorskip("resource")

    def run(imports, save, message):
        command = [sys.executable, "-c", CAPPED.format(imports, save), tmp_path, own_cache, request.param]
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run(command, capture_output=True, text=True, env=environment)
        if request.param == "kill":
            assert done.returncode == -signal.SIGXFSZ
        else:
            assert (done.returncode, message in done.stderr) == (0, True), done.stderr

    return run


def test_the_table_of_weights(tmp_path, interrupt):
    write_table(tmp_path / "out.tsv", ["name"], [["Rain"]])
    save = "write_table(folder / 'out.tsv', ['name'], [['Stop']] * 50_000)"
    interrupt("from purport.data.tables import write_table", save, "Choose another place")
    assert (tmp_path / "out.tsv").read_text() == "name\nRain\n"


def test_the_graph_index(tmp_path, own_cache, interrupt):
    (path := tmp_path / "g.csv").write_text("label,types\nRain,song\n")
    [*graph_parts([path], "en")]
    path.write_text("label,types\n" + "".join(f"Song {n},song\n" for n in range(2000)))
    save = "[*graph_parts([folder / 'g.csv'], 'en')]"
    interrupt("from purport.weighting.graph_cache import graph_parts", save, "not kept for next time")
    assert len(next(graph_parts([path], "en")).popularity) == 2000
    assert not [*own_cache.rglob(".draft-*")]


def test_a_graph_too_large_for_memory(tmp_path, own_cache, interrupt):
    (tmp_path / "g.csv").write_text("id,label,types\n" + "1,Rain,song\n" * 2000)
    imports = "from purport.weighting import graph_cache, graph_rows; graph_rows._BIN_IN_MEMORY = 100"
    interrupt(imports, "[*graph_cache.graph_parts([folder / 'g.csv'], 'en')]", "needs room")
    assert not [path for path in own_cache.rglob("*") if path.is_file()]


def test_the_answers_of_a_service(interrupt):
    with open_answers("url", "en") as answers:
        answers.remember({"rain": "kept"}, 1)
    save = "with cache.open_answers('url', 'en') as a: a.remember({'rain': 'x' * 99_999, 'stop': 'lost'}, 1)"
    interrupt("", save, "Free some space")
    with open_answers("url", "en") as answers:
        assert [answers.recall(name, str) for name in ("rain", "stop")] == ["kept", None]
