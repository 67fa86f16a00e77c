"""Keeps an engine's lessons, the model fitted with them, and its folder in step.

The trained model is never changed. The one fitted with the lessons lies beside it, without the catalogs'
index, and only saves time: whenever it is missing or stale, it is fitted again from the lessons.
"""

import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct, json
from msgspec.structs import replace
from xxhash import xxh3_128_hexdigest

from ... import storage
from ...catalog.index import build_index
from ...errors import ModelError
from ..conversation.listener import Listener
from ..model import Model
from ..parser import Parser
from .ledger import Ledger
from .lessons import LESSONS, Lesson, decode_lessons, read_lessons, write_lessons

if TYPE_CHECKING:
    from ...teaching.refitting import Groundwork

TAUGHT, _KIND = "taught", "taught model"


class _Taught(Struct):
    source: str  # a digest of the trained model and the lessons
    model: Model


class Tutor:
    """Any thread may read the attributes. `listener` holds all that a parse needs of the model."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._saved: list[Lesson] = []
        self._file = b""  # that they were read from
        self._groundwork: Groundwork | None = None
        self._adopt([], ledger.model)

    @property
    def trained(self) -> Model:
        return self._ledger.model

    @property
    def model(self) -> Model:
        return self._with_index(self._fitted) if self.lessons else self._ledger.model

    def fit(self, lessons: list[Lesson]) -> Model:
        if not lessons:
            return self.trained
        from ...teaching.refitting import groundwork_of, refit  # it trains, which parsing never needs

        self._groundwork = self._groundwork or groundwork_of(self.trained)
        return refit(self.trained, lessons, self._groundwork)

    @contextmanager
    def changing(self, *, save: bool) -> Iterator[None]:
        """Hold off other changes to the lessons: with `save`, those of other processes too."""
        with self._ledger.lock, storage.locked(self._ledger.home("a lesson")) if save else nullcontext():
            if save:
                self._ledger.refresh()
                self.refresh()
            yield

    def change(self, lessons: list[Lesson], model: Model, *, save: bool) -> None:
        """Let a model that `fit` gave take over. Call this while `changing`."""
        if save:
            self._ledger.save_edits(folder := self._ledger.home("a lesson"))  # lessons may need their names
            self._write(folder, lessons, model)
        self._adopt(lessons, model)

    def refresh(self) -> bool:
        """Take in the lessons that others saved or undid. Return whether there were any."""
        with self._ledger.lock:
            folder = self._ledger.folder
            if not folder or (file := read_lessons(folder)) == self._file:
                return False
            if not (folder / storage.MANIFEST).exists():
                return False
            theirs = decode_lessons(file, folder)
            lessons = self._merged(theirs, self._saved)
            self._adopt(lessons, self._model_for(lessons, folder))
            self._saved, self._file = theirs, file
            return True

    @contextmanager
    def saving(self, folder: Path) -> Iterator[None]:
        """Save the lessons after the block has saved the trained model. They follow those of the folder."""
        with self._ledger.lock, storage.locked(folder):
            file = read_lessons(folder)
            theirs = decode_lessons(file, folder)
            lessons = self._merged(theirs, self._saved if folder == self._ledger.folder else [])
            model = self._model_for(lessons, folder)
            yield
            if lessons or theirs:
                self._write(folder, lessons, model)
            else:
                self._saved, self._file = [], file
            if lessons != self.lessons:
                self._adopt(lessons, model)

    def _merged(self, theirs: list[Lesson], saved: list[Lesson]) -> list[Lesson]:
        """Return a folder's lessons, with what changed here since it held those in `saved`."""
        undone = {each.id for each in saved} - {each.id for each in self.lessons}
        known = {each.id for each in (*theirs, *saved)}
        kept = [each for each in theirs if each.id not in undone]
        return kept + [each for each in self.lessons if each.id not in known]

    def _model_for(self, lessons: list[Lesson], folder: Path) -> Model:
        if lessons == self.lessons:
            return self.model
        if lessons:
            with suppress(ModelError):
                taught = storage.load(folder / TAUGHT, _KIND, _Taught)
                if taught.source == self._digest(lessons):
                    return self._with_index(taught.model)
            logging.getLogger(__name__).info("Fitting the lessons in %s again.", folder / LESSONS)
        return self.fit(lessons)

    def _write(self, folder: Path, lessons: list[Lesson], model: Model) -> None:
        """Replacing the file of lessons is the one step that counts."""
        if lessons:
            bare = replace(model, index=build_index([], model.core.language, model.language_file))
            storage.save(folder / TAUGHT, _KIND, _Taught(self._digest(lessons), bare))
        self._saved, self._file = lessons, write_lessons(folder, lessons)
        if not lessons:
            shutil.rmtree(folder / TAUGHT, ignore_errors=True)

    def _adopt(self, lessons: list[Lesson], model: Model) -> None:
        self.listener = Listener(Parser.in_full(model))
        self.intents = {known.intent: known.domain for known in model.classes if known.intent is not None}
        self._fitted, self.lessons = model, lessons

    def _with_index(self, model: Model) -> Model:
        trained = self.trained
        return replace(model, index=trained.index, last_edit=trained.last_edit, has_lm=trained.has_lm)

    def _digest(self, lessons: list[Lesson]) -> str:
        """Leave out the index, which may be huge, and changes when edits are folded into it."""
        model = self.trained
        parts = [
            getattr(model, name) for name in model.__struct_fields__ if name not in ("index", "last_edit")
        ]
        text = json.encode([parts, lessons], enc_hook=_digest_of)
        return xxh3_128_hexdigest(re.sub(rb"\.0\b", b"", text))  # loading turns some whole numbers to floats


def _digest_of(array: np.ndarray | np.generic) -> object:
    return array.item() if isinstance(array, np.generic) else xxh3_128_hexdigest(array.tobytes())
