"""`purport parse`."""

import sys
from collections.abc import Iterator
from datetime import datetime
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from ..errors import RequestError

if TYPE_CHECKING:
    from ..engine.engine import Engine
    from ..engine.results import Result

_MAX_LINE = 1 << 22
_MAX_CONVERSATIONS = 1000  # the least recent are forgotten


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
@click.option("--no-refuse", is_flag=True, help="Always give the best intent.")
@click.option("--context", default="", help="The previous intent or prompt.")
@click.option("--intent", "intents", multiple=True, help="Allow only this intent. May be repeated.")
@click.option("--now", metavar="TIME", callback=_moment, help="What dates and times are relative to.")
@click.option("--explain", is_flag=True, help="Also show why TEXT came out as it did.")
def parse(
    model: Path,
    text: str | None,
    jsonl: bool,
    no_refuse: bool,
    context: str,
    intents: tuple[str, ...],
    now: datetime | None,
    explain: bool,
) -> None:
    """Parse TEXT, or each line of standard input.

    A line that cannot be read gets {"error": ...} in its place, and the exit status is then 1.
    """
    from ..engine.engine import load

    engine = load(model)
    options: dict[str, Any] = {"refuse": not no_refuse, "intents": intents or None, "now": now}
    if explain:
        if text is None or jsonl:
            raise click.UsageError("--explain needs a plain TEXT.")
        _print([engine.explain(text, context=context, **options)])
    elif text is not None and not jsonl:
        _print([engine.parse(text, context=context, **options)])
    else:
        engine.parse("", **options)  # a wrong option is one error, and not one a line
        done = failures = 0
        histories: dict[Any, Any] = {}
        for lines in _arriving_lines() if text is None else [[text]]:
            answers = _answer(engine, lines, jsonl, context, options, histories)
            for at, answer in enumerate(answers):
                if isinstance(answer, dict):
                    answer["error"] = f"line {done + at + 1}: {answer['error']}"
                    click.echo(f"Error: {answer['error']}", err=True)
                    failures += 1
            _print(answers)
            done += len(lines)
        sys.exit(1 if failures else 0)


def _arriving_lines() -> Iterator[list[str]]:
    """Yield the lines that are there to read: one by one from a person or a recognizer, many from a file."""
    rest, read = b"", cast(BufferedIOBase, sys.stdin.buffer).read1
    while chunk := read(1 << 18):
        whole, newline, rest = (rest[:_MAX_LINE] + chunk).rpartition(b"\n")
        if newline:
            yield [line.removesuffix("\r") for line in whole.decode("utf-8-sig", "replace").split("\n")]
    if rest:
        yield [rest.decode("utf-8-sig", "replace")]


def _answer(
    engine: "Engine",
    lines: list[str],
    jsonl: bool,
    context: str,
    options: dict[str, Any],
    histories: dict[Any, Any],
) -> "list[Result | dict[str, str]]":
    from ..data.requests import read_request

    try:
        if not jsonl:
            return [
                *engine.parse_many(lines, contexts=[context] * len(lines) if context else None, **options)
            ]
        rows = [*map(read_request, lines)]
        plain = [row for row in rows if row.nbest is None]
        parsed = iter(
            engine.parse_many(
                [row.text for row in plain], contexts=[row.context or context for row in plain], **options
            )
        )
        answers: list[Result | dict[str, str]] = []
        later = dict(histories)  # a batch that fails is tried again, from the same histories
        for row in rows:
            history = later.pop(row.conversation, None)
            if row.nbest is None:
                result = next(parsed)
            else:
                result = engine.parse_nbest(
                    row.nbest, history=history, context=row.context or context, **options
                )
            if engine.lm and row.conversation is not None:
                later[row.conversation] = engine.lm.advance_text(history or engine.lm.start(), result.text)
            answers.append(result)
        histories.clear()
        histories.update([*later.items()][-_MAX_CONVERSATIONS:])
        return answers
    except RequestError as error:
        if len(lines) == 1:
            return [{"error": str(error)}]
        halves = lines[: len(lines) // 2], lines[len(lines) // 2 :]
        return [
            answer for half in halves for answer in _answer(engine, half, jsonl, context, options, histories)
        ]


def _print(records: list[Any]) -> None:
    if sys.stdout.isatty():
        from .views import show

        for record in records:
            show(record)
    else:
        from msgspec import json

        sys.stdout.buffer.write(json.Encoder().encode_lines(records))
        sys.stdout.buffer.flush()
