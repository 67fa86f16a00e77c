"""Keeps Music Assistant's library in the model's catalogs."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from music_assistant_client import MusicAssistantClient
from music_assistant_client.exceptions import InvalidServerVersion, MusicAssistantClientException
from music_assistant_models.enums import EventType
from music_assistant_models.errors import AuthenticationFailed, AuthenticationRequired, MusicAssistantError

from ..data.records import Entry
from ..engine.engine import Engine
from ..engine.limits import MAX_CHARACTERS
from ..errors import PurportError
from .sentences import ARTIST, TITLE

# Of namesakes, people mean an artist before a playlist, and so on.
_STANDING = {"artist": 16, "playlist": 8, "radio": 8, "album": 2, "track": 1}
_FAVOURITE = 4
_PAGE = 400  # from 500 on, the server may answer in parts, which older clients cut short
_SETTLING = 1  # seconds
_CHANGES = (EventType.MEDIA_ITEM_ADDED, EventType.MEDIA_ITEM_UPDATED, EventType.MEDIA_ITEM_DELETED)


class Item(NamedTuple):
    name: str
    kind: str
    artist: str
    count: float


Library = dict[str, Item]  # by URI


async def libraries(url: str, token: str | None) -> AsyncIterator[Library]:
    """Yield the library now, and again whenever it changes. Raise `ConnectionError` when that ends."""
    client, events, changed = MusicAssistantClient(url, None, token), [], asyncio.Event()
    listening = None
    try:
        await client.connect()
        client.subscribe(lambda event: (events.append(event), changed.set()) and None, _CHANGES)  # type: ignore[func-returns-value,arg-type,return-value]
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
                _take(library, events.pop(0))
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
    """Ask for plain rows, as the client's own records are slow to make. A row tells no plays, but its rank does."""
    library: Library = {}
    for kind in _STANDING:
        rank = 0
        while page := await client.send_command(
            f"music/{kind}s/library_items", limit=_PAGE, offset=rank, order_by="play_count_desc"
        ):
            for row in page:
                rank += 1
                library[row["uri"]] = _item(row, 1 + round(30 / rank**0.5))
    return library


def _item(row: Mapping[str, Any], plays: float) -> Item:
    kind, artists = row["media_type"], row.get("artists") or [{"name": ""}]
    count = plays * _STANDING[kind] * (_FAVOURITE if row.get("favorite") else 1)
    return Item(
        row["name"].strip()[:MAX_CHARACTERS], kind, artists[0]["name"].strip()[:MAX_CHARACTERS], count
    )


def _take(library: Library, event: Any) -> None:
    row = event.data
    if event.event == EventType.MEDIA_ITEM_DELETED:
        library.pop(event.object_id, None)
    elif row.get("media_type") in _STANDING and row["uri"].startswith("library://"):
        new, old = _item(row, 1), library.get(row["uri"])
        library[row["uri"]] = new._replace(count=max(new.count, old.count if old else 0))


def shelve(engine: Engine, old: Library, new: Library) -> None:
    """Bring the engine's catalogs from one state of the library to another."""
    if gone := [Entry(item.name, uri) for uri, item in old.items() if item.name and new.get(uri) != item]:
        engine.remove_entries(TITLE, gone)
    if added := [
        Entry(item.name, uri, count=item.count, links={ARTIST: item.artist, "media_class": item.kind})
        for uri, item in new.items()
        if item.name and old.get(uri) != item
    ]:
        engine.add_entries(TITLE, added)
    before, after = (Counter(item.artist for item in each.values() if item.artist) for each in (old, new))
    if ARTIST in engine.slots and before.keys() != after.keys():
        engine.remove_entries(ARTIST, before.keys() - after.keys())
        engine.add_entries(
            ARTIST, [Entry(name, count=count) for name, count in after.items() if name not in before]
        )
