"""Pages through a catalog as it stands, without reading the entries that are not on the page."""

import numpy as np
from msgspec import Struct

from ...catalog.entries import Entries
from ...catalog.layers import Catalogs
from ...errors import RequestError
from ...numeric.arrays import Bools, Longs
from ...text.strings import Strings
from ..limits import pack_checked

_STEP = 2**20  # bytes that are searched at a time, to keep the work in the processor's cache


class Listed(Struct, frozen=True):
    name: str
    id: str
    aliases: tuple[str, ...]
    count: float | None
    links: dict[str, str]
    weight: float


class Page(Struct, frozen=True):
    entries: list[Listed]
    total: int  # on all pages
    links: list[str]  # the catalog's further columns


def page_of(catalogs: Catalogs, slot: int, text: str, offset: int, limit: int) -> Page:
    """Entries named just as the text come first, and then the latest edits."""
    pack_checked([text])
    if offset < 0 or limit < 0:
        raise RequestError(
            "The offset and the limit cannot be negative.", "offset" if offset < 0 else "limit"
        )
    named, others, links = [], [], set[str]()
    for layer in reversed(catalogs.layers):
        if shelf := layer.index.shelves.get(slot):
            exact, wanted = _matching(shelf.entries, text.strip())
            wanted[[row for other, row in layer.removed if other == slot]] = False
            named.append((shelf.entries, np.flatnonzero(wanted & exact)))
            others.append((shelf.entries, np.flatnonzero(wanted & ~exact)))
            links.update(shelf.entries.links)
    page: list[Listed] = []
    total = 0
    for entries, rows in named + others:
        first = max(offset - total, 0)
        page += [listed(entries, row) for row in rows[first : first + limit - len(page)].tolist()]
        total += len(rows)
    return Page(page, total, sorted(links))


def listed(entries: Entries, row: int) -> Listed:
    entry = entries.entry(row)
    known = entries.id_of(row, entry.name)
    return Listed(
        entry.name, known, entry.aliases, entry.count or None, entry.links, entries.weights.item(row)
    )


def _matching(entries: Entries, text: str) -> tuple[Bools, Bools]:
    """Mark the entries that have the text as their name, and those that have it anywhere, in either case."""
    exact, wanted = np.zeros(len(entries), np.bool_), np.full(len(entries), not text)
    if text:
        rows = _rows_with(entries.names, text)
        sizes = entries.names.starts[rows + 1] - entries.names.starts[rows] - 1
        exact[rows[sizes == len(text.encode())]] = wanted[rows] = True
        for column in filter(None, (entries.aliases, entries.ids, *entries.links.values())):
            wanted[_rows_with(column, text)] = True
    return exact, wanted


def _rows_with(strings: Strings, text: str) -> Longs:
    """Unlike a regular expression, this leaves the interpreter to other threads as it scans."""
    lower, upper = (b"".join(_recased(letter, case) for letter in text) for case in (False, True))
    data, found = strings.data, [np.zeros(0, np.int64)]
    for start in range(0, last := len(data) - len(lower), _STEP):
        part = data[start : min(start + _STEP, last)]
        places = start + np.flatnonzero((part == lower[0]) | (part == upper[0]))
        for at in range(1, len(lower)):
            if not len(places):
                break
            following = data[places + at]
            places = places[(following == lower[at]) | (following == upper[at])]
        found.append(np.searchsorted(strings.starts, places, "right") - 1)
    return np.concatenate(found)


def _recased(letter: str, upper: bool) -> bytes:
    """The few letters whose other case has another length in bytes stay as they are."""
    other = letter.upper() if upper else letter.lower()
    return (other if len(other) == 1 and len(other.encode()) == len(letter.encode()) else letter).encode()
