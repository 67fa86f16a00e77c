"""What every reader produces, whatever the format it read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from hassil.expression import Expression

Value = str | int | float | bool


class Hypothesis(Struct, frozen=True):
    """One of a recognizer's guesses. Scores are natural logs, higher is better."""

    text: str
    score: float | None = None


class Span(Struct, frozen=True):
    """A labelled slot. Offsets count code points, end excluded."""

    slot: str
    start: int
    end: int
    value: Value | None = None  # what the words stand for, where the label says
    unlisted: bool = False  # the label says that the words are in no catalog


class Example(Struct, frozen=True):
    text: str
    intent: str | None = None
    domain: str | None = None
    slots: tuple[Span, ...] = ()
    fixed: tuple[tuple[str, Value], ...] = ()  # slot values that the wording implies, with no span
    context: str = ""  # the previous intent, the assistant's prompt, or both
    nbest: tuple[Hypothesis, ...] = ()  # what a recognizer made of `text`
    origin: str = ""  # "file:line", for messages


class Entry(Struct, frozen=True):
    """One catalog entry."""

    name: str
    id: str | None = None
    aliases: tuple[str, ...] = ()
    count: float | None = None
    links: dict[str, str] = {}  # other columns, such as a song's artist


@dataclass
class Catalog:
    """Entries column by column, as there may be millions. Every column is as long as `names`."""

    names: list[str]
    ids: list[str] | None = None  # "" where a row has none
    aliases: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by row
    counts: list[float] | None = None
    links: dict[str, list[str]] = field(default_factory=dict)  # other columns, by lower-cased header
    origin: str = ""


@dataclass
class SlotSpec:
    """How a slot's words become a value: by its catalogs, else by its patterns or type, else as heard."""

    catalogs: list[Catalog] = field(default_factory=list)
    closed: bool = False  # any value outside the catalogs is refused
    type: str | None = None  # one of purport.values.TYPES
    patterns: list[str] = field(default_factory=list)  # regular expressions
    # What an imported project called it, for answers in that tool's shape.
    entity: str | None = None
    role: str | None = None
    group: str | None = None


@dataclass
class Template:
    """Many wordings of one intent. `purport.training.templates` draws examples from it."""

    expression: "Expression"
    intent: str
    domain: str | None = None
    fixed: tuple[tuple[str, Value], ...] = ()
    context: str = ""
    origin: str = ""


@dataclass
class Evidence:
    """Where catalog weighting finds its evidence."""

    graphs: list[Path] = field(default_factory=list)
    clicks: list[Path] = field(default_factory=list)
    background: Path | None = None
    sparql: str | None = None  # an endpoint's URL
    search: str | None = None  # a SearXNG instance's URL


@dataclass
class Project:
    """Everything that training reads."""

    language: str | None = None
    examples: list[Example] = field(default_factory=list)
    slots: dict[str, SlotSpec] = field(default_factory=dict)
    negatives: list[str] = field(default_factory=list)
    evidence: Evidence = field(default_factory=Evidence)
    unused: list[str] = field(default_factory=list)  # a line for each thing in the sources that was left out
    templates: list[Template] = field(default_factory=list)
