"""What the container runs: `rehearse` while it is built, and then the command, or the add-on."""

import json
import logging
import os
import sys
from pathlib import Path
from socket import gethostname
from tempfile import TemporaryDirectory, gettempdir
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


def rehearse() -> None:
    """Go through all that the agent does, so that its kernels are compiled."""
    from ..home_assistant.home import Home, Thing
    from ..home_assistant.models import Recipe, load, train
    from ..home_assistant.shelving import Item

    logging.disable(logging.WARNING)
    with TemporaryDirectory() as scratch:
        recipe = Recipe("en", {}, {}, music=True)
        train(recipe, Path(scratch))
        agent = load(recipe, Path(scratch), lambda _: "idle")
        # The examples name the stand-ins, which are gone, so they also serve as misheard requests.
        examples = agent.model.examples()[::20]
        names = [example.text[span.start : span.end] for example in examples for span in example.slots]
        for some in (names[::2], names[::3]):
            agent.move_to(Home([Thing(f"light.l{at}", (name,)) for at, name in enumerate(some)]))
            agent.shelve({str(at): Item(name, "track", some[0], 1) for at, name in enumerate(some)})
            for example in examples:
                agent.answer(example.text, {"conversation_id": "rehearsal"})


if __name__ == "__main__":
    if sys.argv[1:] == ["rehearse"]:
        rehearse()
    else:
        token = os.environ.pop("SUPERVISOR_TOKEN", None)
        given = add_on("http://supervisor", token) if token else ["--store=/data"]
        main(["home-assistant", "--host=0.0.0.0", *given, *sys.argv[1:]], "purport")
