"""Runs a real Home Assistant on loopback, with made-up devices. It needs Home Assistant's own Python.

Usage: launch.py FOLDER PORT. It prints a token when it is up, and stops when its input ends.
"""

import asyncio
import logging
import sys
from datetime import timedelta

import devices
from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.components import websocket_api
from homeassistant.components.frontend import websocket_get_translations
from homeassistant.components.http import config as http_config
from homeassistant.components.network import util
from homeassistant.core_config import async_process_ha_core_config
from homeassistant.setup import async_setup_component

COMPONENTS = (
    "homeassistant",
    "http",
    "websocket_api",
    "api",
    "config",
    "conversation",
    "wyoming",
    "intent_script",
)
CUSTOM = {"WaterPlants": {"speech": {"text": "Watering the {{ area }} for {{ minutes }} minutes"}}}


async def main(folder: str, port: int) -> None:
    util.async_get_source_ip = lambda target: "127.0.0.1"  # it would ask for a route to the internet
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    await async_process_ha_core_config(hass, {"time_zone": "UTC"})
    hass.auth = await auth.auth_manager_from_config(hass, [], [])

    # A setting that is only on trial falls back to every address.
    store = await http_config.async_get_and_load_store(hass)
    await store.async_set_pending(
        http_config.HTTP_STORAGE_SCHEMA({"server_host": "127.0.0.1", "server_port": port})
    )
    if store.pending:
        await store.async_promote_pending()
    assert store.stable["server_host"] == ["127.0.0.1"]

    for name in (*COMPONENTS, *devices.DOMAINS):
        assert await async_setup_component(hass, name, {"intent_script": CUSTOM}), name
    websocket_api.async_register_command(hass, websocket_get_translations)  # without the pages themselves
    await devices.install(hass)
    await hass.async_start()

    users = [user for user in await hass.auth.async_get_users() if not user.system_generated]
    user = users[0] if users else await hass.auth.async_create_user("Owner", group_ids=["system-admin"])
    refresh = next(iter(user.refresh_tokens.values()), None) or await hass.auth.async_create_refresh_token(
        user,
        client_name="Purport",
        token_type="long_lived_access_token",
        access_token_expiration=timedelta(9),
    )
    print(hass.auth.async_create_access_token(refresh), flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await hass.async_stop()


logging.basicConfig(level=logging.WARNING)
asyncio.run(main(sys.argv[1], int(sys.argv[2])))
