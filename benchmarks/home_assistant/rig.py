"""Starts a real Home Assistant and `purport home-assistant` on loopback, and talks to them as a user does."""

import json
import os
import socket
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from urllib.request import Request, urlopen

from websockets.sync.client import connect

DEFAULT, PURPORT = "conversation.home_assistant", "conversation.purport"
PYTHON = Path(os.environ.get("HOME_ASSISTANT_PYTHON", "build/home-assistant/bin/python"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds: float = 300):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.02)
    return result


class HomeAssistant:
    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [PYTHON, Path(__file__).with_name("instance") / "launch.py", self.folder, str(self.port)]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
            )
        self.token = self.process.stdout.readline().strip()
        assert self.token, (self.folder / "log").read_text()
        self._socket = connect(
            f"ws://127.0.0.1:{self.port}/api/websocket", max_size=None, proxy=None
        ).__enter__()
        self._numbers = count(1)
        self._socket.recv()
        self._socket.send(json.dumps({"type": "auth", "access_token": self.token}))
        self._socket.recv()
        return self

    def __exit__(self, *_) -> None:
        self._socket.close()
        self.process.communicate()

    def ask(self, command: str, **fields):
        self._socket.send(json.dumps({"id": next(self._numbers), "type": command, **fields}, default=str))
        reply = json.loads(self._socket.recv())
        assert reply["success"], reply
        return reply["result"]

    def furnish(self, home: dict, language: str = "en", *, keep: bool = False) -> None:
        self.ask("house", do="furnish", **{"with": {"home": home, "language": language, "keep": keep}})

    def say(self, text: str, agent: str = PURPORT, **options) -> dict:
        """Return the reply, with the devices that were `told` anything, as they were before and after."""
        reply = self.ask("house", do="say", **{"with": {"text": text, "agent": agent, **options}})
        return reply | {"speech": reply["response"]["speech"].get("plain", {}).get("speech", "")}

    def post(self, path: str, body: dict):
        request = Request(
            self.url + path, json.dumps(body).encode(), {"Authorization": f"Bearer {self.token}"}
        )
        with urlopen(request) as reply:
            return json.load(reply)

    def add_wyoming(self, port: int) -> None:
        """Do the step that is left to the user."""
        flow = self.post("/api/config/config_entries/flow", {"handler": "wyoming"})
        made = self.post(
            f"/api/config/config_entries/flow/{flow['flow_id']}", {"host": "127.0.0.1", "port": port}
        )
        assert made["type"] == "create_entry", made


class Purport:
    def __init__(
        self, home: HomeAssistant, store: Path, *options: str, port: int = 0, music_token: str = ""
    ) -> None:
        self.port, self._log = port or free_port(), home.folder / "purport.log"
        self._command = [sys.executable, "-m", "purport", "home-assistant", home.url]
        self._command += ["--port", str(self.port), "--store", store, *options]
        self._environment = os.environ | {"HASS_TOKEN": home.token, "MUSIC_ASSISTANT_TOKEN": music_token}

    def __enter__(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)
        return self

    def __exit__(self, *_) -> None:
        self.process.terminate()
        self.process.wait()

    @property
    def log(self) -> str:
        return self._log.read_text("utf-8")

    def wait_until(self, logged: str = "One step is left") -> None:
        wait_for(lambda: logged in self.log or self.process.poll() is not None)
        assert logged in self.log, self.log
