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
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Unless it is loopback, every request needs the token.",
)
@click.option(
    "--port", type=_PORT, default=5005, show_default=True, help="The HTTP port. 0 picks a free one."
)
@click.option(
    "--token",
    envvar="PURPORT_TOKEN",
    show_envvar=True,
    help="The access token. By default, one is generated and printed.",
)
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="The number of server processes.",
)
@click.option(
    "--wyoming-port", type=_PORT, help="Also serve intents to Home Assistant over Wyoming, on this port."
)
@click.option(
    "--wyoming-host",
    default="127.0.0.1",
    show_default=True,
    help="The address for Wyoming. It has no authentication, so keep it private.",
)
@click.option(
    "--wyoming-reply",
    "wyoming_replies",
    metavar="[INTENT=]TEXT",
    multiple=True,
    callback=_by_intent,
    help="What Home Assistant says after an intent that has no reply of its own. You can repeat it.",
)
@click.option(
    "--wyoming-area",
    "wyoming_areas",
    metavar="SATELLITE=AREA",
    multiple=True,
    callback=_by_satellite,
    help="The area that a voice satellite is in. You can repeat it.",
)
@recognizer_option
@click.option(
    "--wyoming-speech-port",
    type=_PORT,
    help="Also serve speech-to-text over Wyoming, on this port. It needs --recognizer.",
)
@threshold_option
@click.option("--log-utterances", is_flag=True, help="Log each utterance and its result.")
@click.option(
    "--review", is_flag=True, help="Store refused and uncertain utterances in MODEL, for `purport review`."
)
@click.option(
    "--review-size",
    type=click.IntRange(1, 20_000),
    default=5000,
    show_default=True,
    help="How many utterances --review keeps.",
)
@click.option(
    "--review-days",
    type=click.FloatRange(0, 3650, min_open=True),
    default=14,
    show_default=True,
    help="How long --review keeps an utterance after it was last heard.",
)
def serve(model: Path, **options: Any) -> None:
    """Serve a model over HTTP, with a playground.

    If you retrain into MODEL, the server switches to the new model by itself.

    \b
      purport serve model --port 5005
    """
    if options["wyoming_speech_port"] is not None and not options["recognizer"]:
        raise click.UsageError("--wyoming-speech-port needs --recognizer.")
    for module in ("fastapi", "prometheus_client", "uvicorn", "wyoming"):
        require(module, "server")
    from ..server.launch import launch

    launch(model, **options)
