"""Lets the worker that saved an edit wait until all the others have it, so that no parse has to."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from multiprocessing.connection import Client, Listener
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from threading import Thread

_PATIENCE = 120  # seconds; by then a worker that hangs has been replaced


def make_commons() -> TemporaryDirectory[str]:
    """Make the folder that workers share, where its path is short enough for a socket's."""
    too_long = os.name == "posix" and len(os.fsencode(gettempdir())) > 70
    return TemporaryDirectory(prefix="purport-", dir="/tmp" if too_long else None)


class Peers:
    """Workers find each other through `commons`. Make this before loading, so as to miss no edit."""

    def __init__(self, commons: Path) -> None:
        self._listener = Listener(None if os.name == "nt" else str(commons / str(os.getpid())), backlog=128)
        self._card = commons / f"{os.getpid()}.worker"
        self._card.write_bytes(os.fsencode(str(self._listener.address)))

    def answer(self, catch_up: Callable[[], object]) -> None:
        """From now on, catch up whenever another worker calls, and then hang up."""

        def listen() -> None:
            with self._listener, suppress(RuntimeError):  # the worker is shutting down
                while True:
                    try:
                        with self._listener.accept():
                            catch_up()
                    except OSError:  # out of descriptors, for now
                        time.sleep(0.1)

        Thread(target=listen, daemon=True).start()

    def call(self) -> None:
        """Return when every other worker has caught up with the folder, or has ended."""
        with ExitStack() as stack:
            calls = []
            for card in {*self._card.parent.glob("*.worker")} - {self._card}:
                with suppress(OSError):
                    calls.append(stack.enter_context(Client(os.fsdecode(card.read_bytes()))))
            for call in calls:
                with suppress(OSError):
                    call.poll(_PATIENCE)
