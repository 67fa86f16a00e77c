"""Teaches an engine, and tells what came of it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack

from msgspec.structs import replace

from ..data.records import Example, Span, is_literal
from ..engine.edits.lessons import Lesson
from ..engine.edits.tutor import Tutor
from ..engine.engine import Engine
from ..engine.limits import MAX_CHARACTERS
from ..engine.model import Model
from ..engine.results import Result
from ..errors import RequestError
from ..evaluation.trials import run_trial
from ..evaluation.verdicts import judge
from .drafting import draft
from .naming import add_name, handed_on, names_needed, remove_name
from .outcomes import Breakage, Outcome
from .wordings import wordings


class Teacher:
    def __init__(self, engine: Engine, tutor: Tutor, engine_with: Callable[[Model], Engine]) -> None:
        """`engine_with` makes an engine that has this one's catalogs and another model."""
        self._engine, self._tutor, self._engine_with = engine, tutor, engine_with

    def teach(self, examples: Sequence[Example], *, save: bool, new: bool, dry_run: bool) -> list[Outcome]:
        engine, tutor = self._engine, self._tutor
        if tutor.trained.schooling is None:
            raise RequestError(
                "Purport 0.1 trained this model and kept no examples. To teach it, train it again."
            )
        if not examples:
            return []
        with tutor.changing(save=save and not dry_run):
            drafts = [draft(engine, tutor.trained, example, new=new) for example in examples]
            model = tutor.fit([*tutor.lessons, *drafts])
            taught, lessons = self._engine_with(model), []
            for lesson in drafts:
                lessons.append(replace(lesson, names=tuple(names_needed(taught, lesson))))
                for naming in lessons[-1].names:
                    add_name(taught, naming, save=False)
            results = _tried(taught, [lesson.example() for lesson in lessons])
            broken = _broken(engine, taught, lessons)
            if not dry_run:
                self._keep(lessons, model, save=save)
        return [Outcome(lesson, *result, broken) for lesson, result in zip(lessons, results, strict=True)]

    def _keep(self, lessons: list[Lesson], model: Model, *, save: bool) -> None:
        """The names go first, so that no kill leaves a lesson without them."""
        with ExitStack() as undoing:
            for naming in (naming for lesson in lessons for naming in lesson.names):
                add_name(self._engine, naming, save=save)
                undoing.callback(remove_name, self._engine, naming, save=save)
            self._tutor.change([*self._tutor.lessons, *lessons], model, save=save)
            undoing.pop_all()

    def forget(self, ids: Collection[str], *, save: bool, keep_names: bool) -> None:
        engine, tutor = self._engine, self._tutor
        with tutor.changing(save=save):
            for unknown in set(ids) - {lesson.id for lesson in tutor.lessons}:
                raise RequestError(f"There is no lesson {unknown!r}. It may have been undone already.", "ids")
            names = [naming for lesson in tutor.lessons if lesson.id in ids for naming in lesson.names]
            lessons = [lesson for lesson in tutor.lessons if lesson.id not in ids]
            lessons, unused = (lessons, []) if keep_names else handed_on(names, lessons)
            tutor.change(lessons, tutor.fit(lessons), save=save)
            for naming in reversed(unused):
                remove_name(engine, naming, save=save)


def _tried(engine: Engine, examples: Sequence[Example]) -> list[tuple[Result, bool]]:
    """A typed slot may take in more than was marked, such as its unit."""
    trial, typed = run_trial(engine, examples), {slot.name for slot in engine.slots.values() if slot.type}

    def widened(span: Span, result: Result) -> Span:
        for slot in result.slots:
            if slot.slot == span.slot in typed and slot.start <= span.start and span.end <= slot.end:
                return replace(span, start=slot.start, end=slot.end)
        return span

    labels = [
        replace(example, slots=tuple(widened(span, result) for span in example.slots))
        for example, result in zip(trial.examples, trial.results, strict=True)
    ]
    return [(verdict.result, verdict.frame_right) for verdict in judge(labels, trial.results, trial.intents)]


def _broken(before: Engine, after: Engine, lessons: Sequence[Lesson]) -> list[Breakage]:
    """Of a template's examples, those with made-up names are left out."""
    known, corrected = before.model.examples(), set(wordings(lessons))
    examples = [
        _as_heard(example)
        for example, wording in zip(known, wordings(known), strict=True)
        if wording not in corrected
        and len(example.text) <= MAX_CHARACTERS
        and not any(span.unlisted for span in example.slots)
    ]
    pairs = zip(examples, _tried(before, examples), _tried(after, examples), strict=True)
    return [
        Breakage(example.intent, result)
        for example, (earlier, was_right), (result, is_right) in pairs
        if was_right and (not is_right or _entries(earlier) - _entries(result))
    ]


def _as_heard(example: Example) -> Example:
    """A template's examples spell each name as it is listed, which requests seldom do."""
    lower = example.text.lower()
    same = is_literal(example) or len(lower) != len(example.text)
    return replace(example, text=example.text if same else lower)


def _entries(result: Result) -> set[str]:
    """Labels seldom say which entry they mean, so the one that was found before counts as right."""
    return {slot.id for slot in result.slots if slot.id and not result.refusal}
