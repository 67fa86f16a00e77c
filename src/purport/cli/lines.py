"""The line protocol of `purport parse`: an answer for each line of standard input, as it arrives."""

import codecs
import sys
from collections.abc import Callable, Iterator
from functools import partial
from io import BufferedIOBase
from itertools import chain
from typing import Any, TypeVar, cast

import click

from ..data.requests import Conversation, Heard, read_request
from ..engine.engine import Engine
from ..engine.results import Result
from ..errors import RequestError

MAX_LINE = 1 << 22  # characters
_MAX_CONVERSATIONS = 1000  # the least recent are forgotten

Given = TypeVar("Given")
Made = TypeVar("Made")


def _as_windows_1252(error: Any) -> tuple[str, int]:
    """A stream cannot be seen whole to tell its encoding, so each byte that is not UTF-8 is judged alone."""
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("purport.cp1252", _as_windows_1252)


def arriving_lines() -> Iterator[list[str]]:
    """Yield the lines that are there to read: one by one from a person or a recognizer, many from a file."""
    chunks = iter(partial(cast(BufferedIOBase, sys.stdin.buffer).read1, 1 << 18), b"")
    head = next(chunks, b"")
    encoding = "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    unfinished = ""
    for text in codecs.iterdecode(chain([head], chunks), encoding, "purport.cp1252"):
        first, *others = text.split("\n")
        if len(unfinished) <= MAX_LINE:  # past that, it is refused whatever follows
            unfinished += first
        *lines, unfinished = unfinished, *others
        if lines:
            yield [line.removesuffix("\r") for line in lines]
    if unfinished:
        yield [unfinished]


class LineParser:
    """Answers lines in order, and keeps each conversation's last turn. `options` go to the engine.

    Plain lines are one conversation if they are `typed` by a person, and are otherwise independent.
    """

    def __init__(
        self, engine: Engine, jsonl: bool, context: str, options: dict[str, Any], *, typed: bool = False
    ) -> None:
        engine.parse("", context=context, **options)  # a wrong option is one error, and not one a line
        self._engine, self._jsonl, self._context, self._options = engine, jsonl, context, options
        self._plain_conversation = "" if typed else None
        self._turns: dict[Conversation | None, tuple[Result, Any]] = {}  # with the language model's history
        self._count = self.failures = 0

    def answers(self, lines: list[str]) -> list[Result | dict[str, str]]:
        requests = [_attempt(self._read, line) for line in lines]
        texts = [heard for heard in requests if isinstance(heard, Heard) and _is_lone_text(heard)]
        parsed = iter(self._parse_texts(texts))
        answers: list[Result | dict[str, str]] = []
        for heard in requests:
            self._count += 1
            if isinstance(heard, RequestError):
                answers.append(self._failure(heard))
                continue
            outcome = next(parsed) if _is_lone_text(heard) else _attempt(self._take_turn, heard)
            answers.append(self._failure(outcome) if isinstance(outcome, RequestError) else outcome)
        return answers

    def _read(self, line: str) -> Heard:
        if len(line) > MAX_LINE:
            raise RequestError(f"A line may have at most {MAX_LINE:,} characters.")
        return read_request(line) if self._jsonl else Heard(line, None, "", self._plain_conversation)

    def _parse_texts(self, requests: list[Heard]) -> list[Result | RequestError]:
        texts, contexts = (
            [heard.text for heard in requests],
            [heard.context or self._context for heard in requests],
        )
        try:
            return [
                *self._engine.parse_many(texts, contexts=contexts if any(contexts) else None, **self._options)
            ]
        except RequestError as error:
            if len(requests) == 1:
                return [error]
            return [outcome for heard in requests for outcome in self._parse_texts([heard])]

    def _take_turn(self, heard: Heard) -> Result:
        previous, history = self._turns.get(heard.conversation, (None, None))
        options: dict[str, Any] = dict(
            self._options, context=heard.context or self._context, previous=previous
        )
        if heard.nbest is None:
            result = self._engine.parse(heard.text, **options)
        else:
            result = self._engine.parse_nbest(heard.nbest, history=history, **options)
        if heard.conversation is not None and result.text.strip():  # silence is no turn
            self._remember(heard.conversation, result, history)
        return result

    def _remember(self, conversation: Conversation, result: Result, history: Any) -> None:
        if lm := self._engine.lm:
            history = lm.advance_text(history or lm.start(), result.text)
        self._turns.pop(conversation, None)  # so that the least recent is first
        self._turns[conversation] = result, history
        if len(self._turns) > _MAX_CONVERSATIONS:
            del self._turns[next(iter(self._turns))]

    def _failure(self, error: RequestError) -> dict[str, str]:
        self.failures += 1
        message = f"line {self._count}: {error}"
        click.echo(f"Error: {message}", err=True)
        return {"error": message}


def _is_lone_text(heard: Heard) -> bool:
    """Tell whether the line depends on no other, and so can be parsed in a batch."""
    return heard.nbest is None and heard.conversation is None


def _attempt(step: Callable[[Given], Made], given: Given) -> Made | RequestError:
    try:
        return step(given)
    except RequestError as error:
        return error
