"""`purport parse`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from .train import threshold_option

_MOST_PIPED = 2**30  # bytes, which no recording within the limit of length has

recognizer_option = click.option(
    "--recognizer", metavar="NAME_OR_DIR", help="A CTC speech recognizer in ONNX, on the hub or in a folder."
)


def _moment(_: click.Context, __: click.Parameter, text: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(text) if text else None
    except ValueError as error:
        raise click.BadParameter("Write it in ISO 8601, such as 2030-05-17T09:30+02:00.") from error


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("text", required=False)
@click.option(
    "--jsonl",
    is_flag=True,
    help='Lines are objects: "nbest" or "text", and maybe "context" and "conversation".',
)
@click.option(
    "--audio",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Parse this recording, in place of TEXT.",
)
@recognizer_option
@click.option("--no-refuse", is_flag=True, help="Always give the best intent.")
@threshold_option
@click.option("--context", default="", help="The previous intent or prompt.")
@click.option("--intent", "intents", multiple=True, help="Allow only this intent. May be repeated.")
@click.option("--now", metavar="TIME", callback=_moment, help="What dates and times are relative to.")
@click.option("--explain", is_flag=True, help="Also show why TEXT came out as it did.")
@click.option("--readable", is_flag=True, help="Show results as on a terminal, in place of JSON.")
def parse(
    model: Path,
    *,
    text: str | None,
    jsonl: bool,
    audio: str | None,
    recognizer: str | None,
    no_refuse: bool,
    context: str,
    intents: tuple[str, ...],
    explain: bool,
    readable: bool,
    **options: Any,
) -> None:
    """Parse TEXT, a recording, or each line of standard input.

    Lines typed at a terminal follow each other, as do those of --jsonl with the same "conversation".
    A line that cannot be read gets {"error": ...} in its place, and the exit status is then 1.
    """
    if explain and (text is None or jsonl):
        raise click.UsageError("--explain needs a plain TEXT.")
    if (audio is None) != (recognizer is None) or (audio is not None and (text is not None or jsonl)):
        raise click.UsageError("Give --audio and --recognizer together, with neither TEXT nor --jsonl.")
    from ..engine.engine import load
    from .lines import LineParser, arriving_lines

    engine = load(model)
    options |= {"refuse": not no_refuse, "intents": intents or None}
    if audio is not None and recognizer is not None:
        from ..ctc.recognizer import Recognizer

        recording = sys.stdin.buffer.read(_MOST_PIPED) if audio == "-" else audio
        _print([engine.parse_audio(recording, Recognizer(recognizer), context=context, **options)], readable)
        return
    if text is not None and not jsonl:
        _print([(engine.explain if explain else engine.parse)(text, context=context, **options)], readable)
        return
    parser = LineParser(engine, jsonl, context, options, typed=sys.stdin.isatty())
    for lines in arriving_lines() if text is None else [[text]]:
        _print(parser.answers(lines), readable)
    sys.exit(1 if parser.failures else 0)


def _print(records: list[Any], readable: bool) -> None:
    if readable or sys.stdout.isatty():
        from .views import show_parses

        show_parses(records)
    else:
        from msgspec import json

        sys.stdout.buffer.write(json.Encoder().encode_lines(records))
        sys.stdout.buffer.flush()
