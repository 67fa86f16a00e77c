"""Turns the agent's answer into Wyoming's events, and does what those cannot carry."""

import logging
from typing import TYPE_CHECKING, Any

import aiohttp
from wyoming.event import Event
from wyoming.handle import Handled
from wyoming.intent import Entity, Intent, NotRecognized

from ..server.wyoming_events import NO_TEMPLATE, Utterance, events_of
from .connection import CommandError, Connection
from .domains import TITLE
from .replies import SAID

if TYPE_CHECKING:
    from .agent import Agent, Answer
    from .calls import Call

_TIMER_ORDERS = {f"Hass{verb}Timer" for verb in ("Cancel", "Increase", "Decrease", "Pause", "Unpause")}


def refusal(speech: str) -> list[Event]:
    return [NotRecognized(speech.translate(NO_TEMPLATE)).event()]


async def deliver(
    answer: "Answer", agent: "Agent", utterance: Utterance, connection: Connection
) -> list[Event]:
    if answer.asks:  # only this event keeps the satellite listening
        return [Handled(answer.speech.translate(NO_TEMPLATE), continue_conversation=True).event()]
    if not answer.calls:
        return refusal(answer.speech)
    if len(answer.calls) > 1 and not utterance.takes_several:
        return refusal(agent.model.language_file.messages.several)
    try:
        for call in answer.calls:
            if key := await _timer_error(call, utterance.context.get("device_id"), connection):
                return refusal(agent.phrasebook.error(key))
        calls = [await _played(call, call.media, connection) if call.media else call for call in answer.calls]
    except (CommandError, OSError, aiohttp.ClientError) as error:
        logging.getLogger(__name__).warning("A request failed: %s", error)
        return refusal(agent.phrasebook.error("handle_error"))
    return events_of(
        [Intent(call.intent, [Entity(*pair) for pair in call.slots.items()], call.reply) for call in calls]
    )


async def _timer_error(call: "Call", device: object, connection: Connection) -> str | None:
    """Foresee the usual errors of timers, which over Wyoming Home Assistant would tell in English."""
    if call.intent == "HassStartTimer":
        return None if device or "conversation_command" in call.slots else "no_timer_support"
    if call.intent not in _TIMER_ORDERS:
        return None
    which = {name: value for name, value in call.slots.items() if name.startswith(("name", "area", "start_"))}
    status = await connection.run_intent({"name": "HassTimerStatus", "data": which, "device_id": device})
    return "timer_not_found" if status and status.get("speech_slots", {}).get("timers") == [] else None


async def _played(call: "Call", uri: str, connection: Connection) -> "Call":
    """No intent takes an item's URI, so start it here, and leave only the reply to Home Assistant."""
    media: dict[str, Any] = {"media_content_id": uri, "media_content_type": uri.split("/")[2]}
    await connection.ask(
        "call_service",
        domain="media_player",
        service="play_media",
        target={"entity_id": call.slots["name"]},
        service_data=media,
    )
    said = call.slots[SAID] | {"media": {"title": call.slots[TITLE], **media}}
    return call._replace(intent="HassRespond", slots={SAID: said})
