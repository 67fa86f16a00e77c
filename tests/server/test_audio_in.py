import asyncio
import json
import re

import numpy as np
from playwright.sync_api import expect
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncClient
from wyoming.event import Event

from tests.speech.made_up import file_of, sound_of, write_recognizer


def over_wyoming(address, *events):
    async def ask():
        async with AsyncClient.from_uri(address) as client:
            for event in events:
                await client.write_event(event)
            return await client.read_event()

    return asyncio.run(ask())


def streamed(samples, rate=16_000, channels=1):
    data = (np.repeat(samples, channels) * 32767).astype("<i2").tobytes()
    chunks = [AudioChunk(rate, 2, channels, data[at : at + 2048]).event() for at in range(0, len(data), 2048)]
    return [AudioStart(rate, 2, channels).event(), *chunks, AudioStop().event()]


def test_a_server_without_a_recognizer_says_so(server):
    assert server.guest.get("/v1/model").json()["recognizer"] is None
    reply = server.guest.post("/v1/audio", content=file_of(sound_of("play ida quill")))
    assert (reply.status_code, "--recognizer" in reply.json()["error"]) == (422, True)


def test_audio_comes_in_over_http_and_wyoming(serve, model, tmp_path):
    server = serve(model, f"--recognizer={write_recognizer(tmp_path / 'ears')}", "--wyoming-speech-port=0")
    assert server.guest.get("/v1/model").json()["recognizer"] == "ears"

    def post(text, **query):
        return server.guest.post("/v1/audio", content=file_of(sound_of(text)), params=query)

    reply = post("play ida quill").json()
    assert (reply["text"], reply["intent"], reply["slots"][0]["value"]) == (
        "play Ida Quill",
        "play_music",
        "Ida Quill",
    )
    assert post("play bo lind", entries=json.dumps({"artist": ["Bo Lind"]})).json()["slots"][0]["match"]
    assert post("play ida quill", intents=["set_timer", "wake_up"]).json()["intent"] is None
    assert post("play ida quill", threshold=1).json()["intent"] is None
    assert [post("play", **query).status_code for query in ({"treshold": 1}, {"previous": "{"})] == [422, 422]
    assert server.guest.post("/v1/audio", content=b"RIFF").json()["field"] == "audio"
    assert (
        server.guest.post("/v1/audio", content=file_of(np.zeros((50 * 48_000, 2)), 48_000)).status_code == 200
    )
    assert (
        server.guest.post("/v1/audio", content=b"", headers={"Origin": "http://a.example"}).status_code == 403
    )

    address = re.search(r"Speech-to-text is at (\S+)", server.log.read_text())[1]
    assert over_wyoming(address, Event("describe")).data["asr"][0]["models"][0]["languages"] == ["en"]
    heard = over_wyoming(
        address, Event("transcribe"), *streamed(sound_of("play mossy gate", 48_000), 48_000, 2)
    )
    assert (heard.type, heard.data["text"]) == ("transcript", "play Mossy Gate")
    assert over_wyoming(address, *streamed(np.zeros(0))).data["text"] == ""
    assert (
        "over 60 seconds" in over_wyoming(address, AudioChunk(8000, 2, 1, bytes(2**20)).event()).data["text"]
    )
    assert over_wyoming(address, AudioChunk(8000, 3, 0, bytes(6)).event()).type == "error"


def test_the_playground_has_a_recording_heard(serve, model, open_page, tmp_path):
    page = open_page(serve(model, f"--recognizer={write_recognizer(tmp_path / 'ears')}").url)
    (tmp_path / "request.wav").write_bytes(file_of(sound_of("play ida quill")))
    page.locator("#audio").set_input_files(tmp_path / "request.wav")
    expect(page.locator("#slots")).to_contain_text("Ida Quill")
