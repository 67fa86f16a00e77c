"""One slot's entries, stored column by column."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np
from msgspec import Struct, json
from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from ..data.records import Catalog, Entry
from ..numeric.arrays import Bytes, Floats, Longs, frozen
from ..text.hashing import Table, find_all, make_table
from ..text.strings import Strings, Texts, store


class Entries(Struct, frozen=True):
    names: Strings
    ids: Strings | None
    id_table: Table  # id -> row
    aliases: Strings | None  # JSON lists
    links: dict[str, Strings]
    counts: Floats
    weights: Floats
    buckets: Bytes

    def __len__(self) -> int:
        return len(self.weights)

    def identify(self, row: int) -> tuple[str, str]:
        """Return an entry's name and id."""
        name = self.names.get(row)
        return name, self.id_of(row, name)

    def id_of(self, row: int, name: str) -> str:
        """Return the entry's own id, or one made from what it says, which retraining leaves the same."""
        if self.ids and (given := self.ids.get(row)):
            return given
        return made_up_id(name, self.links_of(row) if self.links else None)

    def rows_with_ids(self, ids: Collection[str]) -> list[int]:
        rows = find_all(self.id_table, _id_keys(ids)).tolist()
        return [row for row in rows if row >= 0 and self.ids and self.ids.get(row) in ids]

    def links_of(self, row: int) -> dict[str, str]:
        return {column: value for column, values in self.links.items() if (value := values.get(row))}

    def aliases_of(self, row: int) -> tuple[str, ...]:
        return tuple(json.decode(self.aliases.get(row) or "[]")) if self.aliases else ()

    def entry(self, row: int) -> Entry:
        given_id = self.ids.get(row) if self.ids else ""
        return Entry(
            self.names.get(row),
            given_id or None,
            self.aliases_of(row),
            self.counts.item(row),
            self.links_of(row),
        )


def made_up_id(name: str, links: Mapping[str, str] | None) -> str:
    if links:
        name += "".join(f"\n{column}\n{value}" for column, value in sorted(links.items()))
    return xxh3_64_hexdigest(name.encode())


def entries_of(catalog: Catalog) -> Iterator[Entry]:
    for row, name in enumerate(catalog.names):
        links = {column: values[row] for column, values in catalog.links.items() if values[row]}
        count = catalog.counts[row] if catalog.counts else None
        yield Entry(
            name, (catalog.ids and catalog.ids[row]) or None, catalog.aliases.get(row, ()), count, links
        )


def store_entries(catalog: Catalog, weights: Floats, buckets: Bytes) -> Entries:
    rows = range(len(catalog.names))
    aliases = (json.encode(catalog.aliases[row]).decode() if row in catalog.aliases else "" for row in rows)
    counts = np.zeros(len(rows), np.float32) if catalog.counts is None else np.nan_to_num(catalog.counts)
    return Entries(
        store(catalog.names),
        store(catalog.ids) if catalog.ids else None,
        make_table(_id_keys(catalog.ids or [])),
        store(aliases) if catalog.aliases else None,
        {column: store(values) for column, values in catalog.links.items()},
        *frozen(
            (counts.clip(0, 1e30).astype(np.float32), weights.astype(np.float32), buckets.astype(np.uint8))
        ),
    )


def _id_keys(ids: Collection[str]) -> Longs:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, ids)), np.uint64, len(ids)).view(np.int64)


def merge_catalogs(catalogs: Sequence[Catalog]) -> Catalog:
    """Join a slot's catalogs. Rows with the same id, or with none and the same name and links, become one."""
    whole = _concatenate(catalogs)
    first = _first_rows(whole)
    if whole.ids or whole.links:
        _join_bare_names(whole, first)
    is_first = first == np.arange(len(first))
    if is_first.all():
        return whole

    places, kept = (np.cumsum(is_first) - 1)[first], is_first.tolist()
    merged = Catalog(Texts(store(whole.names)).where(is_first), origin=whole.origin)
    merged.ids = whole.ids and list(compress(whole.ids, kept))
    merged.links = {column: list(compress(values, kept)) for column, values in whole.links.items()}
    merged.counts = whole.counts and np.bincount(places, np.nan_to_num(whole.counts)).tolist()
    repeats = np.flatnonzero(~is_first).tolist() if whole.ids else []  # else they have the name of the first
    for row in sorted({*whole.aliases, *repeats}):
        place = int(places[row])
        names = dict.fromkeys([*merged.aliases.get(place, ()), whole.names[row], *whole.aliases.get(row, ())])
        if aliases := tuple(name for name in names if name != merged.names[place]):
            merged.aliases[place] = aliases
    return merged


def _first_rows(catalog: Catalog) -> Longs:
    """Return for each row the first one that is the same entry."""

    def identities() -> Iterable[object]:
        plain = zip(catalog.names, *catalog.links.values(), strict=True) if catalog.links else catalog.names
        if not catalog.ids:
            return plain
        return ((given,) if given else other for given, other in zip(catalog.ids, plain, strict=True))

    # A dict of millions is slow and large, so only the rows that share a hash go into one.
    hashes = np.fromiter(map(hash, identities()), np.int64, len(catalog.names))
    ordered, first = np.sort(hashes), np.arange(len(hashes))
    if len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        shared = find_all(make_table(repeated), hashes) >= 0
        seen: dict[object, int] = {}
        first[shared] = [*map(seen.setdefault, compress(identities(), shared.data), first[shared].tolist())]
    return first


def _join_bare_names(catalog: Catalog, first: Longs) -> None:
    """A row that is only a name, as in a list of synonyms, means the fuller row with that name."""
    columns = [catalog.ids or [""] * len(first), *catalog.links.values()]
    is_bare = [not any(cells) for cells in zip(*columns, strict=True)]
    if any(is_bare):
        names = [*catalog.names]
        fuller = {names[row]: row for row in reversed(range(len(first))) if not is_bare[row]}
        for row in compress(range(len(first)), is_bare):
            first[row] = first[fuller.get(names[row], row)]


def _concatenate(catalogs: Sequence[Catalog]) -> Catalog:
    if len(catalogs) == 1:
        return catalogs[0]
    names, start = Texts.joined(catalog.names for catalog in catalogs), 0
    whole = Catalog(names, origin=", ".join(catalog.origin for catalog in catalogs))
    whole.ids = [] if any(catalog.ids for catalog in catalogs) else None
    whole.counts = [] if any(catalog.counts for catalog in catalogs) else None
    whole.links = {column: [] for catalog in catalogs for column in catalog.links}
    for catalog in catalogs:
        size = len(catalog.names)
        whole.aliases |= {start + row: others for row, others in catalog.aliases.items()}
        start += size
        if whole.ids is not None:
            whole.ids += catalog.ids or [""] * size
        if whole.counts is not None:
            whole.counts += catalog.counts or [0.0] * size
        for column, values in whole.links.items():
            values += catalog.links.get(column) or [""] * size
    return whole
