"""`purport evaluate`."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .train import train

if TYPE_CHECKING:
    from ..evaluation import Evaluation

_ROWS = 25
_OPTIONS_OF_TRAIN = ("language", "catalogs", "weighting", "intents", "encoder", "seed")


@click.command()
@click.argument(
    "paths", metavar="MODEL TEST | SOURCE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--folds", type=click.IntRange(min=2), help="Cross-validate in this many folds.  [default: 5]")
@click.option("--no-refuse", is_flag=True, help="Always take the best intent, as closed-set benchmarks do.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, even on a terminal.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Also write this HTML page.")
def evaluate(
    paths: tuple[Path, ...],
    folds: int | None,
    no_refuse: bool,
    as_json: bool,
    report: Path | None,
    **training: Any,
) -> None:
    """Score MODEL on the examples in TEST or, with no test set, cross-validate a SOURCE."""
    import msgspec

    from .. import load
    from ..data.projects.sources import read_examples, read_project
    from ..evaluation import cross_validate, run_trial, write_report
    from ..storage import MANIFEST

    if report and report.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("its name must end in .html.", param_hint="--report")
    how = {"refuse": not no_refuse, "each_catalog": report is not None}
    if len(paths) == 2 and not folds:
        source_of = click.get_current_context().get_parameter_source
        if any(source_of(name) != click.core.ParameterSource.DEFAULT for name in training):
            raise click.UsageError("The options of train are for cross-validation: MODEL is already trained.")
        trial = run_trial(load(paths[0]), read_examples(paths[1]), **how)
        title = f"{paths[0].resolve().name} on {paths[1].resolve().name}"
    elif (paths[0] / MANIFEST).exists():
        raise click.UsageError(
            f"{paths[0]} is a trained model. Give it one TEST, or cross-validate the sources it came from."
        )
    else:
        project = read_project(paths, training.pop("catalogs"), training.pop("language"))
        trial = cross_validate(project, folds or 5, **how, **training)
        title = f"{', '.join(path.resolve().name for path in paths)}, cross-validated"

    figures = trial.score()
    if as_json or not sys.stdout.isatty():
        click.echo(msgspec.json.encode(figures))
    else:
        _show(figures)
    if report:
        write_report(trial, report, title)
        logging.getLogger(__name__).info("Wrote %s", report)


evaluate.params += [option for option in train.params if option.name in _OPTIONS_OF_TRAIN]


def _show(figures: "Evaluation") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from ..evaluation.summary import headline

    console = Console(markup=False, emoji=False, highlight=False)
    for kind, scores in (("Intent", figures.intents), ("Slot", figures.slots)):
        columns = (Column(name, justify="right") for name in ("Examples", "Precision", "Recall", "F1"))
        caption = f"The weakest {_ROWS} of {len(scores)}; --json has all." if len(scores) > _ROWS else None
        table = Table(kind, *columns, box=box.SIMPLE_HEAD, caption=caption)
        for label, row in sorted(scores.items(), key=lambda item: item[1].f1)[:_ROWS]:
            table.add_row(label, str(row.support), *(f"{x:.1%}" for x in (row.precision, row.recall, row.f1)))
        if scores:
            console.print(table)
    summary = Table("", Column(justify="right", style="bold"), box=None, show_header=False, padding=(0, 2))
    for name, figure in headline(figures).items():
        summary.add_row(name, figure)
    console.print(summary)
    if figures.unknown_intents:
        console.print(f"\nRight when refused, as the model lacks them: {', '.join(figures.unknown_intents)}")
