"""`purport export`."""

from pathlib import Path
from typing import Any

import click

_MODEL = click.argument("model", type=click.Path(path_type=Path))
_COUNT = click.IntRange(min=1)


@click.group()
def export() -> None:
    """Tell another speech recognizer what a model expects to hear."""


@export.command()
@_MODEL
@click.option("-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--limit", type=_COUNT, default=50_000, show_default=True, help="Entries of each slot.")
def arpa(model: Path, output: Path, limit: int) -> None:
    """Write MODEL's wordings and names as an ARPA trigram model, for KenLM, PocketSphinx or Kaldi."""
    from ..engine.engine import load
    from ..engine.speech.exports import export_arpa

    export_arpa(load(model), output, limit=limit)


@export.command()
@_MODEL
@click.option(
    "--for", "style", type=click.Choice(["whisper", "sherpa-onnx"]), default="whisper", show_default=True
)
@click.option("--limit", type=_COUNT, default=1000, show_default=True, help="Whisper's prompt holds fewer.")
def hotwords(model: Path, style: Any, limit: int) -> None:
    """Print the names in MODEL's catalogs that most need a recognizer's attention, best first."""
    from ..engine.engine import load
    from ..engine.speech import exports

    click.echo(exports.hotwords(load(model), style, limit=limit).rstrip("\n").encode())
