"""Home Assistant's WebSocket API."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import count
from typing import Any

import aiohttp
import msgspec

from ..errors import PurportError

_PATIENCE = 30  # seconds
Fetch = Callable[[dict[str, Any]], Awaitable[Any]]
Listener = Callable[[dict[str, Any]], None]


class CommandError(PurportError):
    """Home Assistant would not do as asked."""

    def __init__(self, command: str, code: str, message: str) -> None:
        advice = " Use the token of an administrator." * (code == "unauthorized")
        super().__init__(f"Home Assistant refused {command}: {message.rstrip('.')}.{advice}")


class Connection:
    def __init__(self, socket: aiohttp.ClientWebSocketResponse, fetch: Fetch) -> None:
        self.run_intent = fetch
        self._socket, self._numbers = socket, count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._listeners: dict[int, Listener] = {}
        self.reading = asyncio.create_task(self._read())  # it ends when the connection does

    async def ask(self, command: str, listener: Listener | None = None, **fields: Any) -> Any:
        number = next(self._numbers)
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        if listener:
            self._listeners[number] = listener
        try:
            await self._socket.send_json({"id": number, "type": command, **fields})
            await asyncio.wait([answer, self.reading], timeout=_PATIENCE, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._waiting[number]
        if not answer.done():
            raise ConnectionError("it stopped answering")
        if error := answer.result().get("error"):
            raise CommandError(command, error["code"], error["message"])
        return answer.result()["result"]

    async def _read(self) -> None:
        async for frame in self._socket:
            if frame.type != aiohttp.WSMsgType.TEXT:
                return
            message = msgspec.json.decode(frame.data)
            if message["type"] == "event":
                self._listeners[message["id"]](message["event"])
            elif answer := self._waiting.get(message["id"]):
                answer.set_result(message)


@asynccontextmanager
async def connected(url: str, token: str) -> AsyncIterator[Connection]:
    """Raise `ConnectionError`, `TimeoutError` or `aiohttp.ClientError` where trying again may help."""
    async with (
        aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_PATIENCE)) as session,
        session.ws_connect(f"{url}/api/websocket", heartbeat=_PATIENCE, max_msg_size=2**28) as socket,
    ):
        await socket.receive(_PATIENCE)
        await socket.send_json({"type": "auth", "access_token": token})
        verdict = await socket.receive(_PATIENCE)
        if verdict.type != aiohttp.WSMsgType.TEXT:
            raise ConnectionError("it hung up")
        if '"auth_ok"' not in verdict.data:
            raise PurportError(
                "Home Assistant does not accept the token. Make a long-lived access token in your profile, "
                "under Security, and put it in HASS_TOKEN."
            )

        async def run_intent(body: dict[str, Any]) -> Any:
            headers = {"Authorization": f"Bearer {token}"}
            async with session.post(f"{url}/api/intent/handle", json=body, headers=headers) as reply:
                return await reply.json() if reply.ok else None

        connection = Connection(socket, run_intent)
        try:
            yield connection
        finally:
            connection.reading.cancel()
