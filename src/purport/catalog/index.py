"""A read-only index over the entries of several slots. A model has one; edits lay small ones over it."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from ..arrays import Bytes, Floats
from ..data.records import Catalog
from ..text.language import Language
from ..text.spoken import other_wordings
from .entries import Entries, store_entries
from .matching import NAMED, REWORDED, Keys, build_keys, spoken_keys
from .sounds.index import SoundIndex, build_sounds
from .sounds.ranker import usual_standing


class Shelf(Struct, frozen=True):
    entries: Entries
    sounds: SoundIndex
    usual: tuple[float, float]  # see `usual_standing`


class Index(Struct, frozen=True):
    keys: Keys
    shelves: dict[int, Shelf]  # by slot number


def build_index(
    catalogs: Iterable[tuple[int, Catalog, Floats, Bytes]], language: Language, code: str
) -> Index:
    """Index (slot, catalog, weights, buckets), given in order of slot."""
    shelves = {}
    keys, postings = [np.zeros(0, np.int64)], [np.zeros((0, 4), np.int32)]
    for slot, catalog, weights, buckets in catalogs:
        forms = [*catalog.names, *(alias for aliases in catalog.aliases.values() for alias in aliases)]
        rows = [
            *range(len(catalog.names)),
            *(row for row, aliases in catalog.aliases.items() for _ in aliases),
        ]
        named = len(forms)
        for at in range(named):
            if wordings := other_wordings(forms[at], code):
                forms += wordings
                rows += [rows[at]] * len(wordings)

        form_keys, form_rows = spoken_keys(forms, language), np.array(rows, np.int32)
        order = np.lexsort((form_keys, form_rows))
        repeated = (np.diff(form_keys[order]) == 0) & (np.diff(form_rows[order]) == 0)
        kept = np.delete(np.arange(len(forms)), order[1:][repeated])
        form_rows, fits = form_rows[kept], np.where(kept < named, NAMED, REWORDED)
        keys.append(form_keys[kept])
        postings.append(
            np.column_stack([np.full(len(kept), slot), buckets[form_rows], fits, form_rows]).astype(np.int32)
        )
        sounds = build_sounds([forms[at] for at in kept.tolist()], form_rows, language)
        entries = store_entries(catalog, weights, buckets)
        shelves[slot] = Shelf(entries, sounds, usual_standing(entries.weights, entries.counts))
    return Index(build_keys(np.concatenate(keys), np.concatenate(postings)), shelves)
