"""A read-only index over the entries of several slots. A model has one; edits lay small ones over it."""

from collections.abc import Iterable
from itertools import chain, compress

import numpy as np
from msgspec import Struct

from ..data.records import Catalog
from ..languages import LanguageFile, Sounds
from ..numeric.arrays import Bools, Bytes, Floats, Ints, Longs
from ..text.language import Language
from ..text.wordings import other_wordings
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
    sounds: Sounds | None = None  # the rules that the shelves were made with; without any, the English ones


def build_index(
    catalogs: Iterable[tuple[int, Catalog, Floats, Bytes]],
    language: Language,
    file: LanguageFile,
    over: Index | None = None,
) -> Index:
    """Index (slot, catalog, weights, buckets), in order of slot, sounding like any index it lies `over`."""
    shelves, own = {}, over.sounds if over else file.sounds
    keys, postings = [np.zeros(0, np.int64)], [np.zeros((0, 4), np.int32)]
    for slot, catalog, weights, buckets in catalogs:
        forms, form_rows, named = _forms_of(catalog, file)
        form_keys = spoken_keys(forms, language)
        kept = _distinct(form_keys, form_rows)
        form_rows, fits = form_rows[kept], np.where(np.flatnonzero(kept) < named, NAMED, REWORDED)
        keys.append(form_keys[kept])
        columns = np.full(len(fits), slot), buckets[form_rows], fits, form_rows
        postings.append(np.stack(columns, axis=1, dtype=np.int32))
        sounds = build_sounds([*compress(forms, kept)], form_rows, language, own)
        entries = store_entries(catalog, weights, buckets)
        shelves[slot] = Shelf(entries, sounds, usual_standing(entries.weights, entries.counts))
    return Index(build_keys(np.concatenate(keys), np.concatenate(postings)), shelves, own)


def _forms_of(catalog: Catalog, file: LanguageFile) -> tuple[list[str], Ints, int]:
    """Return the names, aliases and other wordings, the row of each, and where the other wordings start."""
    forms, size = [*catalog.names, *chain.from_iterable(catalog.aliases.values())], len(catalog.names)
    rows, named = [row for row, aliases in catalog.aliases.items() for _ in aliases], len(forms)
    for at in range(named):
        if wordings := other_wordings(forms[at], file):
            forms += wordings
            rows += [at if at < size else rows[at - size]] * len(wordings)
    return forms, np.concatenate([np.arange(size, dtype=np.int32), np.array(rows, np.int32)]), named


def _distinct(keys: Longs, rows: Ints) -> Bools:
    """Mark each entry's first form with each key."""
    shared = np.flatnonzero(np.bincount(rows)[rows] > 1)  # most entries have one form
    order = shared[np.lexsort((keys[shared], rows[shared]))]
    kept = np.ones(len(keys), np.bool_)
    kept[order[1:][(np.diff(keys[order]) == 0) & (np.diff(rows[order]) == 0)]] = False
    return kept
