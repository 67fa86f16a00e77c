"""A trained model, ready to parse."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from os import PathLike
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from .. import storage
from ..catalog.layers import Catalogs
from ..data.records import Example, Hypothesis, Value
from ..errors import RequestError
from ..numeric.kernels import cores
from .conversation.listener import Listener
from .conversation.lists import parse_list
from .conversation.topics import Previous, as_result
from .conversation.words import Word, words_of
from .decoding.layout import NO_HINTS
from .edits.browsing import Page, page_of
from .edits.editor import EntryLike, ExtraEntries, as_entries
from .edits.journal import Action, Edit
from .edits.ledger import Ledger
from .edits.lessons import Lesson
from .edits.tutor import Tutor
from .explaining import explain, search
from .format_1 import Model1
from .model import FORMAT, KIND, Model
from .nbest.choosing import Rescorer, measure, read_nbest
from .nbest.hypotheses import HypothesisLike, as_hypotheses
from .parser import Parser
from .request import Request, allowed_classes, checked_threshold
from .results import Candidate, Explanation, Result
from .standings import MOST_EXPLAINED, ListExplanation, standings

if TYPE_CHECKING:
    from ..ctc.alphabet import Labels
    from ..ctc.audio import Audio
    from ..ctc.recognizer import Recognizer
    from ..lm import History, LanguageModel
    from ..teaching.outcomes import Outcome
    from ..teaching.teacher import Teacher

_LM_FOLDER = "lm"
_BATCH = 512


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
        self.language, self.lm = model.language, lm
        self.threshold = model.threshold  # the confidence over which to act, unless a call gives another
        self._ledger = Ledger(replace(model, has_lm=lm is not None))
        self._tutor = Tutor(self._ledger)  # a lesson replaces its listener, so a call takes that only once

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

    def parse(
        self,
        text: str,
        *,
        context: str = "",
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Return what the text means.

        `context` is the previous intent or prompt, as the training rows gave it. `intents` limits the choice.
        `previous` is the result before this one, which a follow-up such as "turn it off" leans on.
        `threshold` is the confidence over which to act, in place of the model's own.
        `entries` adds to the catalogs for this request alone. Dates and times are relative to `now`.
        """
        listener, request = self._request(refuse, threshold, intents, entries, now)
        before = None if previous is None else as_result(previous)
        return listener.parse((text,), (context,) if context else None, request, before)[0]

    def parse_many(
        self,
        texts: Iterable[str],
        *,
        contexts: Iterable[str] | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> list[Result]:
        """Return what `parse` would for each text, using every core."""
        if isinstance(texts, str):
            raise RequestError("parse_many takes a list of texts. For one, call parse.")
        listener, request = self._request(refuse, threshold, intents, entries, now)
        batch, given = list(texts), None if contexts is None else list(contexts)
        if given is not None and len(given) != len(batch):
            raise RequestError(
                f"There are {len(batch)} texts but {len(given)} contexts. Give one for each.", "contexts"
            )

        def parse(start: int) -> list[Result]:
            return listener.parse(
                batch[start : start + _BATCH], given and given[start : start + _BATCH], request, None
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
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Make one decision from a recognizer's alternatives: texts, or texts with log scores.

        `history` is the conversation so far, from `lm.start` and `lm.advance_text`, if the model has an `lm`.
        """
        listener, request = self._request(refuse, threshold, intents, entries, now)
        return self._choose(
            listener, request, as_hypotheses(hypotheses), context=context, previous=previous, history=history
        )

    def parse_ctc(
        self,
        logprobs: Any,
        labels: "Labels",
        *,
        history: "History | None" = None,
        context: str = "",
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Result:
        """Decide from a CTC recognizer's frames by labels, listening for the project's wordings and names."""
        from .speech.transcriber import transcribe  # so that those who parse text never load it

        listener, request = self._request(refuse, threshold, intents, entries, now)
        heard = transcribe(listener.parser, logprobs, labels, request)
        request = replace(request, catalogs=heard.catalogs)
        return heard.marked(
            self._choose(
                listener, request, heard.hypotheses, context=context, previous=previous, history=history
            )
        )

    def parse_audio(self, audio: "Audio", recognizer: "Recognizer", **options: Any) -> Result:
        """Decide from a recording: a file's path or bytes, or (samples, rate). Options are `parse_ctc`'s."""
        return self.parse_ctc(recognizer.frames(audio), recognizer.labels, **options)

    def _choose(
        self,
        listener: Listener,
        request: Request,
        listed: list[Hypothesis],
        *,
        context: str,
        previous: Previous | None,
        history: "History | None",
    ) -> Result:
        before = None if previous is None else as_result(previous)
        if result := parse_list(listener, listed, context, request, before):
            return result
        rescorer = Rescorer(self.lm, history or self.lm.start()) if self.lm else None
        frame = read_nbest(listener.parser, listed, context, request, rescorer)
        return listener.reconsider(frame, request, before) or listener.parser.judge.conclude(frame, request)

    def explain(
        self,
        text: str,
        *,
        context: str = "",
        previous: Previous | None = None,
        refuse: bool = True,
        threshold: float | None = None,
        intents: Iterable[str] | None = None,
        entries: ExtraEntries | None = None,
        now: datetime | None = None,
    ) -> Explanation:
        """Parse, and say why the result came out as it did."""
        listener, request = self._request(refuse, threshold, intents, entries, now)
        before = None if previous is None else as_result(previous)
        result = listener.parse((text,), (context,) if context else None, request, before)[0]
        return explain(listener.parser, result, context, request)

    def explain_nbest(
        self, hypotheses: Iterable[HypothesisLike], *, history: "History | None" = None, **options: Any
    ) -> ListExplanation:
        """As `parse_nbest`, and say how each hypothesis fared."""
        listed = as_hypotheses(hypotheses)
        result = self.parse_nbest(listed, history=history, **options)
        alone = [self.parse(each.text, **options) for each in listed[:MOST_EXPLAINED]]
        threshold, intents, entries, now = map(options.get, ("threshold", "intents", "entries", "now"))
        listener, request = self._request(options.get("refuse", True), threshold, intents, entries, now)
        rescorer = Rescorer(self.lm, history or self.lm.start()) if self.lm else None
        measured = measure(listener.parser, listed, options.get("context", ""), request, rescorer)
        weights = listener.parser.model.nbest_weights
        return ListExplanation(
            result, standings(listed, alone, result, measured, weights=weights, threshold=request.threshold)
        )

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

    def _request(
        self,
        refuse: bool,
        threshold: float | None,
        intents: Iterable[str] | None,
        entries: ExtraEntries | None,
        now: datetime | None,
    ) -> tuple[Listener, Request]:
        listener, catalogs = self._tutor.listener, self._ledger.catalogs
        if entries:
            catalogs = self._ledger.editor.for_request(catalogs, entries)
        allowed = NO_HINTS.allowed if intents is None else allowed_classes(listener.parser.model, intents)
        threshold = self.threshold if threshold is None else checked_threshold(threshold)
        return listener, Request(catalogs, allowed, threshold, refuse, now)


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
