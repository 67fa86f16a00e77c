"""A trained model, ready to parse."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from datetime import datetime
from os import PathLike
from pathlib import Path
from secrets import token_hex
from threading import RLock
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace

from .. import storage
from ..catalog.layers import Catalogs, Layer
from ..errors import ModelError, RequestError, suggest
from ..kernels import cores
from .decoding.decoder import NO_HINTS
from .edits.editor import Editor, EntryLike, as_entries
from .edits.journal import START, Action, Edit, append_edits, read_edits
from .encoded import EncodedParser
from .explaining import explain, search
from .limits import MAX_REQUEST_ENTRIES
from .model import KIND, Model
from .nbest.choosing import HypothesisLike, as_hypotheses, parse_nbest
from .parser import Parser
from .request import Request
from .results import Candidate, Explanation, Result

if TYPE_CHECKING:
    from ..lm import History, LanguageModel

ExtraEntries = Mapping[str, Iterable[EntryLike]]
_LM_FOLDER = "lm"
_BATCH = 512
_FOLD_FROM = 20_000  # edited entries; below this, replaying them on load is quick


class SlotInfo(NamedTuple):
    name: str
    closed: bool
    type: str | None
    entity: str | None
    role: str | None
    group: str | None
    entries: int


class Engine:
    """Parses requests and keeps the catalogs current. Threads may share one."""

    def __init__(self, model: Model, lm: "LanguageModel | None" = None) -> None:
        self.model, self.language, self.lm = replace(model, has_lm=lm is not None), model.language, lm
        self.intents = {known.intent: known.domain for known in model.classes if known.intent is not None}
        self.folder: Path | None = None
        self._parser = EncodedParser(model, model.encoded) if model.encoded else Parser(model)
        self._editor = Editor(model)
        self._lock = RLock()
        self._unsaved: list[Edit] = []
        self._journal_end = START
        self._use(Catalogs((Layer(model.index),)))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model, with its edits. Edits that the folder already holds are kept, and apply."""
        folder = Path(folder).absolute()
        storage.check_target(folder, KIND)
        with self._lock, storage.locked(folder):
            theirs, end = read_edits(folder)
            known = {edit.id for edit in theirs}
            model, saved = self.model, read_edits(self.folder)[0] if self.folder else []
            if self.folder and not self._journal_end.fits(self.folder):  # only this engine has its edits now
                model = replace(model, index=self._editor.fold(self._catalogs), last_edit="")
            ours = [edit for edit in (*saved, *self._unsaved) if edit.id not in known]
            edits = [*theirs, *ours]
            ids = [edit.id for edit in edits]
            folded = ids.index(model.last_edit) + 1 if model.last_edit in ids else 0
            if not {edit.id for edit in saved}.issuperset(ids[:folded]):  # the index lacks some of theirs
                model, folded = replace(model, last_edit=""), 0
            pending = edits[folded:]
            catalogs = self._editor.apply(Catalogs((Layer(model.index),)), pending)
            if _are_many(pending):
                model = replace(model, index=self._editor.fold(catalogs), last_edit=ids[-1])
                catalogs = Catalogs((Layer(model.index),))
            if self.lm:
                # Claim a new folder first, so that a kill at any point leaves a model in it.
                if not (folder / storage.MANIFEST).exists():
                    storage.save(folder, KIND, replace(model, has_lm=False))
                self.lm.save(folder / _LM_FOLDER)
            storage.save(folder, KIND, model)
            self._journal_end = append_edits(folder, ours, end)
            self.model, self.folder, self._unsaved = model, folder, []
            self._use(catalogs)

    def parse(
        self,
        text: str,
        *,
        context: str = "",
        refuse: bool = True,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Return what the text means.

        `context` is the previous intent or prompt, as the training rows gave it. `intents` limits the choice.
        `entries` adds to the catalogs for this request alone. Dates and times are relative to `now`.
        """
        request = self._request(refuse, intents, entries, now)
        return self._parser.parse((text,), (context,) if context else None, request)[0]

    def parse_many(
        self,
        texts: Iterable[str],
        *,
        contexts: Iterable[str] | None = None,
        refuse: bool = True,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> list[Result]:
        """Return what `parse` would for each text, using every core."""
        if isinstance(texts, str):
            raise RequestError("parse_many takes a list of texts. For one, call parse.")
        request, batch = self._request(refuse, intents, entries, now), list(texts)
        given = None if contexts is None else list(contexts)
        if given is not None and len(given) != len(batch):
            raise RequestError(
                f"There are {len(batch)} texts but {len(given)} contexts. Give one for each.", "contexts"
            )

        def parse(start: int) -> list[Result]:
            return self._parser.parse(
                batch[start : start + _BATCH], given and given[start : start + _BATCH], request
            )

        starts = range(0, len(batch), _BATCH)
        if len(starts) < 2 or cores() < 2:
            return [result for start in starts for result in parse(start)]
        with ThreadPoolExecutor(cores()) as pool:
            return [result for results in pool.map(parse, starts) for result in results]

    def parse_nbest(
        self,
        hypotheses: Iterable[HypothesisLike],
        *,
        history: "History | None" = None,
        context: str = "",
        refuse: bool = True,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Make one decision from a recognizer's alternatives: texts, or texts with log scores.

        `history` is the conversation so far, from `lm.start` and `lm.advance_text`, if the model has an `lm`.
        """
        request = self._request(refuse, intents, entries, now)
        return parse_nbest(self._parser, as_hypotheses(hypotheses), context, request, self.lm, history)

    def explain(
        self,
        text: str,
        *,
        context: str = "",
        refuse: bool = True,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Explanation:
        """Parse, and say why the result came out as it did."""
        return explain(self._parser, text, context, self._request(refuse, intents, entries, now))

    @property
    def slots(self) -> dict[str, SlotInfo]:
        return {
            slot.key: SlotInfo(
                slot.name,
                slot.closed,
                slot.type,
                slot.entity,
                slot.role,
                slot.group,
                self._catalogs.size(number),
            )
            for number, slot in enumerate(self.model.slots)
        }

    def search(self, slot: str, text: str, limit: int = 10) -> list[Candidate]:
        """Return the entries of the slot's catalog that are said, or sound, like the text."""
        if limit < 0:
            raise RequestError("The limit cannot be negative.", "limit")
        return search(self._parser, self._catalogs, self._slot_number(slot), text, limit)

    def add_entries(self, slot: str, entries: Iterable[EntryLike], *, save: bool = False) -> int:
        """Add entries; one with a known id replaces that entry. With `save`, it is on disk on return."""
        return self._edit("add", slot, entries, save)

    def remove_entries(self, slot: str, entries: Iterable[EntryLike], *, save: bool = False) -> int:
        """Remove entries, by id where one is given and else by name. Return how many went."""
        return self._edit("remove", slot, entries, save)

    def replace_entries(self, slot: str, entries: Iterable[EntryLike], *, save: bool = False) -> int:
        """Make these entries the slot's whole catalog."""
        return self._edit("replace", slot, entries, save)

    def refresh(self) -> bool:
        """Take in the edits that others saved to this engine's folder. Return whether there were any."""
        with self._lock:
            if not self.folder or not (self.folder / storage.MANIFEST).exists():
                return False
            rewritten = not self._journal_end.fits(self.folder)
            since = START if rewritten else self._journal_end
            edits, end = read_edits(self.folder, since=since, after=self.model.last_edit)
            if edits or rewritten:
                catalogs = Catalogs((Layer(self.model.index),)) if rewritten else self._catalogs
                self._use(self._editor.apply(catalogs, [*edits, *self._unsaved]))
            self._journal_end = end
            return bool(edits) or rewritten

    def without_catalog(self, slot: str) -> "Engine":
        """Return an engine for which the slot's catalog is empty, to measure what it contributes."""
        other, number = Engine(self.model, self.lm), self._slot_number(slot)
        other._use(Catalogs(tuple(layer.without_slot(number) for layer in self._catalogs.layers)))
        return other

    def _edit(self, action: Action, slot: str, entries: Iterable[EntryLike], save: bool) -> int:
        number, edit = self._slot_number(slot), Edit(token_hex(12), action, slot, as_entries(entries))
        if save and self.folder is None:
            raise RequestError("This engine has no folder to save an edit in. Call save(folder) first.")
        if save and self.folder and not (self.folder / storage.MANIFEST).exists():
            raise ModelError(f"{self.folder} no longer holds a model to save an edit in. Call save(folder).")
        with self._lock, storage.locked(self.folder) if save and self.folder else nullcontext():
            if save:
                self.refresh()
            before, after = self._catalogs, self._editor.apply(self._catalogs, [edit])
            if save and self.folder:
                self._journal_end = append_edits(self.folder, [*self._unsaved, edit], self._journal_end)
            self._unsaved = [] if save else [*self._unsaved, edit]
            self._use(after)
        return before.size(number) - after.size(number) if action == "remove" else len(edit.entries)

    def _use(self, catalogs: Catalogs) -> None:
        self._catalogs, self._usual = catalogs, Request(catalogs, NO_HINTS.allowed, True, None)

    def _slot_number(self, slot: str, field: str = "slot") -> int:
        if slot not in self._editor.slot_numbers:
            raise RequestError(
                f"The model has no slot {slot!r}. {suggest(slot, self._editor.slot_numbers)}", field
            )
        return self._editor.slot_numbers[slot]

    def _request(
        self, refuse: bool, intents: Iterable[str] | None, entries: ExtraEntries | None, now: datetime | None
    ) -> Request:
        if refuse and intents is None and entries is None and now is None:
            return self._usual
        catalogs, allowed = self._catalogs, NO_HINTS.allowed
        if intents is not None:
            chosen = {intents} if isinstance(intents, str) else set(intents)
            for name in chosen - self.intents.keys():
                raise RequestError(
                    f"The model has no intent {name!r}. {suggest(str(name), self.intents)}", "intents"
                )
            if not chosen:
                raise RequestError(
                    "The list of allowed intents is empty. Name one, or leave the list out.", "intents"
                )
            allowed = np.array([known.intent in chosen for known in self.model.classes])
        if entries:
            if not isinstance(entries, Mapping):
                raise RequestError("Give the entries by slot: {slot: [...]}.", "entries")
            extra = {self._slot_number(slot, "entries"): as_entries(given) for slot, given in entries.items()}
            if sum(map(len, extra.values())) > MAX_REQUEST_ENTRIES:
                raise RequestError(
                    f"A request may carry {MAX_REQUEST_ENTRIES:,} entries. Add more to the catalog.",
                    "entries",
                )
            catalogs = self._editor.overlaid(
                catalogs, {slot: found for slot, found in extra.items() if found}
            )
        return Request(catalogs, allowed, refuse, now)


def load(folder: str | PathLike[str]) -> Engine:
    """Open a model folder, with the catalog edits saved in it."""
    engine = _without_edits(Path(folder))
    engine.folder = Path(folder).absolute()
    engine.refresh()
    return engine


def fold_edits(folder: Path) -> None:
    """Move a folder's edits into its mapped index, if there are enough to slow loading."""
    with storage.locked(folder):
        engine = _without_edits(folder)
        if _are_many(read_edits(folder, after=engine.model.last_edit)[0]):
            engine.save(folder)


def _are_many(edits: list[Edit]) -> bool:
    return sum(len(edit.entries) for edit in edits) >= _FOLD_FROM


def _without_edits(folder: Path) -> Engine:
    model = storage.load(folder, KIND, Model)
    if not model.has_lm:
        return Engine(model)
    from ..lm import load as load_lm

    return Engine(model, load_lm(folder / _LM_FOLDER))
