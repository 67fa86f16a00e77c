"""Lays edits over a model's catalogs, without touching its mapped index."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress, groupby
from operator import not_

import numpy as np
from msgspec import ValidationError, convert
from msgspec.structs import asdict, replace

from ...catalog.entries import entries_of, merge_catalogs
from ...catalog.index import Index, build_index
from ...catalog.layers import Catalogs, Layer, Place
from ...catalog.matching import spoken_keys
from ...data.catalogs import catalog_of
from ...data.files import tidy
from ...data.records import Catalog, Entry
from ...errors import RequestError, suggest
from ...numeric.arrays import Bytes, Floats
from ...weighting.scorer import Words
from ..limits import MAX_CHARACTERS, MAX_REQUEST_ENTRIES
from ..model import Model
from .journal import Edit
from .roster import Roster

EntryLike = Entry | str | Mapping[str, object]
ExtraEntries = Mapping[str, Iterable[EntryLike]]
_TOP_BUCKET = 4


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
        self._slots, self._language, self._file = model.slots, model.core.language, model.language_file
        self._base = model.index
        self._words = Words(model.core.language, model.core.lexicon.meanings)
        self._slot_numbers = {slot.key: number for number, slot in enumerate(model.slots)}

    def slot_number(self, slot: str, field: str = "slot") -> int:
        if slot not in self._slot_numbers:
            raise RequestError(f"The model has no slot {slot!r}. {suggest(slot, self._slot_numbers)}", field)
        return self._slot_numbers[slot]

    def apply(self, catalogs: Catalogs, edits: Sequence[Edit]) -> Catalogs:
        """Return the catalogs after the edits. Applying an edit twice is the same as applying it once."""
        for key, run in groupby(sorted(edits, key=lambda edit: edit.slot), lambda edit: edit.slot):
            if (slot := self._slot_numbers.get(key)) is None:
                logging.getLogger(__name__).warning(
                    "Edits to %r wait unused: the model has no such slot.", key
                )
            else:
                catalogs = self._edited(catalogs, slot, [*run])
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
        added = {}
        for slot, given in extra.items():
            catalog = merge_catalogs([catalog_of(given, "")])
            if any(held := catalogs.may_hold(spoken_keys(catalog.names, self._language))):
                # A name that is listed already must not become its own rival.
                merged = [*entries_of(catalog)]
                roster = Roster(catalogs, slot, namesakes := [*compress(merged, held)], self._language)
                roster.join(namesakes)
                catalogs = self._without(catalogs, slot, roster.gone)
                catalog = catalog_of([*compress(merged, map(not_, held)), *roster.added()], "")
            if catalog.names:
                added[slot] = catalog
        return self._overlaid(catalogs, added)

    def _edited(self, catalogs: Catalogs, slot: int, edits: list[Edit]) -> Catalogs:
        """Apply one slot's edits as a whole, so that a long journal builds one index."""
        if replaced := [at for at, edit in enumerate(edits) if edit.action == "replace"]:
            catalogs, edits = catalogs.without_slot(slot), edits[replaced[-1] :]
        roster = Roster(catalogs, slot, [entry for edit in edits for entry in edit.entries], self._language)
        for (action, joins), run in groupby(edits, lambda edit: (edit.action, edit.joins)):
            batches = [edit.entries for edit in run]
            for batch in batches if joins else [[*chain.from_iterable(batches)]]:
                if action == "remove":
                    roster.remove(batch)
                elif action == "add" and joins:
                    roster.join(batch)
                else:
                    roster.overwrite(batch)
        catalogs = self._without(catalogs, slot, roster.gone)
        if added := roster.added():
            return self._merged(self._overlaid(catalogs, {slot: catalog_of(added, "")}))
        return catalogs

    def _overlaid(self, catalogs: Catalogs, added: Mapping[int, Catalog]) -> Catalogs:
        return Catalogs((*catalogs.layers, Layer(self._index(added))))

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
        return build_index(map(gather, slots), self._language, self._file, self._base)

    def _index(self, added: Mapping[int, Catalog]) -> Index:
        def weigh(slot: int) -> tuple[int, Catalog, Floats, Bytes]:
            catalog, scorer = added[slot], self._slots[slot].scorer
            if scorer:
                return slot, catalog, *scorer.score(catalog.names, catalog.counts, self._words)
            size = len(catalog.names)
            return slot, catalog, np.ones(size, np.float32), np.full(size, _TOP_BUCKET, np.uint8)

        return build_index(map(weigh, sorted(added)), self._language, self._file, self._base)
