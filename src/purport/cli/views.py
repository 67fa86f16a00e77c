"""Parses and evaluations, as a terminal shows them."""

import re
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..engine.results import Command, Explanation, Result

if TYPE_CHECKING:
    from ..evaluation.comparison import Comparison
    from ..evaluation.metrics import Evaluation, LabelScore

_WEAKEST = 25  # how many labels a table of scores lists
_LIKELY = 0.05  # the confidence from which a runner-up is named


def show_parses(records: list[object]) -> None:
    console = plain_console()
    for record in records:
        if isinstance(record, Result):
            _show_result(console, record)
        elif isinstance(record, Explanation):
            _show_result(console, record.result)
            _show_reasons(console, record)


def show_evaluation(figures: "Evaluation") -> None:
    from ..evaluation.summary import headline

    console = plain_console()
    for kind, scores in (("Intent", figures.intents), ("Slot", figures.slots)):
        if scores:
            console.print(_score_table(kind, scores))
    summary = Table("", Column(justify="right", style="bold"), box=None, show_header=False, padding=(0, 2))
    for name, figure in headline(figures).items():
        summary.add_row(name, figure)
    console.print(summary)
    if figures.unknown_intents:
        console.print(f"\nRight when refused, as the model lacks them: {', '.join(figures.unknown_intents)}")
    if figures.unscored_intents:
        console.print(f"\nUnscored, as no example tests them: {', '.join(figures.unscored_intents)}")


def show_comparison(comparison: "Comparison", figures: "Evaluation") -> None:
    from ..evaluation.comparison import side_by_side

    console = plain_console()
    table = Table(
        "", *(Column(name, justify="right") for name in ("The other", "This model")), box=box.SIMPLE_HEAD
    )
    for row in side_by_side(comparison.other, figures):
        table.add_row(*row)
    console.print(table)
    console.print(comparison.verdict)


def plain_console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)  # users' text is never markup


def printable(text: str) -> str:
    """Blank what a terminal would take for a command. Offsets stay as they are."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _show_result(console: Console, result: Result) -> None:
    heard = Text(printable(result.text))
    for slot in result.all_slots:
        heard.stylize("bold cyan", slot.start, slot.end)
    console.print(heard)
    if refusal := result.refusal:
        console.print(Text.assemble((f"  refused ({refusal.reason}): ", "bold red"), refusal.message))
    elif result.intent:
        console.print(_heading(result))
    if result.slots or result.needs:
        console.print(_slot_table(result))
    others = [other for other in result.ranking if other.intent != result.intent]
    if not result.refusal and (
        likely := [
            f"{other.intent} {other.confidence:.0%}" for other in others if other.confidence >= _LIKELY
        ]
    ):
        console.print(f"  runners-up: {', '.join(likely)}", style="dim")
    for command in result.then:
        console.print(Text.assemble(("  then", "dim"), _heading(command)))
        if command.slots or command.needs:
            console.print(_slot_table(command))


def _heading(command: Result | Command) -> Text:
    name = " / ".join(filter(None, (command.domain, command.intent)))
    return Text.assemble((f"  {name}", "bold green"), f"  {command.confidence:.0%}")


def _slot_table(result: Result | Command) -> Table:
    table = Table(Column(style="cyan"), box=None, show_header=False, padding=(0, 0, 0, 2))
    for slot in result.slots:
        others = "or " + ", ".join(other.value for other in slot.alternatives) if slot.alternatives else ""
        table.add_row(slot.slot, str(slot.value), slot.match or "", f"{slot.confidence:.0%}", others)
    for name in result.needs:
        table.add_row(name, "for the caller to fill")
    return table


def _show_reasons(console: Console, explanation: Explanation) -> None:
    factors = " × ".join(f"{name} {share:.0%}" for name, share in explanation.factors.items())
    console.print(f"  confidence: {factors}; the threshold is {explanation.scope_threshold:.0%}")
    console.print("  cues: " + ", ".join(f"{cue.text} {cue.weight:+.2f}" for cue in explanation.cues))
    for found in explanation.candidates:
        heard = explanation.result.text[found.start : found.end]
        how = f"{found.match}, weight {found.weight:.2f}"
        console.print(f'  "{heard}" may be the {found.slot} {found.value} ({how})')


def _score_table(kind: str, scores: "dict[str, LabelScore]") -> Table:
    columns = (Column(name, justify="right") for name in ("Examples", "Precision", "Recall", "F1"))
    caption = f"The weakest {_WEAKEST} of {len(scores)}; --json has all." if len(scores) > _WEAKEST else None
    table = Table(kind, *columns, box=box.SIMPLE_HEAD, caption=caption)
    for label, row in sorted(scores.items(), key=lambda item: item[1].f1)[:_WEAKEST]:
        table.add_row(label, str(row.support), *(f"{x:.1%}" for x in (row.precision, row.recall, row.f1)))
    return table
