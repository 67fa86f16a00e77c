"""The route that takes a recording."""

from typing import Any

import msgspec

from ..engine.results import Result
from ..errors import RequestError
from . import messages
from .api import record_turn, turn_of
from .routing import Endpoint, Upload
from .service import Service

MAX_AUDIO = 32 * 2**20  # bytes: a minute of stereo floats at 48 kHz


def parse_audio(service: Service, body: Upload) -> Result:
    """Parse a recording: the body is a WAV, FLAC, Ogg or MP3 file.

    The options of /v1/parse go in the query, with `intents` repeated, and `previous` and `entries` as JSON.
    """
    if service.recognizer is None:
        raise RequestError("This server has no speech recognizer. Start it with --recognizer.")
    given = _options(body)
    result = service.engine.parse_audio(body.data, service.recognizer, **turn_of(given))
    record_turn(service, given, result)
    return result


def _options(body: Upload) -> messages.Utterance:
    given: dict[str, Any] = dict(body.query)
    if "intents" in given:
        given["intents"] = body.query.getlist("intents")
    try:
        given |= {key: msgspec.json.decode(given[key]) for key in ("previous", "entries") if key in given}
        return msgspec.convert(given | {"text": ""}, messages.Utterance, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RequestError(str(error)[:500], "query") from error


ENDPOINTS = [Endpoint("/v1/audio", parse_audio, max_body=MAX_AUDIO)]
