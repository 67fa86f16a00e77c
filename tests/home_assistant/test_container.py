import json
import os
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import yaml

from purport.cli import container
from purport.cli.home_assistant import home_assistant

ROOT = Path(__file__).parents[2]


def test_the_add_on_takes_its_options_from_the_supervisor_and_announces_itself(monkeypatch):
    options = {
        "language": "de",
        "music_assistant_url": "http://127.0.0.1:8095",
        "music_assistant_token": "tune",
    }
    posted = {}

    class Supervisor(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.headers["Authorization"] == "Bearer key" else 401)
            self.end_headers()
            self.wfile.write(json.dumps({"data": options}).encode())

        def do_POST(self):
            posted[self.path] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.do_GET()

    monkeypatch.setattr(os, "environ", dict(os.environ))
    with HTTPServer(("127.0.0.1", 0), Supervisor) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        arguments = container.add_on(url, "key")
        server.shutdown()
    given = home_assistant.make_context("home-assistant", [*arguments]).params
    assert (given["url"], given["language"], given["music_url"]) == (
        f"{url}/core",
        "de",
        "http://127.0.0.1:8095",
    )
    assert (os.environ["HASS_TOKEN"], os.environ["MUSIC_ASSISTANT_TOKEN"]) == ("key", "tune")
    assert posted["/discovery"]["config"]["uri"].endswith(f":{given['port']}")

    add_on = yaml.safe_load((ROOT / "config.yaml").read_text())
    assert add_on["schema"].keys() == options.keys() and add_on["discovery"] == [
        posted["/discovery"]["service"]
    ]
    assert add_on["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
