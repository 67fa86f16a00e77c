"""What the container runs: the command, or the add-on."""

import json
import os
import sys
from pathlib import Path
from socket import gethostname
from tempfile import gettempdir
from typing import Any
from urllib.request import Request, urlopen

from . import main

_SENTENCES = Path("/homeassistant/custom_sentences")


def add_on(supervisor: str, token: str) -> list[str]:
    """Tell Home Assistant of the service, and return the command's arguments.

    The options come over the Supervisor's API, and models are kept outside /data, as both are root's alone.
    """

    def ask(path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(supervisor + path, data, headers), timeout=30) as reply:
            return json.load(reply)["data"]

    options = ask("/addons/self/options/config")
    ask("/discovery", {"service": "wyoming", "config": {"uri": f"tcp://{gethostname()}:10500"}})
    os.environ.update(HASS_TOKEN=token, MUSIC_ASSISTANT_TOKEN=options.get("music_assistant_token") or "")
    given = {
        "--store": Path(gettempdir(), "models"),
        "--language": options.get("language"),
        "--music-assistant": options.get("music_assistant_url"),
        "--sentences": _SENTENCES.is_dir() and _SENTENCES,
    }
    return [f"{supervisor}/core", *(f"{option}={value}" for option, value in given.items() if value)]


if __name__ == "__main__":
    token = os.environ.pop("SUPERVISOR_TOKEN", None)
    given = add_on("http://supervisor", token) if token else ["--store=/data"]
    main(["home-assistant", "--host=0.0.0.0", *given, *sys.argv[1:]], "purport")
