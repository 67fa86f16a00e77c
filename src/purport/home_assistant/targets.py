"""Finds the exposed entities that a command means."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ..engine.results import Command, Result, Slot
from .domains import (
    ACTS_ON,
    APART,
    ARTIST,
    INSTEAD,
    KIND,
    LIKELY_STATE,
    NEEDS_PLAYING,
    OFF,
    ON,
    PLAY,
    TITLE,
    VERBATIM,
    WINDOW_COVERINGS,
    group_of,
)
from .home import Place, Thing
from .names import Fit, Names, key_of

_STEM = 5  # letters


class Unmet(Exception):  # noqa: N818
    """A command has no target, or too many. `key` and `fields` are for one of Home Assistant's errors."""

    def __init__(self, key: str, choices: Iterable[Thing] = (), /, **fields: str) -> None:
        self.key, self.choices, self.fields = key, [*choices], fields


class Order(NamedTuple):
    """A command, with what is known around it."""

    intent: str
    slots: dict[str, Slot]
    words: str  # outside its slots
    places: dict[str, list[Place]]  # by slot, all that its words may mean
    local: bool  # it is about the speaker's area
    here: str | None
    sweeping: bool  # it says "all"

    def value(self, slot: str) -> str | None:
        return str(self.slots[slot].value) if slot in self.slots else None

    @property
    def named(self) -> Slot | None:
        """The slot that names a thing. A timer's name is in no catalog."""
        return slot if (slot := self.slots.get("name")) and slot.id else None


class Targets:
    def __init__(self, names: Names, state_of: Callable[[str], str], articles: list[str]) -> None:
        self._articles = [[article] for article in articles]
        self._names, self._state_of = names, state_of

    def order_of(
        self, command: Result | Command, words: list[str], here: str | None, *, sweeping: bool
    ) -> Order:
        intent, slots = command.intent or "", {slot.slot: slot for slot in command.slots}
        if (
            intent == PLAY
            and not {"name", "media_class", ARTIST} & slots.keys()
            and (title := slots.get(TITLE))
        ):
            words_said = key_of(title.text).split()
            key = " ".join(words_said[words_said[:1] in self._articles :])
            if any(thing.domain == "media_player" for thing in self._names.things.get(key, ())):
                # "Play the music" and "play the kitchen speaker" name no music.
                intent, slots["name"] = "HassMediaUnpause", replace(slots.pop(TITLE), id=key, value=key)
        places, local = self._places(slots), "area" in command.needs
        # Some sentences mean the whole home without saying "all". One that is only like them does not.
        is_whole = "domain" in slots and not (local or places) and command.confidence >= VERBATIM
        return Order(intent, slots, " ".join(words), places, local, here, sweeping or is_whole)

    def _places(self, slots: Mapping[str, Slot]) -> dict[str, list[Place]]:
        """Return what the area and the floor that were said may be."""
        found = {}
        for slot in sorted(slots.keys() & self._names.places.keys()):
            if slots[slot].id not in (known := self._names.places[slot]):
                raise Unmet(f"no_{slot}", **{slot: slots[slot].text})
            found[slot] = known[slots[slot].id or ""]
        return found

    def find(self, order: Order, chosen: list[Thing]) -> list[Thing]:
        """`chosen` has the things that an answer or a pronoun stands for."""
        if not (order.named or order.intent in ACTS_ON):
            return []
        if chosen:
            fits = {
                t: Fit.WHOLE
                for t in chosen
                if t in self._names.by_domain.get(t.domain, ()) and _takes(order, t)
            }
            if not fits:
                raise Unmet("no_intent")
            return [*self._able(order, fits)]
        fits = self._called(order)
        # A vacuum is told where to go, and not where it is.
        places = {} if order.intent == "HassVacuumCleanArea" else order.places
        for meant in places.values():
            fits = _only(fits, partial(_is_in, meant))
        if not fits:
            raise self._none(order, {slot: meant[0].names[0] for slot, meant in places.items()})
        fits = self._able(order, fits)
        generic = not order.named or order.named.id in self._names.kinds
        if not places and (order.local or not order.sweeping):
            fits = self._nearest(order, fits, generic)
        best = min(fits.values())
        things = [
            thing
            for thing, fit in fits.items()
            if fit == best or (order.named and generic and (best or order.sweeping))
        ]
        if len(things) > 1 and not self._takes_all(order, things, places, generic):
            if order.named and best == Fit.WHOLE:
                raise Unmet("duplicate_entities", things, entity=str(order.named.value))
            raise Unmet("duplicate_targets", things)
        return things

    def _called(self, order: Order) -> dict[Thing, Fit]:
        """Return the things that the words may mean, wherever they are."""
        names, domain = self._names, order.value("domain")
        if order.named:
            called = _only(names.things.get(order.named.id or "", {}), lambda thing: _takes(order, thing))
        else:
            domains = [domain] if domain else [] if order.intent in (ON, OFF) else ACTS_ON[order.intent]
            called = {thing: Fit.WHOLE for each in domains for thing in names.by_domain.get(each, ())}
        if state := order.named and order.value("state"):  # a lock and its sensor often share a name
            return _only(called, lambda thing: (thing.domain == "lock") == state.endswith("locked")) or called
        if order.intent.startswith("HassShoppingList"):
            return _only(called, lambda thing: thing.platform == "shopping_list")
        if wanted := order.slots.get("device_class"):
            return {thing: fit for thing in called if (fit := _class_fit(thing, wanted)) is not None}
        return called

    def _able(self, order: Order, fits: dict[Thing, Fit]) -> dict[Thing, Fit]:
        def has_features(thing: Thing) -> bool:
            intent = INSTEAD.get((order.intent, thing.domain), order.intent)
            needed = ACTS_ON.get(intent, {}).get(thing.domain)
            return not needed or bool(thing.features & needed)

        if not (fits := _only(fits, has_features)):
            raise Unmet("feature_not_supported")
        is_music = order.intent == OFF and order.named and order.named.id in self._names.any_player
        if (order.intent in NEEDS_PLAYING or is_music) and not (fits := self._in_state(fits, "playing")):
            raise Unmet("entity_wrong_state", state="playing")
        fits = _only(fits, lambda thing: self._state_of(thing.id) != "unavailable") or fits
        if order.intent == PLAY:
            return _only(fits, lambda thing: thing.platform == "music_assistant") or fits
        return fits

    def _nearest(self, order: Order, fits: dict[Thing, Fit], generic: bool) -> dict[Thing, Fit]:
        """With no place said, prefer the speaker's area, and then the players that are in use."""
        best, here = min(fits.values()), self._names.home.areas.get(order.here or "")
        near = _only(
            fits,
            lambda thing: here is not None and _is_in([here], thing) and (generic or fits[thing] == best),
        )
        if here and not near and order.value("domain") in ("light", "fan"):
            raise self._none(order, {"area": here.names[0]})
        fits = near or fits
        return (generic and self._in_state(fits, LIKELY_STATE.get(order.intent))) or fits

    def _takes_all(
        self, order: Order, things: list[Thing], places: Mapping[str, list[Place]], generic: bool
    ) -> bool:
        if order.sweeping and order.intent != PLAY and (not order.local or order.here is None or places):
            return True
        if not generic or order.intent == PLAY or any(thing.domain in ("todo", "sensor") for thing in things):
            return False
        if order.intent == OFF and any(thing.domain == "lock" for thing in things):
            return False
        if places:
            return all(len(meant) == 1 for meant in places.values())
        here = self._names.home.areas.get(order.here or "")
        return here is not None and all(_is_in([here], thing) for thing in things)

    def _in_state(self, fits: dict[Thing, Fit], state: str | None) -> dict[Thing, Fit]:
        return _only(fits, lambda thing: self._state_of(thing.id) == state)

    def _none(self, order: Order, places: dict[str, str]) -> Unmet:
        where = "_in_area" if "area" in places else "_in_floor" if places else ""
        if order.named:
            return Unmet(f"no_entity{where}", entity=order.named.text or str(order.named.value), **places)
        if device_class := order.value("device_class"):
            return Unmet(f"no_device_class{where}", device_class=device_class, **places)
        domain = order.value("domain") or next(iter(ACTS_ON[order.intent]))
        return Unmet(f"no_domain{where}", domain=domain, **places)


def _only(fits: dict[Thing, Fit], is_kept: Callable[[Thing], bool]) -> dict[Thing, Fit]:
    return {thing: fit for thing, fit in fits.items() if is_kept(thing)}


def _takes(order: Order, thing: Thing) -> bool:
    """Tell whether the command's wording is for things of this domain."""
    group = group_of(thing.domain)
    if order.intent not in (ON, OFF):
        return thing.domain in ACTS_ON.get(order.intent, (thing.domain,))
    if domain := order.value("domain"):
        return thing.domain == domain
    if kind := order.value(KIND):
        return group == kind or {group, kind} <= {"cover", "valve"}
    return group == "valve" or group not in (*APART, "sensor", "binary_sensor", "todo", "person", "weather")


def _is_in(places: list[Place], thing: Thing) -> bool:
    """A thing that was put in no area is where its name says."""
    if thing.area:
        return any(thing.area in place.areas for place in places)
    return any(f" {key_of(place.names[0])} " in f" {key_of(thing.names[0])} " for place in places)


def _class_fit(thing: Thing, wanted: Slot) -> Fit | None:
    stem = key_of(wanted.text)[:_STEM]
    if thing.device_class == wanted.value:
        return Fit.WHOLE
    if stem and not thing.device_class and any(stem in key_of(name) for name in thing.names):
        return Fit.PART
    alike = wanted.value in WINDOW_COVERINGS and thing.device_class in WINDOW_COVERINGS
    return Fit.KIND if alike else None
