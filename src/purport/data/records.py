"""What every reader produces, whatever the format it read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct

Value = str | int | float | bool

QUANTITIES = ("number", "ordinal", "percentage", "temperature", "duration")
SLOT_TYPES = (*QUANTITIES, "date", "time", "datetime")

# The value of a fixed slot that only the caller can fill: the room, in "turn off the lights in here".
# Acting without it would reach every room.
FROM_CALLER = "(from the caller)"
TEMPLATE_MARK = " (template)"  # ends the origin of a template and of its examples


class Hypothesis(Struct, frozen=True, gc=False):
    """One of a recognizer's guesses. Scores are natural logs, higher is better."""

    text: str
    score: float | None = None


class Span(Struct, frozen=True, gc=False):
    """A labelled slot. Offsets count code points, end excluded."""

    slot: str
    start: int
    end: int
    value: Value | None = None  # what the words stand for, where the label says
    unlisted: bool = False  # the label says that the words are in no catalog


class Example(Struct, frozen=True, gc=False, omit_defaults=True):
    text: str
    intent: str | None = None
    domain: str | None = None
    slots: tuple[Span, ...] = ()
    fixed: tuple[tuple[str, Value], ...] = ()  # slot values that the wording implies, with no span
    context: str = ""  # the previous intent, the assistant's prompt, or both
    nbest: tuple[Hypothesis, ...] = ()  # what a recognizer made of `text`
    origin: str = ""  # "file:line", for messages
    # Only tests have these two.
    intents: tuple[str, ...] = ()  # in place of `intent`, those of several commands, in no order
    previous: tuple[str, ...] = ()  # the texts of earlier turns, oldest first


def single_commands(examples: Iterable[Example], unused: list[str]) -> list[Example]:
    """Return the examples that a model can learn from, and add a line to `unused` for the rest."""
    kept: list[Example] = []
    others: list[Example] = []
    for example in examples:
        (others if example.intents or example.previous else kept).append(example)
    if others:
        unused.append(
            f"{others[0].origin}: rows with several `intents` or with `previous`, {len(others):,} in all. "
            "They are for `purport evaluate`, as a model learns from single commands."
        )
    return kept


def is_literal(example: Example) -> bool:
    """Tell whether the user wrote the example out, as opposed to its being drawn from a template."""
    return not example.origin.endswith(TEMPLATE_MARK)


def outside_spans(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """Return the text before, between and after the (start, end) spans."""
    edges = [0, *(edge for span in sorted(spans) for edge in span), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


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

    names: Sequence[str]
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
    type: str | None = None  # one of SLOT_TYPES
    patterns: list[str] = field(default_factory=list)  # regular expressions
    bounds: tuple[float, float] | None = None  # a value heard outside these is refused; time is in seconds
    half: Literal["am", "pm"] | None = None  # of the day, and
    direction: Literal["past", "future"] | None = None  # in time, where a request leaves them open
    scale: float = 1  # multiplies the number heard, as when "down by 20" means -20
    # The slot's name in results, if not its key. An imported project may resolve one name in several ways,
    # such as `name` for a device from a closed list and for a timer called anything: each way has a key.
    reported_as: str | None = None
    # What an imported project called it, for answers in that tool's shape.
    entity: str | None = None
    role: str | None = None
    group: str | None = None


class Blank(Struct, frozen=True, cache_hash=True):
    """A template's place for a slot. With no phrases or numbers, it takes any of the slot's values."""

    slot: str | None  # None for words that are said but not returned
    phrases: tuple[tuple[str, Value], ...] = ()  # words, and what they stand for
    numbers: tuple[int, int, float] | None = None  # lowest, highest, step
    target: bool = False  # it names the user's own things, such as rooms, and not a setting
    favoured: bool = False  # its phrases win over a template's own words


class Group(Struct, frozen=True):
    """Parts of a template: all of them in order, any one, or all in any order."""

    kind: Literal["all", "any", "shuffled"]
    parts: tuple["Wording", ...]
    ways: float  # how many wordings there are, a blank counting as one
    size: int  # how many characters and parts the longest has


Wording = str | Blank | Group


class Template(Struct, frozen=True):
    """Many wordings of one intent. `purport.training.templates` draws examples from it."""

    wording: Wording
    intent: str
    domain: str | None = None
    fixed: tuple[tuple[str, Value], ...] = ()
    context: str = ""
    skip_words: tuple[str, ...] = ()  # such as "please", which may come before or after
    origin: str = ""  # "file:line (template)", which its examples inherit


GraphSearch = Literal["trigrams", "dssm"]


@dataclass
class Evidence:
    """Where catalog weighting finds its evidence."""

    graphs: list[Path] = field(default_factory=list)
    clicks: list[Path] = field(default_factory=list)
    background: Path | None = None
    sparql: str | None = None  # an endpoint's URL
    search: str | None = None  # a SearXNG instance's URL
    spark: str | None = None  # a Spark master, to aggregate the click logs on
    graph_search: GraphSearch | None = None  # by default, the weighting method's own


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
    language_additions: str = ""  # the text of the user's own language file
    # By intent, the slots that it cannot do without, each with the "file:line" that says so.
    required: dict[str, dict[str, str]] = field(default_factory=dict)

    def reported_name(self, slot: str) -> str:
        return (slot in self.slots and self.slots[slot].reported_as) or slot

    def absorb(self, other: "Project") -> None:
        """Add another source's contents, but not its language. Where settings differ, the later holds."""
        self.examples += other.examples
        self.templates += other.templates
        self.negatives += other.negatives
        self.unused += other.unused
        for name, spec in other.slots.items():
            if earlier := self.slots.get(name):
                spec = _overlaid(earlier, spec)
            self.slots[name] = spec
        for intent, slots in other.required.items():
            self.required[intent] = self.required.get(intent, {}) | slots
        self.evidence = _overlaid(self.evidence, other.evidence)


_Settings = TypeVar("_Settings", SlotSpec, Evidence)


def _overlaid(earlier: _Settings, later: _Settings) -> _Settings:
    unset = vars(type(later)())
    changes = {key: value for key, value in vars(later).items() if value != unset[key]}
    joined = {key: getattr(earlier, key) + value for key, value in changes.items() if isinstance(value, list)}
    return replace(earlier, **changes | joined)
