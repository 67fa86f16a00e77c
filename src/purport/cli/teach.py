"""`purport teach`, `purport lessons` and `purport review`."""

import logging
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from .output import print_json

_MODEL = click.argument("model", type=click.Path(path_type=Path))
_log = logging.getLogger(__name__)


def _by_slot(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any] | None:
    from msgspec import DecodeError, json

    values: dict[str, Any] = {}
    for slot, _equals, value in (pair.partition("=") for pair in pairs):
        if not (slot and value):
            raise click.BadParameter("write it as SLOT=VALUE.")
        values[slot] = value
        with suppress(DecodeError, UnicodeError):
            values[slot] = json.decode(value, type=int | float | bool)
    return values or None


@click.command()
@_MODEL
@click.argument("text")
@click.option("--intent", metavar="NAME", help="The right intent for TEXT.")
@click.option("--refuse", is_flag=True, help="Teach that TEXT is out of scope.")
@click.option("--new", is_flag=True, help="Create the intent, which the model does not have yet.")
@click.option("--context", default="", help="The previous intent or prompt.")
@click.option(
    "--fixed",
    metavar="SLOT=VALUE",
    multiple=True,
    callback=_by_slot,
    help="A slot value that TEXT implies without saying it.",
)
@click.option("--dry-run", is_flag=True, help="Only show what the lesson would do.")
def teach(model: Path, text: str, intent: str | None, refuse: bool, **options: Any) -> None:
    """Correct how an utterance is parsed.

    The correction is saved in MODEL as a lesson. Mark the slots in TEXT as [words](slot).

    \b
      purport teach model "blast [Norah Vale](artist)" --intent play_music
      purport teach model "skip my next meeting" --refuse
    """
    from .. import storage
    from ..engine.engine import load

    # Under the lock, the model cannot be retrained between loading and saving.
    with storage.locked(model, create=False):
        engine = load(model)
        if engine.intents and (intent is not None) == refuse:
            raise click.UsageError("Give either --intent NAME or --refuse.")
        outcome = engine.teach(text, intent, save=True, **options)
    if sys.stdout.isatty():
        from .lesson_views import show_outcome

        show_outcome(outcome, saved=not options["dry_run"])
    else:
        print_json([outcome])


@click.command()
@_MODEL
@click.option(
    "--undo", metavar="ID", multiple=True, help="Undo the lesson with this id, or `last`. You can repeat it."
)
@click.option(
    "--export",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Write the lessons to a new project file.",
)
@click.option(
    "--clear", is_flag=True, help="Remove all lessons, but keep the catalog entries that they added."
)
def lessons(model: Path, undo: tuple[str, ...], export: Path | None, clear: bool) -> None:
    """List, undo or export what `teach` saved.

    \b
      purport lessons model --undo last
    """
    from .. import storage
    from ..engine.engine import load

    if bool(undo) + bool(export) + clear > 1:
        raise click.UsageError("Give one of --undo, --export and --clear at a time.")
    if export:
        _export(model, export)
    elif undo or clear:
        with storage.locked(model, create=False):
            engine = load(model)
            ids = [lesson.id for lesson in engine.lessons]
            chosen = ids if clear else [ids[-1] if each == "last" and ids else each for each in undo]
            engine.forget(*chosen, save=True, keep_names=clear)
        _log.info("Lessons dropped: %d. Left: %d.", len(set(chosen)), len(engine.lessons))
    elif sys.stdout.isatty():
        from .lesson_views import show_lessons

        show_lessons(load(model).lessons)
    else:
        print_json(load(model).lessons)


def _export(model: Path, file: Path) -> None:
    from .. import export_lessons, load, storage

    if file.is_file():  # it may be the project itself, or hold lessons that were cleared since
        raise click.ClickException(f"{file} exists. Export to a new file.")
    text = export_lessons(load(model))
    with storage.replacing(file) as output:
        output.write(text.encode())
    _log.info("Wrote %s. List it under `data` in the project, or train on both.", file)


@click.command()
@_MODEL
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="How many groups to show."
)
@click.option("--clear", is_flag=True, help="Erase the utterances that the server stored.")
def review(model: Path, file: Path | None, limit: int, clear: bool) -> None:
    """Show the utterances that are most worth labelling.

    They come from FILE, one per line, or else from those that `serve --review` stored.

    \b
      purport review model heard.txt
    """
    from ..data.encodings import written_in
    from ..data.files import read_tidy_lines
    from ..engine.engine import load
    from ..engine.limits import MAX_CHARACTERS
    from ..teaching import reviewing
    from ..teaching.queue import Queue

    engine, queue = load(model), Queue(model)
    if clear:
        queue.clear()
        return
    if not file and not queue.path.exists():
        raise click.ClickException(
            f"{model} has kept no requests. Serve it with --review, or give a FILE of them."
        )
    with written_in(engine.language):
        lines = [line.strip() for line in read_tidy_lines(file)] if file else []
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_CHARACTERS:
            raise click.ClickException(
                f"{file}:{number}: this is over {MAX_CHARACTERS:,} characters. Give a request a line."
            )
    found = reviewing.review(engine, lines if file else queue.waiting(), limit=limit)
    if sys.stdout.isatty():
        from .lesson_views import show_review

        show_review(found)
    else:
        print_json([found])
