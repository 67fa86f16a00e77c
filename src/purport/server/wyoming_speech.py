"""A Wyoming speech-to-text service, which listens for the project's own wordings and names."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from importlib.metadata import version
from time import perf_counter
from typing import Literal

import msgspec
import numpy as np
from wyoming.asr import Transcript
from wyoming.error import Error
from wyoming.event import Event, async_write_event
from wyoming.info import AsrModel, AsrProgram, Attribution, Info

from ..ctc.audio import check_format
from ..errors import RequestError
from .audio import MAX_AUDIO
from .service import Service
from .wyoming_events import CappedReader, next_event


class _Format(msgspec.Struct):
    rate: int
    width: Literal[2, 4]  # bytes in a sample
    channels: int


class _Recording:
    def __init__(self) -> None:
        self._data, self._format = bytearray(), _Format(16_000, 2, 1)

    def add(self, chunk: Event) -> None:
        given = msgspec.convert(chunk.data, _Format)
        if self._data and given != self._format:
            raise RequestError("The audio's format changed on the way.")
        self._format = given
        self._data += chunk.payload or b""
        check_format(len(self._data) // max(given.width * given.channels, 1), given.channels, given.rate)
        if len(self._data) > MAX_AUDIO:
            raise RequestError(f"The audio is over the limit of {MAX_AUDIO:,} bytes.")

    def audio(self) -> tuple[np.ndarray, int]:
        rate, width, channels = msgspec.structs.astuple(self._format)
        count = len(self._data) // (width * channels) * channels
        return np.frombuffer(self._data, f"<i{width}", count).reshape(-1, channels), rate


@asynccontextmanager
async def transcribing(service: Service) -> AsyncIterator[None]:
    """Answer on the speech port, if there is one, until the block ends."""
    if listener := service.settings.wyoming_speech:
        with closing(await asyncio.start_server(partial(_converse, service), sock=listener)):
            yield
    else:
        yield


async def _converse(service: Service, stream: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Answer one connection. An error ends it, and so does anything that is not Wyoming."""
    reader, recording = CappedReader(stream, MAX_AUDIO), _Recording()
    # asyncio would log a traceback for each connection that is open at shutdown.
    with closing(writer), suppress(ConnectionError, asyncio.CancelledError):
        try:
            while event := await next_event(reader, writer):
                if event.type == "describe":
                    await async_write_event(_info(service), writer)
                elif event.type == "audio-chunk":
                    recording.add(event)
                elif event.type == "audio-stop":
                    await async_write_event(await asyncio.to_thread(_transcribe, service, recording), writer)
                if event.type in ("audio-start", "audio-stop"):
                    recording = _Recording()
        except (msgspec.ValidationError, RequestError) as error:
            service.metrics.time_request("wyoming-speech", 422, 0.0)
            await async_write_event(Error(str(error), "bad-request").event(), writer)


def _info(service: Service) -> Event:
    assert service.recognizer
    maker, release = Attribution("Purport", ""), version("purport")
    model = AsrModel(service.recognizer.name, maker, True, None, release, [service.engine.language])
    return Info(asr=[AsrProgram("purport", maker, True, "Purport", release, [model])]).event()


def _transcribe(service: Service, recording: _Recording) -> Event:
    assert service.recognizer
    began, engine = perf_counter(), service.engine
    result = engine.parse_audio(recording.audio(), service.recognizer)
    # Words that might as well be "off" as "on" would be obeyed, as the doubt cannot go with the text.
    doubtful = result.refusal and result.refusal.reason == "ambiguous" and engine.parse(result.text).intent
    service.metrics.time_request("wyoming-speech", 200, perf_counter() - began)
    return Transcript("" if doubtful else result.text).event()
