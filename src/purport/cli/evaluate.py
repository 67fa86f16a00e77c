"""`purport evaluate`."""

import logging
import sys
from pathlib import Path
from typing import Any

import click

from .output import print_json
from .train import threshold_option, train

_OPTIONS_OF_TRAIN = ("language", "catalogs", "weighting", "intents", "encoder", "tune", "seed")


def _checked_report(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    """Check the report's place before the work, which may be long."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("its name must end in .html.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}.")
    return path


@click.command()
@click.argument(
    "paths", metavar="MODEL TEST | SOURCE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--folds", type=click.IntRange(min=2), help="Cross-validate with this many folds.  [default: 5]"
)
@click.option("--no-refuse", is_flag=True, help="Always take the best intent, as closed-set benchmarks do.")
@threshold_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, even on a terminal.")
@click.option(
    "--report",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_checked_report,
    help="Also write an HTML report to this file.",
)
@click.option(
    "--against", metavar="MODEL", type=click.Path(path_type=Path), help="Compare with another model."
)
def evaluate(
    paths: tuple[Path, ...],
    *,
    folds: int | None,
    no_refuse: bool,
    threshold: float | None,
    as_json: bool,
    report: Path | None,
    against: Path | None,
    **training: Any,
) -> None:
    """Score a model, or cross-validate a project.

    The options from --language on are those of train, and apply only to cross-validation.

    \b
      purport evaluate model test.jsonl --report report.html
      purport evaluate assistant
    """
    from msgspec.structs import asdict

    from .. import load
    from ..data.projects.sources import read_examples, read_project
    from ..evaluation import compare, cross_validate, run_trial, write_report
    from ..storage import MANIFEST

    how = {"refuse": not no_refuse, "each_catalog": report is not None, "each_threshold": report is not None}
    is_model, other = (paths[0] / MANIFEST).exists(), None
    if len(paths) == 2 and not folds:
        if paths[0].exists() and not is_model:
            raise click.UsageError(
                f"{paths[0]} is not a trained model. Train it first or, to cross-validate both, give --folds."
            )
        source_of = click.get_current_context().get_parameter_source
        if any(source_of(name) != click.core.ParameterSource.DEFAULT for name in training):
            raise click.UsageError("The options of train are for cross-validation: MODEL is already trained.")
        engines = [load(path) for path in (paths[0], against) if path]
        for engine in engines:
            engine.threshold = engine.threshold if threshold is None else threshold
        examples = read_examples(paths[1], engines[0].language)
        trial = run_trial(engines[0], examples, **how)
        title = f"{paths[0].resolve().name} on {paths[1].resolve().name}"
        if against:
            other = run_trial(engines[1], examples, refuse=not no_refuse)
            title += f", against {against.resolve().name}"
            trial.intents |= other.intents  # to lose an intent is a loss
    elif against:
        raise click.UsageError("--against compares two trained models. Give MODEL TEST --against OTHER.")
    elif is_model:
        raise click.UsageError(
            f"{paths[0]} is a trained model. Give it one TEST, or cross-validate the sources it came from."
        )
    else:
        from ..encoder import load_encoder

        project = read_project(paths, training.pop("catalogs"), training.pop("language"))
        training["encoder"] = training["encoder"] and load_encoder(training["encoder"])
        trial = cross_validate(project, folds or 5, threshold=threshold, **how, **training)
        title = f"{', '.join(path.resolve().name for path in paths)}, cross-validated"

    figures, comparison = trial.score(), other and compare(trial, other)
    if as_json or not sys.stdout.isatty():
        print_json([asdict(figures) | ({"comparison": comparison} if comparison else {})])
    else:
        from .views import show_comparison, show_evaluation

        show_evaluation(figures)
        if comparison:
            show_comparison(comparison, figures)
    if report:
        write_report(trial, report, title, against=other)
        logging.getLogger(__name__).info("Wrote %s", report)


evaluate.params += [option for option in train.params if option.name in _OPTIONS_OF_TRAIN]
