"""The `purport` command. Subcommands import their work late, so that `--help` is quick."""

import gc
import logging
import sys
from typing import Any

import click

from ..errors import PurportError
from .catalog import catalog
from .evaluate import evaluate
from .export import export
from .home_assistant import home_assistant
from .lm import lm
from .parse import parse
from .serve import serve
from .teach import lessons, review, teach
from .train import init, train
from .weigh import weigh


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe leaves
        except (PurportError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="purport")
@click.option("-q", "--quiet", is_flag=True, help="Hide the progress, and show only warnings.")
def main(quiet: bool) -> None:
    """Turn what a speech recognizer heard into an intent and slots.

    \b
      purport init assistant
      purport train assistant -o model
      purport parse model "play nora veil in the kitchen"
    """
    gc.set_threshold(50_000)  # importing, compiling and training make many objects and little garbage
    log = logging.getLogger("purport")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.WARNING if quiet else logging.INFO)


for command in (
    catalog,
    evaluate,
    export,
    home_assistant,
    init,
    lessons,
    lm,
    parse,
    review,
    serve,
    teach,
    train,
    weigh,
):
    main.add_command(command)
