"""`purport serve`."""

from pathlib import Path
from typing import Any

import click

_PORT = click.IntRange(0, 65535)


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
@click.option("--wyoming-reply", metavar="TEXT", help="What Home Assistant says when its handler is silent.")
@click.option(
    "--wyoming-area", "areas", metavar="SATELLITE=AREA", multiple=True, help="The room a satellite is in."
)
@click.option("--log-utterances", is_flag=True, help="Log every result, with the words that were said.")
def serve(model: Path, areas: tuple[str, ...], **options: Any) -> None:
    """Serve MODEL over HTTP, with a playground. A retrained model is picked up as it is saved."""
    from ..errors import require

    if not all("=" in pair.strip("=") for pair in areas):
        raise click.BadParameter("write it as SATELLITE=AREA.", param_hint="--wyoming-area")
    for module in ("fastapi", "prometheus_client", "uvicorn", "wyoming"):
        require(module, "server")
    from ..server.launch import launch

    launch(model, wyoming_areas=dict(pair.split("=", 1) for pair in areas), **options)
