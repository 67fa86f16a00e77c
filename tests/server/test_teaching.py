import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import purport

JAM = {"text": "[Mossy Gate](artist) is my jam", "intent": "play_music"}
# Dies at the given one of the calls that end the steps of a write, each time in a fork of one warm process.
KILLS = """import itertools, os, sys, purport
for last in itertools.count():
    engine = purport.load(sys.argv[1])
    before = [lesson.text for lesson in engine.lessons]
    engine.teach(text := f"hush {last}", "lights_off", dry_run=True)
    if not os.fork():
        steps, fsync = itertools.count(), os.fsync
        os.fsync = lambda file: os.kill(os.getpid(), 9) if next(steps) == last else fsync(file)
        engine.teach(text, "lights_off", save=True)
        os._exit(0)
    killed = os.wait()[1]
    after = [lesson.text for lesson in purport.load(sys.argv[1]).lessons]
    assert after == [*before, text] or (killed and after == before), (before, after)
    if not killed:
        sys.exit(last < 5)
"""


def intent_of(server, text):
    return httpx.post(f"{server.url}/v1/parse", json={"text": text}, trust_env=False, timeout=60).json()[
        "intent"
    ]


def test_lessons_and_the_queue_need_the_token(server):
    for path in ("/v1/lessons", "/v1/lessons/export", "/v1/review"):
        assert server.guest.get(path).status_code == 401
    for path in ("/v1/teach", "/v1/lessons/undo", "/v1/review/dismiss"):
        assert server.guest.post(path, json=JAM).status_code == 401
    assert server.owner.post("/v1/teach", json={"text": "hush"}).json()["field"] == "intent"


def test_nothing_is_kept_for_review_unless_asked(server, trained):
    assert intent_of(server, "who wrote this opera") is None
    assert "--review" in server.owner.get("/v1/review").json()["error"]
    assert not (trained / "shared" / "review.sqlite").exists()


def test_every_worker_has_a_lesson_at_the_reply_and_it_survives_a_kill_and_a_retrain(serve, model, trained):
    server = serve(model, "--workers=2", "--review", "--review-size=2")
    # One connection is one worker, so no request is still on its way to the queue.
    earlier = server.owner.post("/v1/parse", json={"text": "set a timer"}).json()
    server.owner.post(
        "/v1/parse/batch", json={"texts": ["who is it", "ida quill is my jam", "play ida quill"]}
    )
    server.owner.post("/v1/parse", json={"text": "gibberish", "previous": earlier})
    groups = server.owner.get("/v1/review").json()["groups"]
    assert {each["result"]["text"] for group in groups for each in group["requests"]} == {
        "who is it",
        "ida quill is my jam",
    }
    with ThreadPoolExecutor(1) as pool:
        lesson, answered = pool.submit(server.owner.post, "/v1/teach", json=JAM), []
        while not lesson.done():
            answered.append(intent_of(server, "play ida quill"))
            time.sleep(0.05)
    assert lesson.result().json()["learned"] and len(answered) > 1 and set(answered) == {"play_music"}
    assert {intent_of(server, "ida quill is my jam") for _ in range(8)} == {"play_music"}
    left = server.owner.post("/v1/review/dismiss", json={"requests": [{"text": "Who is it?"}]}).json()
    assert left["waiting"] == 0
    server.process.kill()
    purport.train(trained / "purport.yml").save(model)
    assert purport.load(model).parse("ida quill is my jam").intent == "play_music"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_any_step_leaves_a_lesson_whole_or_absent(tmp_path):
    (tmp_path / "purport.yml").write_text("intents: {lights_off: [lights off], greet: [hello]}")
    purport.train(tmp_path).save(tmp_path / "model")
    subprocess.run([sys.executable, "-c", KILLS, tmp_path / "model"], check=True)
