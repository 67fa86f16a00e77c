"""A trained model, with the means to save it, to edit its catalogs and to teach it."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from .. import storage
from ..catalog.layers import Catalogs
from ..data.records import Example, Value
from ..errors import RequestError
from .conversation.words import Word, words_of
from .edits.browsing import Page, page_of
from .edits.editor import EntryLike, as_entries
from .edits.journal import Action, Edit
from .edits.lessons import Lesson
from .explaining import search
from .format_1 import Model1
from .model import FORMAT, KIND, Model
from .parser import Parser
from .parsing import ParsingEngine
from .results import Candidate

if TYPE_CHECKING:
    from ..teaching.outcomes import Outcome
    from ..teaching.teacher import Teacher

_LM_FOLDER = "lm"


class SlotInfo(NamedTuple):
    name: str
    closed: bool
    type: str | None
    entity: str | None
    role: str | None
    group: str | None
    entries: int


class Engine(ParsingEngine):
    """Parses requests and keeps the catalogs current. Threads may share one."""

    @property
    def model(self) -> Model:
        return self._tutor.model

    @property
    def intents(self) -> dict[str, str | None]:
        """Each intent's domain."""
        return self._tutor.intents

    @property
    def lessons(self) -> list[Lesson]:
        """What was taught, oldest first."""
        return [*self._tutor.lessons]

    @property
    def _parser(self) -> Parser:
        return self._tutor.listener.parser

    @property
    def catalogs(self) -> Catalogs:
        """The catalogs as they are now, with every edit."""
        return self._ledger.catalogs

    @property
    def folder(self) -> Path | None:
        """Where the engine was loaded from or last saved."""
        return self._ledger.folder

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model, its edits and its lessons. Those that the folder already holds stay, and apply."""
        target = Path(folder).absolute()

        def write(model: Model) -> None:
            if self.lm:
                # Claim a new folder first, so that a kill at any point leaves a model in it.
                if not (target / storage.MANIFEST).exists():
                    storage.save(target, KIND, replace(model, has_lm=False), FORMAT)
                self.lm.save(target / _LM_FOLDER)
            storage.save(target, KIND, model, FORMAT)

        storage.check_target(target, KIND)
        with self._tutor.saving(target):
            self._ledger.save(target, write)

    @property
    def slots(self) -> dict[str, SlotInfo]:
        size = self._ledger.catalogs.size
        return {
            slot.key: SlotInfo(
                slot.name, slot.closed, slot.type, slot.entity, slot.role, slot.group, size(number)
            )
            for number, slot in enumerate(self.model.slots)
        }

    def words(self, text: str) -> list[Word]:
        """Return the text's words, with what the language says of each."""
        return words_of(text, self._parser.decoder.boxed)

    def search(self, slot: str, text: str, limit: int = 10) -> list[Candidate]:
        """Return the entries of the slot's catalog that are said, or sound, like the text."""
        if limit < 0:
            raise RequestError("The limit cannot be negative.", "limit")
        return search(self._parser, self._ledger.catalogs, self._ledger.editor.slot_number(slot), text, limit)

    def list_entries(self, slot: str, text: str = "", *, offset: int = 0, limit: int = 50) -> Page:
        """Return a page of the slot's entries, or of those that have the text in any field."""
        return page_of(self._ledger.catalogs, self._ledger.editor.slot_number(slot), text, offset, limit)

    def add_entries(self, slot: str, entries: Iterable[EntryLike], *, save: bool = False) -> int:
        """Add entries; one with a known id replaces that entry. With `save`, it is on disk on return."""
        return self._edit("add", slot, entries, save)

    def remove_entries(self, slot: str, entries: Iterable[EntryLike], *, save: bool = False) -> int:
        """Remove entries, by id where one is given and else by name. Return how many went."""
        return self._edit("remove", slot, entries, save)

    def replace_entries(self, slot: str, entries: Iterable[EntryLike], *, save: bool = False) -> int:
        """Make these entries the slot's whole catalog."""
        return self._edit("replace", slot, entries, save)

    def teach(
        self,
        text: str,
        intent: str | None,
        *,
        save: bool = False,
        new: bool = False,
        context: str = "",
        fixed: Mapping[str, Value] | None = None,
        dry_run: bool = False,
    ) -> "Outcome":
        """Learn what a text means, or with no intent to refuse it. Mark its slots as [words](slot).

        `new` allows an intent that the model lacks. `fixed` has the slot values that the wording implies.
        With `save`, the lesson is on disk on return. `dry_run` only tells what it would do.
        """
        from ..teaching.drafting import read_marked, with_implied

        example = with_implied(self, read_marked(text, intent, context), fixed)
        return self.teach_many([example], save=save, new=new, dry_run=dry_run)[0]

    def teach_many(
        self, examples: Iterable[Example], *, save: bool = False, new: bool = False, dry_run: bool = False
    ) -> "list[Outcome]":
        """Learn from several examples in the time of one."""
        return self._teacher().teach([*examples], save=save, new=new, dry_run=dry_run)

    def forget(self, *ids: str, save: bool = False, keep_names: bool = False) -> None:
        """Undo the lessons with these ids, and take out of the catalogs the names that they put there."""
        self._teacher().forget(ids, save=save, keep_names=keep_names)

    def refresh(self) -> bool:
        """Take in the edits and lessons that others saved to the folder. Return whether there were any."""
        return self._ledger.refresh() | self._tutor.refresh()

    def without_catalog(self, slot: str) -> "Engine":
        """Return an engine for which the slot's catalog is empty, to measure what it contributes."""
        other = Engine(self.model, self.lm)
        other.threshold = self.threshold
        other._ledger.catalogs = self._ledger.catalogs.without_slot(self._ledger.editor.slot_number(slot))
        return other

    def _teacher(self) -> "Teacher":
        from ..teaching.teacher import Teacher  # it trains, which parsing never needs

        def understudy(model: Model) -> Engine:
            other = Engine(model)
            other.threshold, other._ledger.catalogs = self.threshold, self._ledger.catalogs
            return other

        return Teacher(self, self._tutor, understudy)

    def _edit(self, action: Action, slot: str, entries: Iterable[EntryLike], save: bool) -> int:
        number = self._ledger.editor.slot_number(slot)
        edit = Edit(token_hex(12), action, slot, as_entries(entries), joins=True)
        before, after = self._ledger.edit(edit, save=save)
        return before.size(number) - after.size(number) if action == "remove" else len(edit.entries)


def load(folder: str | PathLike[str]) -> Engine:
    """Open a model folder, with the catalog edits and the lessons saved in it."""
    engine = _without_edits(Path(folder))
    engine._ledger.folder = Path(folder).absolute()
    engine.refresh()
    return engine


def _without_edits(folder: Path) -> Engine:
    model: Any = storage.load(folder, KIND, Model1, Model)
    if isinstance(model, Model1):
        model = model.migrated()
    if not model.has_lm:
        return Engine(model)
    from ..lm import load as load_lm

    return Engine(model, load_lm(folder / _LM_FOLDER))
