"""A read-only index over the entries of several slots. A model has one; edits lay small ones over it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct

from ..data.records import Catalog
from ..languages import LanguageFile, Sounds
from ..numeric.arrays import Bools, Bytes, Floats, Ints, Longs
from ..text.language import Language
from ..text.strings import Texts
from ..text.wordings import with_other_wordings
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
        entries = store_entries(catalog, weights, buckets)
        forms, rows, named = _forms_of(Texts(entries.names), catalog.aliases, file)
        keys.append(spoken_keys(forms, language))
        kept = _distinct(keys[-1], rows)
        forms, rows, keys[-1] = forms.where(kept), rows[kept], keys[-1][kept]
        sounds = build_sounds(forms, rows, language, own)
        shelves[slot] = Shelf(entries, sounds, usual_standing(entries.weights, entries.counts))
        postings.append(_postings(slot, entries.buckets, rows, int(kept[:named].sum())))
        del forms
    all_keys, all_postings = np.concatenate(keys), np.concatenate(postings)
    del keys, postings  # indexing them is where memory peaks
    return Index(build_keys(all_keys, all_postings), shelves, own)


def _forms_of(
    names: Texts, aliases: Mapping[int, Sequence[str]], file: LanguageFile
) -> tuple[Texts, Ints, int]:
    """Return the names, aliases and other wordings, the row of each, and where the other wordings start."""
    written = Texts.joined([names, [*chain.from_iterable(aliases.values())]])
    owners = [row for row, others in aliases.items() for _ in others]
    rows = np.concatenate([np.arange(len(names), dtype=np.int32), np.array(owners, np.int32)])
    reworded, sources = [], []
    for at, wordings in with_other_wordings(written, file):
        reworded += wordings
        sources += [at] * len(wordings)
    return Texts.joined([written, reworded]), np.concatenate([rows, rows[sources]]), len(written)


def _postings(slot: int, buckets: Bytes, rows: Ints, named: int) -> Ints:
    """Return each form's slot, bucket, fit and row. The first `named` are names and aliases."""
    postings = np.empty((len(rows), 4), np.int32)
    postings[:, 0], postings[:, 1], postings[:, 3] = slot, buckets[rows], rows
    postings[:named, 2], postings[named:, 2] = NAMED, REWORDED
    return postings


def _distinct(keys: Longs, rows: Ints) -> Bools:
    """Mark each entry's first form with each key."""
    shared = np.flatnonzero(np.bincount(rows)[rows] > 1)  # most entries have one form
    order = shared[np.lexsort((keys[shared], rows[shared]))]
    kept = np.ones(len(keys), np.bool_)
    kept[order[1:][(np.diff(keys[order]) == 0) & (np.diff(rows[order]) == 0)]] = False
    return kept
