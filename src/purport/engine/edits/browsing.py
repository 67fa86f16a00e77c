"""Pages through a catalog as it stands, without reading the entries that are not on the page."""

import numpy as np
from msgspec import Struct

from ...catalog.entries import Entries
from ...catalog.layers import Catalogs
from ...errors import RequestError
from ...numeric.arrays import Bools
from ..limits import pack_checked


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
        rows = entries.names.containing(text)
        sizes = entries.names.starts[rows + 1] - entries.names.starts[rows] - 1
        exact[rows[sizes == len(text.encode())]] = wanted[rows] = True
        for column in filter(None, (entries.aliases, entries.ids, *entries.links.values())):
            wanted[column.containing(text)] = True
    return exact, wanted
