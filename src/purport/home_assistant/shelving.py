"""Puts a music library in a model's catalogs."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ..catalog.index import build_index
from ..data.catalogs import catalog_of
from ..data.records import Catalog, Entry
from ..engine.engine import Engine
from ..engine.model import Model
from ..numeric.arrays import Bytes, Floats
from ..weighting.scorer import Words
from .domains import ARTIST, TITLE

MOST_EDITS = 5000  # for more, a new index is quicker and takes less memory


class Item(NamedTuple):
    name: str
    kind: str
    artist: str
    worth: float  # how likely it is to be asked for


Library = dict[str, Item]  # by URI


def stocked(model: Model, library: Library, emptied: set[str]) -> Engine:
    """Return an engine whose index has the library, and nothing in the `emptied` slots."""
    items, artists = library.values(), _artists(library)
    links = {ARTIST: [item.artist for item in items], "media_class": [item.kind for item in items]}
    given = {
        TITLE: Catalog([item.name for item in items], [*library], {}, [item.worth for item in items], links),
        ARTIST: Catalog([*artists], counts=[*artists.values()]),
    }

    words = Words(model.core.language, model.core.lexicon.meanings)

    def shelves() -> Iterator[tuple[int, Catalog, Floats, Bytes]]:
        for number, shelf in sorted(model.index.shelves.items()):
            slot, entries = model.slots[number], shelf.entries
            if (catalog := given.get(slot.key)) and catalog.names and slot.scorer:
                yield number, catalog, *slot.scorer.score(catalog.names, catalog.counts, words)
            elif not catalog and slot.key not in emptied:
                kept = catalog_of(map(entries.entry, range(len(entries))), "")
                yield number, kept, entries.weights, entries.buckets

    return Engine(
        replace(model, index=build_index(shelves(), model.core.language, model.language_file, model.index))
    )


def differences(old: Library, new: Library) -> list[str]:
    return [
        *(uri for uri in old if uri not in new),
        *(uri for uri, item in new.items() if old.get(uri) != item),
    ]


def restock(engine: Engine, old: Library, new: Library) -> None:
    """Bring the engine's catalogs from one state of the library to another."""
    changed = differences(old, new)
    engine.remove_entries(TITLE, [Entry(old[uri].name, uri) for uri in changed if uri in old])
    added = ((uri, new[uri]) for uri in changed if uri in new)
    engine.add_entries(
        TITLE,
        [
            Entry(i.name, uri, count=i.worth, links={ARTIST: i.artist, "media_class": i.kind})
            for uri, i in added
        ],
    )
    if ARTIST in engine.slots:
        before, after = _artists(old), _artists(new)
        engine.remove_entries(ARTIST, before.keys() - after.keys())
        engine.add_entries(ARTIST, after.keys() - before.keys())


def _artists(library: Library) -> Counter[str]:
    return Counter(item.artist for item in library.values() if item.artist)
