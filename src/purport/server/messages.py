"""The bodies of the API's requests and replies. Their types and limits are its schema."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..data.records import Value
from ..engine.limits import MAX_CHARACTERS, MAX_HYPOTHESES, MAX_REQUEST_ENTRIES
from ..engine.results import Candidate, Result
from ..lm import Weights

MAX_BATCH = 10_000
MAX_PER_ENTRY = 1_000  # aliases, or links

Text = Annotated[str, Meta(max_length=MAX_CHARACTERS)]
Name = Annotated[str, Meta(max_length=MAX_CHARACTERS, pattern=r"\S")]
Texts = Annotated[list[Text], Meta(max_length=MAX_BATCH)]


class Message(Struct, forbid_unknown_fields=True, kw_only=True):
    """A mistyped option is an error: ignored, it could lift a restriction."""


class CatalogEntry(Message):
    name: Name
    id: Name | None = None
    aliases: Annotated[tuple[Name, ...], Meta(max_length=MAX_PER_ENTRY)] = ()
    count: Annotated[float, Meta(ge=0)] | None = None
    links: Annotated[dict[Text, Text], Meta(max_length=MAX_PER_ENTRY)] = {}


class Guess(Struct):
    """A recognizer's hypothesis. Scores are natural logs, higher is better."""

    text: Text
    score: float | None = None


Entries = Annotated[list[Name | CatalogEntry], Meta(max_length=MAX_REQUEST_ENTRIES)]
Guesses = Annotated[list[Text | Guess], Meta(min_length=1, max_length=MAX_HYPOTHESES)]
History = Annotated[Texts, Meta(description="What was said before, oldest first.")]
Previous = Annotated[Result | None, Meta(description="The reply to the request before this one.")]


class Options(Message, kw_only=True):
    threshold: Annotated[float, Meta(ge=0, le=1, description="Act only over this confidence.")] | None = None
    refuse: Annotated[bool, Meta(description="False always gives the best intent.")] = True
    intents: Annotated[list[Text], Meta(description="The only intents allowed.")] | None = None
    entries: Annotated[dict[Text, Entries], Meta(description="By slot, for this request only.")] | None = None
    now: Annotated[datetime, Meta(description="What dates and times are relative to.")] | None = None
    timezone: Annotated[str, Meta(max_length=64, description="Such as Europe/Berlin.")] | None = None


class Utterance(Options):
    text: Text
    context: Annotated[Text, Meta(description="The previous intent, or the assistant's prompt.")] = ""
    previous: Previous = None


class Batch(Options):
    texts: Texts
    contexts: Texts | None = None


class NBest(Options):
    nbest: Guesses
    context: Text = ""
    previous: Previous = None
    history: History = []


class Rescoring(Message):
    nbest: Guesses
    history: History = []
    weights: Weights | None = None


class Search(Message):
    slot: Text
    text: Text
    limit: Annotated[int, Meta(ge=1, le=100)] = 10


class Listing(Message):
    slot: Text
    text: Text = ""
    offset: Annotated[int, Meta(ge=0, le=2**40)] = 0
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50


class Edit(Message):
    slot: Text
    entries: Entries


class Results(Struct):
    results: list[Result]


class Rescored(Struct):
    text: str
    rank: Annotated[int, Meta(description="Its place in the request's list, from 0.")]


class Found(Struct):
    candidates: list[Candidate]


class Edited(Struct):
    changed: int
    entries: int


class SlotSummary(Struct):
    name: Annotated[str, Meta(description="What results call it. Several slots may share one.")]
    closed: bool
    type: str | None
    entries: int


class ModelSummary(Struct):
    name: str
    id: str
    language: str
    intents: dict[str, str | None]
    slots: dict[str, SlotSummary]
    fixed: Annotated[
        dict[str, list[dict[str, Value]]],
        Meta(description="By intent, the values that its wordings may imply."),
    ]
    lessons: int = 0
    review: Annotated[bool, Meta(description="Whether requests are kept for review.")] = False
    recognizer: Annotated[str | None, Meta(description="What hears /v1/audio, if anything.")] = None


class Health(Struct):
    status: Literal["ok", "stale"]
    model_id: str
    problem: str | None


class Problem(Struct):
    error: str
    field: str | None = None
