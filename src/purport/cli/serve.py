"""`purport serve`."""

import re
from pathlib import Path
from typing import Any

import click

from ..errors import require
from .parse import recognizer_option
from .train import threshold_option

_PORT = click.IntRange(0, 65535)


def _by_satellite(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair.strip("=") for pair in pairs):
        raise click.BadParameter("write it as SATELLITE=AREA.")
    return dict(pair.split("=", 1) for pair in pairs)


def _by_intent(_: click.Context, __: click.Parameter, replies: tuple[str, ...]) -> dict[str, str]:
    """A reply that names no intent is kept under the empty name."""
    return dict(reply.split("=", 1) if re.match(r"[\w./+-]+=", reply) else ["", reply] for reply in replies)


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Off loopback, all requests need the token."
)
@click.option("--port", type=_PORT, default=5005, show_default=True, help="0 takes a free one.")
@click.option("--token", envvar="PURPORT_TOKEN", show_envvar=True, help="By default, made up and shown.")
@click.option(
    "--workers", type=click.IntRange(min=1), default=1, show_default=True, help="How many processes."
)
@click.option("--wyoming-port", type=_PORT, help="Also be a Wyoming intent service, for Home Assistant.")
@click.option(
    "--wyoming-host", default="127.0.0.1", show_default=True, help="Wyoming has no token: choose with care."
)
@click.option(
    "--wyoming-reply",
    "wyoming_replies",
    metavar="[INTENT=]TEXT",
    multiple=True,
    callback=_by_intent,
    help="What Home Assistant says when its handler is silent.",
)
@click.option(
    "--wyoming-area",
    "wyoming_areas",
    metavar="SATELLITE=AREA",
    multiple=True,
    callback=_by_satellite,
    help="The room a satellite is in.",
)
@recognizer_option
@click.option("--wyoming-speech-port", type=_PORT, help="Also be a Wyoming speech-to-text service.")
@threshold_option
@click.option("--log-utterances", is_flag=True, help="Log every result, with the words that were said.")
@click.option(
    "--review", is_flag=True, help="Keep refused and doubtful requests in MODEL's folder, to review."
)
@click.option(
    "--review-size",
    type=click.IntRange(1, 20_000),
    default=5000,
    show_default=True,
    help="At most this many.",
)
@click.option(
    "--review-days",
    type=click.FloatRange(0, 3650, min_open=True),
    default=14,
    show_default=True,
    help="For this long after each was last heard.",
)
def serve(model: Path, **options: Any) -> None:
    """Serve MODEL over HTTP, with a playground. A retrained model is picked up as it is saved."""
    if options["wyoming_speech_port"] is not None and not options["recognizer"]:
        raise click.UsageError("--wyoming-speech-port needs --recognizer.")
    for module in ("fastapi", "prometheus_client", "uvicorn", "wyoming"):
        require(module, "server")
    from ..server.launch import launch

    launch(model, **options)
