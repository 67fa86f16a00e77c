import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random
from urllib.parse import parse_qsl

import pytest

from purport.data.evidence import cache, services


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    """Keep indexes and answers apart from the user's, and from each other's."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: folder)
    return folder


@pytest.fixture
def pauses(monkeypatch):
    """Note the pauses before requests, and skip them."""
    noted = []

    class Clock:
        time, monotonic, sleep = staticmethod(services.time.time), staticmethod(lambda: 0.0), noted.append

    monkeypatch.setattr(services, "time", Clock)
    return noted


@pytest.fixture
def serve(pauses):
    """Start a loopback server. `answer(form)` returns JSON, or a status, headers and a body."""
    servers = []

    def start(answer):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
                requests.append({**form, "path": self.path, "agent": self.headers["User-Agent"]})
                reply = answer(form)
                status, headers, body = reply if isinstance(reply, tuple) else (200, {}, json.dumps(reply))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}", requests

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def damaged():
    """Yield seeded mutations of a file's bytes."""

    def mutations(data, count):
        random = Random(0)
        for _ in range(count):
            at, other = random.randrange(len(data)), random.randrange(len(data))
            piece = random.choice(
                [b"", data[other : other + 9], bytes(random.choices(b'"\\\t\r\n\0,[{<1\xff'))]
            )
            yield data[:at] + piece + data[at + random.choice([0, 1, 9, len(data)]) :]

    return mutations
