"""Runs `purport serve`, or the idle endpoint, on loopback, and reads its CPU time. Needs Linux."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from typing import NamedTuple

TOKEN = "benchmark"


class Server(NamedTuple):
    pid: int
    port: int
    connection: HTTPConnection

    def cpu_seconds(self):
        return time.clock_gettime(~self.pid << 3 | 2)  # what clock_getcpuclockid gives, which Python lacks

    def ask(self, path, body=None):
        """Return the reply's bytes."""
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        self.connection.request("POST" if data else "GET", path, data, {"Authorization": f"Bearer {TOKEN}"})
        reply = self.connection.getresponse()
        if reply.status != 200:
            raise RuntimeError(f"{path}: {reply.read()}")
        return reply.read()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def purport_server(model, *options):
    return _running(["purport", "-q", "serve", model, f"--token={TOKEN}", *options], "/health")


def idle_server():
    quiet = ("--log-level=warning", "--no-access-log", "--no-proxy-headers", "--no-server-header")
    return _running(["uvicorn", "benchmarks.idle:app", *quiet], "/nothing", {})


def cpu_each(clock, call, inputs):
    """Return the mean CPU time of a call, by this clock. The first input only warms up."""
    call(inputs[0])
    started = clock()
    for given in inputs[1:]:
        call(given)
    return (clock() - started) / (len(inputs) - 1)


def served_each(server, path, bodies):
    """Return the server's mean CPU time for a request, sent one at a time."""
    server.connection.close()  # as the server does, after a few idle seconds
    return cpu_each(server.cpu_seconds, lambda body: server.ask(path, body), bodies)


def brief(seconds):
    if seconds < 1e-3:
        return f"{1e6 * seconds:.0f} µs"
    return f"{1e3 * seconds:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def beside(seconds, baseline):
    return f"{brief(seconds)}, {seconds / baseline:.1f}x"


@contextmanager
def _running(arguments, *first_request):
    port = free_port()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-m", *map(str, arguments), f"--port={port}"]
    with subprocess.Popen(command, env=environment) as process:
        try:
            while process.poll() is None:
                with suppress(ConnectionRefusedError):
                    socket.create_connection(("127.0.0.1", port)).close()
                    break
                time.sleep(0.1)
            with closing(HTTPConnection("127.0.0.1", port)) as connection:
                server = Server(process.pid, port, connection)
                server.ask(*first_request)
                yield server
        finally:
            process.terminate()
