"""Lays edits over a model's catalogs, without touching its mapped index."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np
from msgspec import ValidationError, convert
from msgspec.structs import asdict, replace

from ...catalog.entries import merge_catalogs
from ...catalog.index import Index, build_index
from ...catalog.layers import Catalogs, Layer, Place
from ...catalog.matching import spoken_keys
from ...data.catalogs import catalog_of
from ...data.files import tidy
from ...data.records import Catalog, Entry
from ...errors import RequestError, suggest
from ...numeric.arrays import Bytes, Floats
from ..limits import MAX_CHARACTERS, MAX_REQUEST_ENTRIES
from ..model import Model
from .journal import Edit

EntryLike = Entry | str | Mapping[str, object]
ExtraEntries = Mapping[str, Iterable[EntryLike]]
_TOP_BUCKET = 4
_MOST_UNSAID = 1000


def as_entries(given: Iterable[EntryLike]) -> list[Entry]:
    if isinstance(given, str | Entry | Mapping):
        raise RequestError("Entries must come as a list, even one alone.", "entries")
    try:
        # An Entry does not check its own fields, and a wrong one in the journal would stop the model loading.
        fields = [{"name": item} if isinstance(item, str) else item for item in given]
        checked = convert([asdict(item) if isinstance(item, Entry) else item for item in fields], list[Entry])
        entries = [replace(entry, name=tidy(entry.name).strip()) for entry in checked]
        for entry in entries:
            texts = (entry.name, entry.id or "", *entry.aliases, *entry.links, *entry.links.values())
            if not entry.name or max(len(text.encode()) for text in texts) > 4 * MAX_CHARACTERS:
                raise ValueError(f"{entry.name[:40]!r} has an empty name or an overlong field")
    except (ValidationError, ValueError, TypeError, AttributeError) as error:
        raise RequestError(f"An entry is a name, or a record with one: {error}.", "entries") from error
    return entries


class Editor:
    def __init__(self, model: Model) -> None:
        self._slots, self._language, self._file = (
            model.slots,
            model.core.language,
            model.language_file,
        )
        self._slot_numbers = {slot.key: number for number, slot in enumerate(model.slots)}

    def slot_number(self, slot: str, field: str = "slot") -> int:
        if slot not in self._slot_numbers:
            raise RequestError(f"The model has no slot {slot!r}. {suggest(slot, self._slot_numbers)}", field)
        return self._slot_numbers[slot]

    def apply(self, catalogs: Catalogs, edits: Sequence[Edit]) -> Catalogs:
        """Return the catalogs after the edits. Applying an edit twice is the same as applying it once."""
        by_slot = sorted(edits, key=lambda edit: edit.slot)
        for (key, action), run in groupby(by_slot, lambda edit: (edit.slot, edit.action)):
            if (slot := self._slot_numbers.get(key)) is None:
                logging.getLogger(__name__).warning(
                    "Edits to %r wait unused: the model has no such slot.", key
                )
                continue
            batches = [edit.entries for edit in run]
            if action == "replace":
                entries = batches[-1]
                catalogs = catalogs.without_slot(slot)
            else:
                entries = [entry for batch in batches for entry in batch]
                catalogs = self._without(
                    catalogs, slot, self._find(catalogs, slot, entries, loosely=action == "remove")
                )
            if action != "remove" and entries:
                newest = {entry.id or (entry.name, *sorted(entry.links.items())): entry for entry in entries}
                catalogs = self._merged(self._overlaid(catalogs, {slot: [*newest.values()]}))
        return catalogs

    def for_request(self, catalogs: Catalogs, entries: ExtraEntries) -> Catalogs:
        """Return the catalogs with the entries that one request brings."""
        if not isinstance(entries, Mapping):
            raise RequestError("Give the entries by slot: {slot: [...]}.", "entries")
        extra = {self.slot_number(slot, "entries"): as_entries(given) for slot, given in entries.items()}
        if sum(map(len, extra.values())) > MAX_REQUEST_ENTRIES:
            raise RequestError(
                f"A request may carry {MAX_REQUEST_ENTRIES:,} entries. Add more to the catalog.", "entries"
            )
        return self._overlaid(catalogs, {slot: found for slot, found in extra.items() if found})

    def _overlaid(self, catalogs: Catalogs, entries: Mapping[int, list[Entry]]) -> Catalogs:
        return Catalogs((*catalogs.layers, Layer(self._index(entries))))

    def _find(self, catalogs: Catalogs, slot: int, entries: list[Entry], *, loosely: bool) -> set[Place]:
        """Return the places of the entries with the same id or, given none, the same name and links."""
        places = catalogs.with_ids(slot, {entry.id for entry in entries if entry.id})
        keys = spoken_keys([entry.name for entry in entries], self._language)
        for entry, key in zip(entries, keys.tolist(), strict=True):
            found = [place for place, _ in catalogs.look_up(slot, key)]
            if not any(map(str.isalnum, entry.name)):  # such as "!!!", which is not said and has no key
                found += catalogs.containing(slot, entry.name, _MOST_UNSAID)
            alike = {place: catalogs.entries(slot, place.layer).entry(place.row) for place in found}
            if entry.id:  # it may be one that we made up
                places.update(place for place in alike if catalogs.identify(slot, place)[1] == entry.id)
            else:
                places.update(_named_loosely(entry, alike) if loosely else _named_exactly(entry, alike))
        return places

    def fold(self, catalogs: Catalogs) -> Index:
        """Return one index with what all the layers hold."""
        return self._combine(catalogs.layers)

    def _without(self, catalogs: Catalogs, slot: int, places: set[Place]) -> Catalogs:
        layers = list(catalogs.layers)
        for number in {place.layer for place in places}:
            layers[number] = layers[number].without_rows({(slot, p.row) for p in places if p.layer == number})
        return Catalogs(tuple(layers))

    def _merged(self, catalogs: Catalogs) -> Catalogs:
        """Keep each edit layer under half the size of the one below, so that there are never many."""
        base, *layers = catalogs.layers
        while len(layers) > 1 and 2 * len(layers[-1]) >= len(layers[-2]):
            layers[-2:] = [Layer(self._combine(layers[-2:]))]
        return Catalogs((base, *layers))

    def _combine(self, layers: Sequence[Layer]) -> Index:
        def gather(slot: int) -> tuple[int, Catalog, Floats, Bytes]:
            parts = [
                (layer.index.shelves[slot].entries, [*layer.live_rows(slot)])
                for layer in layers
                if slot in layer.index.shelves
            ]
            catalog = catalog_of((entries.entry(row) for entries, rows in parts for row in rows), "")
            weights = np.concatenate([entries.weights[rows] for entries, rows in parts])
            return slot, catalog, weights, np.concatenate([entries.buckets[rows] for entries, rows in parts])

        slots = sorted({slot for layer in layers for slot in layer.index.shelves})
        return build_index(map(gather, slots), self._language, self._file)

    def _index(self, entries: Mapping[int, list[Entry]]) -> Index:
        def weigh(slot: int) -> tuple[int, Catalog, Floats, Bytes]:
            catalog, scorer = merge_catalogs([catalog_of(entries[slot], "")]), self._slots[slot].scorer
            if scorer:
                return slot, catalog, *scorer.score(catalog.names, catalog.counts, self._language)
            size = len(catalog.names)
            return slot, catalog, np.ones(size, np.float32), np.full(size, _TOP_BUCKET, np.uint8)

        return build_index(map(weigh, sorted(entries)), self._language, self._file)


def _named_exactly(entry: Entry, alike: Mapping[Place, Entry]) -> list[Place]:
    wanted = entry.name, None, entry.links
    return [place for place, other in alike.items() if (other.name, other.id, other.links) == wanted]


def _named_loosely(entry: Entry, alike: Mapping[Place, Entry]) -> list[Place]:
    """A name needs no links, and may be in another letter case if nothing has it exactly."""
    names = {
        place: other.name for place, other in alike.items() if entry.links.items() <= other.links.items()
    }
    exact = [place for place, name in names.items() if name == entry.name]
    return exact or [place for place, name in names.items() if name.casefold() == entry.name.casefold()]
