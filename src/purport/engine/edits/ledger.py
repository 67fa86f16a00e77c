"""Keeps an engine's catalogs and its folder's journal in step, with other processes editing too."""

import os
from collections.abc import Callable
from pathlib import Path
from threading import RLock

from msgspec.structs import replace

from ... import storage
from ...catalog.layers import Catalogs, Layer
from ...errors import ModelError, RequestError
from ..model import Model
from .editor import Editor
from .journal import JOURNAL, START, Bookmark, Edit, append_edits, read_edits

_FOLD_FROM = 20_000  # edited entries; below this, replaying them on load is quick


class Ledger:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.editor = Editor(model)
        self.catalogs = _unedited(model)
        self.folder: Path | None = None
        self.lock = RLock()
        self._unsaved: list[Edit] = []
        self._journal_end = START

    def edit(self, edit: Edit, *, save: bool) -> tuple[Catalogs, Catalogs]:
        """Apply an edit. Return the catalogs before and after it."""
        with self.lock:
            if save:
                return self._edit_durably(edit)
            before, self.catalogs = self.catalogs, self.editor.apply(self.catalogs, [edit])
            self._unsaved.append(edit)
            return before, self.catalogs

    def home(self, what: str) -> Path:
        """Return the folder in which to save something."""
        if self.folder is None:
            raise RequestError(f"This engine has no folder to save {what} in. Call save(folder) first.")
        if not (self.folder / storage.MANIFEST).exists():
            raise ModelError(f"{self.folder} no longer holds a model to save {what} in. Call save(folder).")
        return self.folder

    def _edit_durably(self, edit: Edit) -> tuple[Catalogs, Catalogs]:
        with storage.locked(folder := self.home("an edit")):
            self.refresh()
            before, after = self.catalogs, self.editor.apply(self.catalogs, [edit])
            self._journal_end = append_edits(folder, [*self._unsaved, edit], self._journal_end)
        self.catalogs, self._unsaved = after, []
        return before, after

    def save_edits(self, folder: Path) -> None:
        """Write the edits that were not saved. Call this under the folder's lock, after `refresh`."""
        self._journal_end, self._unsaved = append_edits(folder, self._unsaved, self._journal_end), []

    def refresh(self) -> bool:
        """Take in the edits that others saved. Return whether there were any."""
        with self.lock:
            if not self.folder or not (self.folder / storage.MANIFEST).exists():
                return False
            rewritten = not self._journal_end.fits(self.folder)
            since = START if rewritten else self._journal_end
            edits, end, skipped = read_edits(self.folder, since=since, after=self.model.last_edit)
            # If the model arrived before its journal was whole, edits that it holds were replayed over it.
            anew = rewritten or (skipped and since != START)
            if edits or anew:
                catalogs = _unedited(self.model) if anew else self.catalogs
                self.catalogs = self.editor.apply(catalogs, [*edits, *self._unsaved])
            self._journal_end = end
            return bool(edits) or anew

    def save(self, folder: Path, write: Callable[[Model], None]) -> None:
        """Make `folder` the home of the model and its edits, which follow those that it already holds."""
        with self.lock, storage.locked(folder):
            theirs, end, _ = read_edits(folder)
            saved = theirs if folder == self.folder else read_edits(self.folder).edits if self.folder else []
            known = {edit.id for edit in theirs}
            ours = [edit for edit in (*saved, *self._unsaved) if edit.id not in known]
            model, pending = self._base_for([*theirs, *ours], saved)
            current = (folder, end) == (self.folder, self._journal_end) and model is self.model
            catalogs = self.catalogs if current else self.editor.apply(_unedited(model), pending)
            if sum(len(edit.entries) for edit in pending) >= _FOLD_FROM:
                model = replace(model, index=self.editor.fold(catalogs), last_edit=pending[-1].id)
                catalogs = _unedited(model)
            self._journal_end = _write_both(folder, lambda: write(model), ours, end)
            self.model, self.catalogs, self.folder, self._unsaved = model, catalogs, folder, []

    def _base_for(self, journal: list[Edit], saved: list[Edit]) -> tuple[Model, list[Edit]]:
        """Return the model to keep beside a journal, and the journal's edits that its index lacks."""
        if self.folder and not self._journal_end.fits(self.folder):  # only this engine has its edits now
            return replace(self.model, index=self.editor.fold(self.catalogs), last_edit=""), journal
        ids = [edit.id for edit in journal]
        folded = ids.index(self.model.last_edit) + 1 if self.model.last_edit in ids else 0
        if {edit.id for edit in saved}.issuperset(ids[:folded]):
            return self.model, journal[folded:]
        return replace(self.model, last_edit=""), journal  # others' edits come before those folded in


def would_fold(folder: Path, model: Model, more: int) -> bool:
    """Tell whether the folder's edits, with `more` entries, would slow loading and so belong in the index."""
    edits = read_edits(folder, after=model.last_edit).edits
    return sum(len(edit.entries) for edit in edits) + more >= _FOLD_FROM


def _write_both(folder: Path, write_model: Callable[[], None], edits: list[Edit], end: Bookmark) -> Bookmark:
    """Journal first, so that no model holds an edit that a retrain would drop. Return the journal's end."""
    if not (folder / storage.MANIFEST).exists():  # a journal alone would look like someone else's folder
        write_model()
        return append_edits(folder, edits, end)
    new_end = append_edits(folder, edits, end)
    try:
        write_model()
    except ModelError:
        if edits:
            os.truncate(folder / JOURNAL, end.offset)
        raise
    return new_end


def _unedited(model: Model) -> Catalogs:
    return Catalogs((Layer(model.index),))
