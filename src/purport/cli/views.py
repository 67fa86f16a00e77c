"""A parse, as a terminal shows it."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..engine.results import Explanation, Result


def show(record: object) -> None:
    # Users' text is never markup.
    console = Console(markup=False, emoji=False, highlight=False)
    if isinstance(record, Result):
        _show_result(console, record)
    elif isinstance(record, Explanation):
        _show_result(console, record.result)
        console.print(f"  scope {record.scope:.2f}, refused under {record.scope_threshold:.2f}")
        console.print("  cues: " + ", ".join(f"{cue.text} {cue.weight:+.2f}" for cue in record.cues))
        for found in record.candidates:
            heard = record.result.text[found.start : found.end]
            how = f"{found.match}, weight {found.weight:.2f}"
            console.print(f'  "{heard}" may be the {found.slot} {found.value} ({how})')


def _show_result(console: Console, result: Result) -> None:
    heard = Text(result.text)
    for slot in result.slots:
        heard.stylize("bold cyan", slot.start, slot.end)
    console.print(heard)
    if result.refusal:
        console.print(
            Text.assemble((f"  refused ({result.refusal.reason}): ", "bold red"), result.refusal.message)
        )
    elif result.intent:
        name = " / ".join(filter(None, (result.domain, result.intent)))
        console.print(Text.assemble((f"  {name}", "bold green"), f"  {result.confidence:.0%}"))
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for slot in result.slots:
        others = "or " + ", ".join(other.value for other in slot.alternatives) if slot.alternatives else ""
        table.add_row(
            Text(slot.slot, "cyan"), str(slot.value), slot.match or "", f"{slot.confidence:.0%}", others
        )
    for name in result.needs:
        table.add_row(Text(name, "cyan"), "for the caller to fill")
    if table.rows:
        console.print(table)
    if others := ", ".join(
        f"{r.intent} {r.confidence:.0%}"
        for r in result.ranking
        if r.intent != result.intent and r.confidence >= 0.05
    ):
        console.print(f"  runners-up: {others}", style="dim")
