"""`purport home-assistant`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from ..errors import require
from .train import threshold_option


def _address(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    """Take an address as a browser shows it, with any page's path."""
    if not given:
        return None
    with suppress(ValueError):
        parts = urlsplit(given.strip() if "://" in given else f"http://{given.strip()}")
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and "@" not in parts.netloc
        ):
            return f"{parts.scheme}://{parts.netloc}{'/core' * (parts.path == '/core')}"  # the Supervisor's
    raise click.BadParameter("write it like http://homeassistant.local:8123, with no name or password.")


@click.command("home-assistant")
@click.argument("url", envvar="HASS_SERVER", callback=_address)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Wyoming has no authentication, so keep it private.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=10500,
    show_default=True,
    help="The Wyoming port. 0 picks a free one.",
)
@click.option("--language", metavar="CODE", help="The language, if it differs from Home Assistant's.")
@click.option(
    "--sentences",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Also learn the sentences in this custom_sentences folder.",
)
@click.option(
    "--music-assistant",
    "music_url",
    metavar="URL",
    envvar="MUSIC_ASSISTANT_URL",
    callback=_address,
    help="Play from this server's library. Its token is read from MUSIC_ASSISTANT_TOKEN.",
)
@click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to keep the trained models. The default is your cache folder.",
)
@threshold_option
@click.option("--log-utterances", is_flag=True, help="Log each utterance and its result.")
def home_assistant(url: str | None, store: Path | None, **options: Any) -> None:
    """Run a conversation agent for Home Assistant.

    First put an administrator's long-lived access token in the variable HASS_TOKEN.

    \b
      purport home-assistant http://homeassistant.local:8123
    """
    for module in ("aiohttp", "home_assistant_intents", "music_assistant_client", "wyoming"):
        require(module, "home-assistant")
    token, music_token = (
        os.environ.pop(name, "").strip() for name in ("HASS_TOKEN", "MUSIC_ASSISTANT_TOKEN")
    )
    if not (url and options["host"]):  # the system would take an empty host for every address
        raise click.UsageError("URL and --host cannot be empty.")
    if not token:
        raise click.UsageError(
            "HASS_TOKEN is not set. In Home Assistant, open your profile, then Security, and create a "
            "long-lived access token."
        )
    from platformdirs import user_cache_path

    from ..home_assistant.running import Settings, run

    store = store or user_cache_path("purport") / "home-assistant"
    run(Settings(url, token, store, music_token=music_token or None, **options))
