"""A stand-in for Music Assistant's server, which is not a package: it has a library, and tells of changes."""

import json
from collections import defaultdict
from contextlib import suppress
from threading import Thread

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

TOKEN = "let-me-listen"
_GREETING = {
    "server_id": "stand-in", "server_version": "2.7.0", "schema_version": 28,
    "min_supported_schema_version": 28, "base_url": "http://127.0.0.1",
}  # fmt: skip


def item(kind: str, number: int, name: str, artist: str = "", **more) -> dict:
    row = {
        "uri": f"library://{kind}/{number}",
        "item_id": str(number),
        "provider": "library",
        "media_type": kind,
    }
    return row | {
        "name": name,
        "favorite": False,
        **({"artists": [{"name": artist}]} if artist else {}),
        **more,
    }


class MusicAssistant:
    def __init__(self, items: list[dict], port: int) -> None:
        """The items come most played first."""
        self.url, self._port, self._clients, self._items = (
            f"http://127.0.0.1:{port}",
            port,
            set(),
            defaultdict(list),
        )
        for row in items:
            self._items[f"music/{row['media_type']}s/library_items"].append(row)

    def __enter__(self):
        self._server = serve(self._converse, "127.0.0.1", self._port, compression=None)
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_) -> None:
        self._server.shutdown()
        for client in [*self._clients]:
            client.close()

    def tell(self, change: str, row: dict) -> None:
        for client in self._clients:
            client.send(json.dumps({"event": f"media_item_{change}", "object_id": row["uri"], "data": row}))

    def _converse(self, client) -> None:
        self._clients.add(client)
        with suppress(ConnectionClosed):
            client.send(json.dumps(_GREETING))
            for request in map(json.loads, client):
                given = request.get("args") or {}
                start = given.get("offset", 0)
                result = self._items.get(request["command"], [])[start : start + given.get("limit", 500)]
                if request["command"] == "auth":
                    result = given["token"] == TOKEN
                client.send(json.dumps({"message_id": request["message_id"], "result": result}))
        self._clients.discard(client)
