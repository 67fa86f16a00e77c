"""Lessons and the review queue, as a terminal shows them."""

from typing import TYPE_CHECKING

from rich import box
from rich.table import Table
from rich.text import Text

from ..engine.edits.lessons import Lesson
from ..engine.results import Result
from .views import plain_console, printable, show_parses

if TYPE_CHECKING:
    from ..teaching.outcomes import Outcome, Review

_MOST_BROKEN, _MOST_ALIKE = 10, 3


def show_outcome(outcome: "Outcome", *, saved: bool) -> None:
    console, lesson = plain_console(), outcome.lesson
    show_parses([outcome.result])
    if not outcome.learned:
        console.print("This is still not as taught.", style="bold red")
    for naming in lesson.names:
        alias = f', also said as "{naming.alias}"' if naming.alias else ""
        console.print(
            printable(
                f"The catalog of {naming.slot} {'has' if saved else 'would have'} {naming.name}{alias}."
            )
        )
    breaks = "broke" if saved else "would break"
    console.print(f"Training examples that it {breaks}: {len(outcome.broken) or 'none'}.")
    for each in outcome.broken[:_MOST_BROKEN]:
        console.print(
            printable(f"  {each.result.text}: {each.intent or 'to refuse'}, now {_reading(each.result)}")
        )
    console.print(f"Saved as lesson {lesson.id}." if saved else "Nothing was saved.", style="dim")


def show_lessons(lessons: list[Lesson]) -> None:
    from ..teaching.exporting import marked_up

    table = Table("Id", "Utterance", "Meaning", box=box.SIMPLE_HEAD)
    for lesson in lessons:
        meaning = lesson.intent or ("" if lesson.slots else "refuse")
        table.add_row(lesson.id, printable(marked_up(lesson.text, lesson.slots)), printable(meaning))
    plain_console().print(table if lessons else "There are no lessons yet.")


def show_review(review: "Review") -> None:
    console = plain_console()
    for first, *others in (group.requests for group in review.groups):
        times = first.times + sum(each.times for each in others)
        console.print(
            Text.assemble(
                (printable(first.result.text), "bold"), (f"  {_reading(first.result)}, {times}×", "dim")
            )
        )
        for each in others[:_MOST_ALIKE]:
            console.print(f"    {printable(each.result.text)}", style="dim")
        if others[_MOST_ALIKE:]:
            console.print(f"    and {len(others) - _MOST_ALIKE} more", style="dim")
    intents = Table("A new intent?", "Utterances", "Such as", box=box.SIMPLE_HEAD)
    for group in review.groups:
        if group.new_intent:
            intents.add_row(
                group.new_intent, str(len(group.requests)), printable(group.requests[0].result.text)
            )
    names = Table("A missing name?", "Slot", "Times", "Nearest entries", box=box.SIMPLE_HEAD)
    for name in review.names:
        names.add_row(printable(name.text), name.slot, str(name.times), printable(", ".join(name.nearest)))
    for table in (intents, names):
        if table.row_count:
            console.print(table)
    console.print(f"Utterances waiting: {review.waiting:,}.")


def _reading(result: Result) -> str:
    if result.refusal:
        return f"refused ({result.refusal.reason})"
    return " ".join(
        [
            result.intent or "",
            *(f"{slot.slot}={slot.value}" for slot in result.slots),
            f"{result.confidence:.0%}",
        ]
    )
