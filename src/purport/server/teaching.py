"""The routes for lessons and the review queue. All need the token, as they hold what people said."""

from typing import Annotated

from msgspec import Meta, Struct
from starlette.responses import Response

from ..data.records import Example, Span, Value
from ..engine.edits.lessons import Lesson
from ..engine.engine import Engine
from ..teaching.drafting import read_marked, with_implied
from ..teaching.outcomes import Outcome, Review
from ..teaching.queue import MAX_SIZE, Heard
from .messages import MAX_BATCH, Message, Text
from .routing import Endpoint
from .service import Service

_MOST_LESSONS = 200

New = Annotated[bool, Meta(description="Allows an intent that the model lacks.")]
DryRun = Annotated[bool, Meta(description="Only tell what teaching would do.")]


class Correction(Message):
    text: Annotated[
        Text, Meta(description="With its slots marked as [words](slot), unless `slots` is given.")
    ]
    intent: Annotated[Text | None, Meta(description="Null for a text to refuse.")]
    slots: Annotated[list[Span], Meta(max_length=1000)] | None = None
    context: Text = ""
    fixed: (
        Annotated[dict[Text, Value], Meta(max_length=1000, description="What the wording implies.")] | None
    ) = None


class Teaching(Correction, kw_only=True):
    new: New = False
    dry_run: DryRun = False


class Teachings(Message):
    lessons: Annotated[list[Correction], Meta(min_length=1, max_length=_MOST_LESSONS)]
    new: New = False
    dry_run: DryRun = False


class Outcomes(Struct):
    outcomes: list[Outcome]


class Undoing(Message):
    ids: Annotated[list[Text], Meta(min_length=1, max_length=MAX_BATCH)]


class Dismissal(Message):
    requests: Annotated[list[Heard], Meta(max_length=MAX_SIZE)]


class Lessons(Struct):
    lessons: list[Lesson]


async def teach(service: Service, body: Teaching) -> Outcome:
    """Learn what a text means. The lesson is on disk before the reply, and outlasts retraining."""
    batch = Teachings(lessons=[body], new=body.new, dry_run=body.dry_run)
    return (await teach_batch(service, batch)).outcomes[0]


async def teach_batch(service: Service, body: Teachings) -> Outcomes:
    """Learn several lessons in the time of one: all of them, or none."""

    def example(engine: Engine, given: Correction) -> Example:
        if given.slots is None:
            return with_implied(engine, read_marked(given.text, given.intent, given.context), given.fixed)
        return with_implied(
            engine,
            Example(given.text, given.intent, slots=(*given.slots,), context=given.context),
            given.fixed,
        )

    def change(engine: Engine) -> list[Outcome]:
        examples = [example(engine, given) for given in body.lessons]
        return engine.teach_many(examples, save=True, new=body.new, dry_run=body.dry_run)

    return Outcomes(await service.change(change))


async def list_lessons(service: Service) -> Lessons:
    """List the lessons, oldest first."""
    return Lessons(service.engine.lessons)


async def undo_lessons(service: Service, body: Undoing) -> Lessons:
    """Undo lessons, and list those that are left."""
    await service.change(lambda engine: engine.forget(*body.ids, save=True))
    return Lessons(service.engine.lessons)


def export_lessons(service: Service) -> Response:
    """Give the lessons as a project file, in YAML."""
    from ..teaching import exporting

    return Response(exporting.export_lessons(service.engine), media_type="text/plain")


def review(service: Service) -> Review:
    """Group the refused and doubtful requests that `serve --review` kept, the most useful first."""
    from ..teaching import reviewing

    return reviewing.review(service.engine, service.collector.waiting())


def dismiss(service: Service, body: Dismissal) -> Review:
    """Hide requests from the review, and give what is left of it."""
    service.collector.dismiss(body.requests)
    return review(service)


ENDPOINTS = [
    Endpoint("/v1/teach", teach, edits=True),
    Endpoint("/v1/teach/batch", teach_batch, edits=True),
    Endpoint("/v1/lessons", list_lessons, edits=True),
    Endpoint("/v1/lessons/undo", undo_lessons, edits=True),
    Endpoint("/v1/lessons/export", export_lessons, edits=True),
    Endpoint("/v1/review", review, edits=True),
    Endpoint("/v1/review/dismiss", dismiss, edits=True),
]
