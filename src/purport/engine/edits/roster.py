"""Works out which entries a run of edits takes away and which it adds, in time linear in both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...catalog.entries import entries_of, made_up_id, merge_catalogs
from ...catalog.layers import Catalogs, Place
from ...catalog.matching import spoken_keys
from ...data.catalogs import catalog_of
from ...data.records import Entry
from ...text.language import Language

Identity = str | tuple[object, ...]
_MOST_UNSAID = 1000


class Roster:
    """Those of a slot's entries that share an id or a spoken name with some in `concerned`, as edited."""

    def __init__(self, catalogs: Catalogs, slot: int, concerned: Sequence[Entry], language: Language) -> None:
        names = [*{entry.name for entry in concerned}]
        keys = spoken_keys(names, language)
        self._keys: dict[str, int] = dict(zip(names, keys.tolist(), strict=True))
        self._ids = {entry.id for entry in concerned if entry.id}
        self._entries: dict[Identity, Entry] = {}
        self._places: dict[Identity, Place] = {}  # of those that are as the catalogs have them
        self._holders: defaultdict[object, set[Identity]] = defaultdict(set)  # by `_traits`
        self._made_up: dict[tuple[int, str], Identity] = {}  # by spoken key and made-up id
        self.gone: set[Place] = set()

        held = {*keys[catalogs.may_hold(keys)].tolist()}
        listed = {place: key for key in held for place, _ in catalogs.look_up(slot, key)}
        for name, key in self._keys.items():
            if not any(map(str.isalnum, name)):  # such as "!!!", which is not said and so is not indexed
                listed |= dict.fromkeys(catalogs.containing(slot, name, _MOST_UNSAID), key)
        for place in sorted({*listed, *catalogs.with_ids(slot, self._ids)}):
            entry = catalogs.entries(slot, place.layer).entry(place.row)
            self._put(entry, listed.get(place, 0))
            self._places[_identity(entry)] = place

    def added(self) -> list[Entry]:
        return [entry for known, entry in self._entries.items() if known not in self._places]

    def join(self, entries: Sequence[Entry]) -> None:
        """Add entries. One that is listed both with an id or more links and without is listed once."""
        for entry in _distinct(entries):
            if entry.id:
                self._drop(self._by_made_up_id(entry))
                self._drop(_description(entry))
            if entry.id or _identity(entry) in self._entries or not any(self._meant(entry, exactly=True)):
                self._put(entry, self._keys[entry.name])
            elif entry.aliases or entry.count:
                for fuller in [*self._meant(entry, exactly=True)]:
                    aliases = tuple(dict.fromkeys(fuller.aliases + entry.aliases))
                    self._put(replace(fuller, aliases=aliases, count=entry.count or fuller.count))

    def overwrite(self, entries: Sequence[Entry]) -> None:
        """Put each entry in the place of the one with its id or, if neither has one, its name and links."""
        for entry in entries:
            self._drop(_identity(entry))
            self._drop(self._by_made_up_id(entry))
        for entry in _distinct(entries):
            self._put(entry, self._keys[entry.name])

    def remove(self, entries: Sequence[Entry]) -> None:
        """Remove by id. Without one, a name needs no links, and may be in another case if none is exact."""
        doomed: list[Identity | None] = []
        for entry in {(entry.id, _description(entry)): entry for entry in entries}.values():
            if entry.id:
                doomed += [entry.id, self._by_made_up_id(entry)]
            else:
                meant = [*self._meant(entry, exactly=True)] or self._meant(entry, exactly=False)
                doomed += map(_identity, meant)
        for known in doomed:
            self._drop(known)

    def _by_made_up_id(self, entry: Entry) -> Identity | None:
        return self._made_up.get((self._keys[entry.name], entry.id or ""))

    def _meant(self, entry: Entry, *, exactly: bool) -> Iterator[Entry]:
        """Yield the entries that have this one's name and all of its links."""
        for known in min((self._holders.get(trait, ()) for trait in _traits(entry)), key=len):
            other = self._entries[known]
            if (other.name == entry.name or not exactly) and entry.links.items() <= other.links.items():
                yield other

    def _put(self, entry: Entry, key: int | None = None) -> None:
        self._drop(known := _identity(entry))
        self._entries[known] = entry
        for trait in _traits(entry):
            self._holders[trait].add(known)
        if self._ids and not entry.id and key is not None:
            self._made_up[key, made_up_id(entry.name, entry.links)] = known

    def _drop(self, known: Identity | None) -> None:
        if known and (entry := self._entries.pop(known, None)):
            for trait in _traits(entry):
                self._holders[trait].remove(known)
            if place := self._places.pop(known, None):
                self.gone.add(place)


def _distinct(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Keep the last of entries that are the same, and join the rest as a catalog file's rows are."""
    newest = {_identity(entry): entry for entry in entries}
    return entries_of(merge_catalogs([catalog_of(newest.values(), "")]))


def _identity(entry: Entry) -> Identity:
    return entry.id or _description(entry)


def _description(entry: Entry) -> Identity:
    return entry.name, *sorted(entry.links.items())


def _traits(entry: Entry) -> list[object]:
    name = entry.name.casefold()
    return [name, *[(name, *link) for link in entry.links.items()]]
