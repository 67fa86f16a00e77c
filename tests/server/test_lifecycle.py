import json
import os
import re
import resource
import shutil
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from threading import Event

import httpx
import pytest
from click.testing import CliRunner

import purport
from purport import storage
from purport.cli import main
from purport.engine.edits import ledger
from purport.server.live_model import LiveModel
from purport.server.settings import Settings


def live_model(folder):
    return LiveModel(Settings(folder, "token"), on_reload=print)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def room(client, name):
    text = f"turn off the lights in the {name}"
    # A new connection each time, so that every worker gets some.
    result = client.post("/v1/parse", json={"text": text}, headers={"Connection": "close"}).json()
    return None if result["refusal"] else result["slots"][0]["value"]


def edit(server, action, *entries):
    body = {"slot": "room", "entries": entries}
    return server.owner.post(f"/v1/catalog/{action}", json=body).raise_for_status().json()


def test_a_retrain_drops_no_request_and_no_edit_and_a_bad_model_changes_nothing(serve, model, trained):
    server, done = serve(model), Event()
    edit(server, "add", "Gazebo")

    def ask():
        answers = []
        while not done.wait(0.002):
            answers.append(room(server.owner, "gazebo"))
        return answers

    def health():
        return server.guest.get("/health").json()

    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask)
        try:
            first = health()["model_id"]
            (model / "model.json").write_text("{")
            eventually(lambda: health()["status"] == "stale")
            assert health()["model_id"] == first

            larger = model.with_name("larger.yml")
            larger.write_text(
                (trained / "purport.yml").read_text() + "  greet: {examples: [hello, hi there]}"
            )
            purport.train(larger).save(model)
            eventually(lambda: "greet" in server.guest.get("/v1/model").json()["intents"])
            eventually(lambda: health()["status"] == "ok")

            purport.load(model).add_entries("room", ["Loft"], save=True)
            eventually(lambda: room(server.guest, "loft") == "Loft")
        finally:
            done.set()
        assert set(asking.result()) == {"Gazebo"}


def test_every_acknowledged_edit_survives_a_kill_and_an_unsaved_one_is_not_acknowledged(serve, model):
    server, acknowledged = serve(model), []

    def keep_editing():
        with suppress(httpx.TransportError):
            for number in count():
                edit(server, "add", f"Vault {number}")
                acknowledged.append(f"Vault {number}")

    assert edit(server, "remove", "Study") == {"changed": 1, "entries": 3}
    with ThreadPoolExecutor() as pool:
        editing = pool.submit(keep_editing)
        eventually(lambda: len(acknowledged) >= 20 or editing.done())
        server.process.kill()
        editing.result()
    restarted = serve(model)
    (model / ".lock").unlink(missing_ok=True)
    (model / ".lock").mkdir()  # so that no edit can be saved
    assert (
        restarted.owner.post("/v1/catalog/add", json={"slot": "room", "entries": ["Study"]}).status_code
        == 503
    )
    assert [room(restarted.guest, name) for name in acknowledged] == acknowledged
    assert room(restarted.guest, "study") is None


def test_an_edit_that_fills_the_disk_is_refused_and_the_next_is_saved(serve, model):
    server = serve(model)
    edit(server, "add", "Gazebo")
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2000, 2000))
    too_many = {"slot": "room", "entries": [f"Vault {number}" for number in range(200)]}
    assert server.owner.post("/v1/catalog/replace", json=too_many).status_code == 503
    assert edit(server, "add", "Loft")["entries"] == 6
    assert [room(server.guest, name) for name in ("gazebo", "vault 1", "loft")] == ["Gazebo", None, "Loft"]
    assert purport.load(model).slots["room"].entries == 6


@pytest.mark.parametrize("retrained", [False, True])
def test_health_returns_once_a_damaged_journal_is_mended(serve, model, retrained):
    server = serve(model)

    def health():
        return server.guest.get("/health").json()

    first = health()["model_id"]
    (model / "edits.jsonl").write_text("damaged\n")
    if retrained:
        (model / "model.json").touch()
    eventually(lambda: health()["status"] == "stale")
    (model / "edits.jsonl").write_text("")
    eventually(lambda: health()["status"] == "ok")
    assert (health()["model_id"] != first) == retrained


@pytest.mark.parametrize("workers", [1, 2])
def test_a_model_copied_over_the_served_one_drops_no_request_and_is_picked_up(serve, model, workers):
    new = shutil.copytree(model, model.with_name("new"))
    purport.load(new).add_entries("room", ["Loft"], save=True)
    server = serve(model, f"--workers={workers}")
    first = server.guest.get("/health").json()["model_id"]
    for path in new.iterdir():
        (model / path.name).write_bytes(b"")  # as `cp` begins
        assert {room(server.guest, "study") for _ in range(8)} == {"Study"}
        shutil.copy2(path, model)
    eventually(lambda: server.guest.get("/health").json()["model_id"] != first)
    eventually(lambda: room(server.guest, "loft") == "Loft")
    eventually(lambda: server.guest.get("/health").json()["status"] == "ok")


def test_a_journal_that_is_being_copied_over_is_not_taken_for_an_empty_one(model):
    purport.load(model).add_entries("room", ["Loft"], save=True)
    live = live_model(model)
    live.look()
    (model / "edits.jsonl").write_bytes(b"")
    sizes = []
    for _ in range(2):
        (model / "server.log").write_text(str(sizes))  # no part of the model, so no reason to wait
        live.look()
        sizes.append(live.engine.slots["room"].entries)
    assert sizes == [5, 4]


@pytest.mark.parametrize("workers", [1, 2])
def test_edits_that_wait_in_line_hold_up_no_other_request(serve, model, workers):
    server = serve(model, f"--workers={workers}")
    with ExitStack() as stack:
        with storage.locked(model):
            waiting = []
            for number in range(80):  # more than any pool of threads holds
                connection = HTTPConnection("127.0.0.1", server.guest.base_url.port)
                body = json.dumps({"slot": "room", "entries": [f"Vault {number}"]})
                connection.request(
                    "POST", "/v1/catalog/add", body, {"Authorization": f"Bearer {server.token}"}
                )
                waiting.append(stack.enter_context(closing(connection)))
            for _ in range(8):
                body = {"nbest": ["play mossy gate"]}
                reply = server.guest.post("/v1/parse/nbest", json=body, headers={"Connection": "close"})
                assert reply.json()["intent"] == "play_music"
        assert {connection.getresponse().status for connection in waiting} == {200}
    assert server.guest.get("/v1/model").json()["slots"]["room"]["entries"] == 84


def test_a_large_edit_from_the_command_line_reaches_a_server_already_indexed(model, monkeypatch):
    live, names = live_model(model), model.with_name("rooms.txt")
    old = live.engine
    names.write_text("Loft\nGazebo\n")
    monkeypatch.setattr(ledger, "_FOLD_FROM", 2)
    assert CliRunner().invoke(main, ["catalog", "add", str(model), "room", str(names)]).exit_code == 0
    assert live.change(lambda engine: engine.add_entries("room", ["Porch"], save=True)) == 1
    assert live.engine.slots["room"].entries == 7
    assert live.engine.model.last_edit and old.slots["room"].entries == 4


def test_workers_share_edits_and_metrics_and_end_with_their_parent(serve, model):
    server = serve(model, "--workers=2", "--log-utterances", token=None)
    server.owner.headers["Authorization"] = "Bearer " + re.search("#token=(.+)", server.log.read_text())[1]
    for number in range(10):
        assert edit(server, "replace", f"Vault {number}", "Loft")["entries"] == 2
        with ThreadPoolExecutor() as pool:
            assert set(pool.map(room, [server.guest] * 4, [f"vault {number}"] * 4)) == {f"Vault {number}"}
    assert 'purport_results_total{intent="lights_off",refusal=""} 40.0' in server.guest.get("/metrics").text
    assert "vault 9" in server.log.read_text()

    def port_is_free():
        with suppress(OSError), socket.create_server(("127.0.0.1", server.guest.base_url.port)):
            return True

    server.process.kill()
    eventually(port_is_free)


def test_a_worker_that_was_killed_holds_up_no_edit_and_its_successor_has_them(serve, model, monkeypatch):
    (deep := model.with_name("long" * 30)).mkdir()
    monkeypatch.setenv("TMPDIR", str(deep))
    server = serve(model, "--workers=2")

    def workers():
        children = Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children").read_text().split()
        return {int(pid) for pid in children if "memfd:arrays" in Path(f"/proc/{pid}/maps").read_text()}

    eventually(lambda: len(workers()) == 2)
    server.owner.headers["Connection"] = "close"
    os.kill(victim := min(workers()), signal.SIGKILL)
    eventually(lambda: not Path(f"/proc/{victim}").exists())
    edit(server, "add", "Loft")
    eventually(lambda: len(workers()) == 2)
    edit(server, "add", "Porch")
    assert {room(server.guest, name) for name in ("loft", "porch") * 8} == {"Loft", "Porch"}


def test_a_taken_port_or_a_missing_model_is_a_plain_error(server, model, tmp_path):
    for arguments, message in (
        ([str(model), f"--port={server.guest.base_url.port}"], "Try another --port"),
        ([str(model), "--host="], "The host is empty"),
        ([str(tmp_path / "none"), "--port=0"], "is not a Purport model"),
    ):
        run = CliRunner().invoke(main, ["serve", *arguments])
        assert run.exit_code == 1 and message in run.stderr


def test_rescoring_uses_the_language_model_that_training_stored(serve, server, trained, tmp_path):
    (tmp_path / "corpus.txt").write_text("wake me at seven\nplay some music\nset a timer\n" * 5)
    purport.lm.train(tmp_path / "corpus.txt", semantic="off").save(tmp_path / "lm")
    purport.train(trained / "purport.yml", lm=tmp_path / "lm").save(tmp_path / "model")
    nbest = [{"text": "wake at me seven", "score": -1.0}, {"text": "wake me at seven", "score": -1.1}]
    body, client = {"nbest": nbest, "history": ["set a timer"]}, serve(tmp_path / "model").guest
    assert client.post("/v1/rescore", json=body).json() == {"text": "wake me at seven", "rank": 1}
    assert client.post("/v1/rescore", json=body | {"weights": {"score": 1000}}).json()["rank"] == 0
    assert client.post("/v1/parse/nbest", json=body).json()["intent"] == "wake_up"
    assert "--lm" in server.guest.post("/v1/rescore", json=body).json()["error"]
