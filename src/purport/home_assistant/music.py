"""Follows Music Assistant's library."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from sys import intern
from typing import Any

from music_assistant_client import MusicAssistantClient
from music_assistant_client.exceptions import InvalidServerVersion, MusicAssistantClientException
from music_assistant_models.enums import EventType
from music_assistant_models.errors import AuthenticationFailed, AuthenticationRequired, MusicAssistantError
from music_assistant_models.event import MassEvent

from ..data.files import tidy
from ..engine.limits import MAX_CHARACTERS
from ..errors import PurportError
from .shelving import Item, Library

# Of namesakes, people mean an artist before a playlist, and so on.
_STANDING = {"artist": 16, "playlist": 8, "radio": 8, "album": 2, "track": 1}
_FAVOURITE = 4
_PAGE = 400  # from 500 on, the server may answer in parts, which older clients cut short
_SETTLING = 1  # seconds
_CHANGES = (EventType.MEDIA_ITEM_ADDED, EventType.MEDIA_ITEM_UPDATED, EventType.MEDIA_ITEM_DELETED)


async def libraries(url: str, token: str | None) -> AsyncGenerator[Library]:
    """Yield the library now, and again whenever it changes. Raise `ConnectionError` when that ends."""
    client, changed, listening = MusicAssistantClient(url, None, token), asyncio.Event(), None
    events = deque[MassEvent]()

    def hear(event: MassEvent) -> None:
        events.append(event)
        changed.set()

    try:
        await client.connect()
        client.subscribe(hear, _CHANGES)
        listening = asyncio.create_task(client.start_listening())
        listening.add_done_callback(lambda _: changed.set())
        await asyncio.sleep(0)
        library = await _read(client)
        while not listening.done():
            yield dict(library)
            await changed.wait()
            await asyncio.sleep(_SETTLING)
            changed.clear()
            while events:
                _take(library, events.popleft())
        raise ConnectionError("it hung up")
    except (AuthenticationFailed, AuthenticationRequired, InvalidServerVersion) as error:
        advice = "Put a token from its profile page in MUSIC_ASSISTANT_TOKEN."
        reason = error if isinstance(error, InvalidServerVersion) else advice
        raise PurportError(f"Music Assistant refuses the connection. {reason}") from None
    except (MusicAssistantClientException, MusicAssistantError) as error:
        raise ConnectionError(str(error)) from error
    except asyncio.CancelledError:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise ConnectionError("it hung up") from None  # the client cancels what it was asked
    finally:
        if listening:
            listening.cancel()
        with suppress(MusicAssistantClientException):
            await client.disconnect()


async def _read(client: MusicAssistantClient) -> Library:
    """Ask for plain rows, as the client's records are slow to make. Only a row's rank tells its plays."""
    library: Library = {}
    for kind in _STANDING:
        rank = 0
        while page := await client.send_command(
            f"music/{kind}s/library_items", limit=_PAGE, offset=rank, order_by="play_count_desc"
        ):
            for row in page:
                rank += 1
                _note(library, row, 1 + round(30 / rank**0.5))
    return library


def _note(library: Library, row: Mapping[str, Any], plays: float) -> None:
    kind, artists = intern(row["media_type"]), row.get("artists") or [{"name": ""}]
    name, artist = (tidy(each["name"]).strip()[:MAX_CHARACTERS] for each in (row, artists[0]))
    worth = plays * _STANDING[kind] * (_FAVOURITE if row.get("favorite") else 1)
    if name:
        old = library.get(row["uri"])
        library[row["uri"]] = Item(name, kind, intern(artist), max(worth, old.worth if old else 0))


def _take(library: Library, event: MassEvent) -> None:
    if event.event == EventType.MEDIA_ITEM_DELETED:
        library.pop(event.object_id or "", None)
    elif event.data.get("media_type") in _STANDING and event.data["uri"].startswith("library://"):
        _note(library, event.data, 1)
