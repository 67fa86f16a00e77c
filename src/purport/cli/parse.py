"""`purport parse`."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from .output import print_json
from .train import threshold_option

_MOST_PIPED = 2**30  # bytes, which no recording within the limit of length has

recognizer_option = click.option(
    "--recognizer",
    metavar="NAME_OR_DIR",
    help="A CTC speech recognizer in ONNX format: a Hugging Face name or a folder.",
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
    help='Read JSON objects with "text" or "nbest", and optionally "context" and "conversation".',
)
@click.option(
    "--audio",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Parse this recording instead of TEXT. It needs --recognizer.",
)
@recognizer_option
@click.option("--no-refuse", is_flag=True, help="Always return the best intent.")
@threshold_option
@click.option("--context", default="", help="The previous intent or prompt.")
@click.option("--intent", "intents", multiple=True, help="Allow only this intent. You can repeat it.")
@click.option(
    "--now", metavar="TIME", callback=_moment, help="The reference time for dates and times, in ISO 8601."
)
@click.option("--explain", is_flag=True, help="Also show the reasons for the result.")
@click.option("--readable", is_flag=True, help="Print the terminal's view instead of JSON, even when piped.")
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

    Lines that you type at a terminal are turns of one conversation. So are --jsonl lines with the same
    "conversation". If a line is invalid, its output is {"error": ...} and the exit status is 1.

    \b
      purport parse model "play nora veil"
      purport parse model < utterances.txt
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
        print_json(records)
