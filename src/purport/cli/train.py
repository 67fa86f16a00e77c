"""`purport init` and `purport train`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .weigh import evidence_options

if TYPE_CHECKING:
    from ..data.records import Evidence

_PATH = click.Path(path_type=Path)
_log = logging.getLogger(__name__)
threshold_option = click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    help="Refuse unless the confidence is over this. By default, training chooses it.",
)


@click.command()
@click.argument("folder", metavar="DIR", type=_PATH)
def init(folder: Path) -> None:
    """Write an example project into DIR."""
    from ..example import write_example

    write_example(folder)
    _log.info("Wrote %s. Next: purport train %s -o model", folder / "purport.yml", folder)


def _by_slot(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[Path]]:
    catalogs: dict[str, list[Path]] = {}
    for pair in pairs:
        slot, _equals, file = pair.partition("=")
        if not (slot and file):
            raise click.BadParameter(f"{pair!r} should be SLOT=FILE, such as artist=artists.csv.")
        catalogs.setdefault(slot, []).append(Path(file).expanduser())
    return catalogs


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=_PATH)
@click.option("-o", "--output", metavar="MODEL", required=True, type=_PATH, help="The model folder to write.")
@click.option(
    "--dev",
    metavar="FILE",
    type=_PATH,
    help="Labelled utterances to calibrate the confidence on. They are not trained on.",
)
@click.option(
    "--language", metavar="CODE|FILE", help="A language code or file, which overrides the project's."
)
@click.option(
    "--catalog",
    "catalogs",
    metavar="SLOT=FILE",
    multiple=True,
    callback=_by_slot,
    help="Add a catalog to a slot. You can repeat it.",
)
@evidence_options
@click.option(
    "--intents",
    type=click.Choice(["auto", "svm", "lsa"]),
    default="auto",
    show_default=True,
    help="The intent classifier.",
)
@click.option(
    "--encoder", metavar="NAME_OR_DIR", help="A pretrained sentence encoder: a Hugging Face name or a folder."
)
@click.option(
    "--tune/--no-tune",
    default=None,
    help="Whether to fine-tune the encoder. The default is to do so from 1,000 examples up.",
)
@click.option("--lm", metavar="LM", type=_PATH, help="A language model, to help choose from n-best lists.")
@threshold_option
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The random seed.")
def train(sources: tuple[Path, ...], output: Path, evidence: "Evidence", **options: Any) -> None:
    """Train a model on projects or data files.

    A SOURCE is a Purport, Rasa, Snips or hassil project, or examples as JSON Lines, a table or BIO.

    \b
      purport train assistant -o model
      purport train examples.csv --catalog artist=artists.txt -o model
    """
    from .. import storage, training
    from ..engine.model import KIND
    from ..engine.warming import warm_up
    from ..numeric.kernels import compiled

    storage.check_target(output, KIND)
    engine = training.train(*sources, **vars(evidence), **options)
    engine.save(output)
    if compiled.is_set():  # the user was told of one wait, so it covers parsing and serving too
        warm_up(engine)
    _log.info("Saved %s.", output)
