"""A full disk, or a kill, in the middle of a save loses nothing that was there."""

import pytest

from purport.data.evidence.cache import open_answers
from purport.data.tables import write_table
from purport.weighting.graph_cache import graph_parts
from tests import full_disk

SETUP = """from pathlib import Path
from purport.data.evidence import cache
folder, cache.user_cache_path = Path(sys.argv[1]), lambda *_, **__: Path(sys.argv[2])
"""


@pytest.fixture(params=["full", "kill"])
def interrupt(request, tmp_path, own_cache):
    def run(imports, save, message, status=1):
        code = {"setup": SETUP + imports, "job": save}
        full_disk.interrupt(
            request.param, tmp_path, own_cache, room=50_000, message=message, status=status, **code
        )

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
    interrupt(
        "from purport.weighting.graph_cache import graph_parts", save, "not kept for next time", status=0
    )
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
