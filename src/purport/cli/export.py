"""`purport export`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ..engine.speech.exports import Style

_MODEL = click.argument("model", type=click.Path(path_type=Path))
_COUNT = click.IntRange(min=1)


@click.group()
def export() -> None:
    """Bias a speech recognizer toward your project.

    \b
      purport export hotwords model
      purport export arpa model -o assistant.arpa
    """


@export.command()
@_MODEL
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.",
)
@click.option(
    "--limit", type=_COUNT, default=50_000, show_default=True, help="The most entries to take from each slot."
)
def arpa(model: Path, output: Path, limit: int) -> None:
    """Write an ARPA language model.

    It is a trigram model of MODEL's examples and catalogs, for KenLM, PocketSphinx or Kaldi.
    """
    from ..engine.engine import load
    from ..engine.speech.exports import export_arpa

    export_arpa(load(model), output, limit=limit)


@export.command()
@_MODEL
@click.option(
    "--for",
    "style",
    type=click.Choice(["whisper", "sherpa-onnx"]),
    default="whisper",
    show_default=True,
    help="The recognizer.",
)
@click.option(
    "--limit",
    type=_COUNT,
    default=1000,
    show_default=True,
    help="The most names to print. Fewer may fit in Whisper's prompt.",
)
def hotwords(model: Path, style: "Style", limit: int) -> None:
    """Print catalog names for a recognizer to listen for.

    Names that users are likely to ask for, and that have unusual words, come first.
    """
    from ..engine.engine import load
    from ..engine.speech import exports

    click.echo(exports.hotwords(load(model), style, limit=limit).rstrip("\n").encode())
