"""The `[values]` table of a language's file. docs/typed-slots.md explains each key."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from .schema import Table

Phrases = list[str]
Hour = Annotated[int, Meta(ge=0, le=24)]
Size = Annotated[int, Meta(ge=2, le=10**15)]
Unit = Literal[
    "second", "minute", "quarter_hour", "hour", "day", "week", "fortnight", "month", "quarter", "year"
]
DayPart = Literal["small_hours", "morning", "noon", "afternoon", "evening", "night"]

SAMPLE_FIELD = re.compile(r"\{(?:(#?)(\d+)-(\d+)(th)?(?::(\w+))?|([^{}]*))\}")
# What a sample may name without defining it.
GIVEN_SAMPLES = {
    *("number", "ordinal", "percentage", "temperature", "duration", "date", "time", "datetime"),
    *("weekday", "month", "near_day", "named_hour", "coming_hour", "hours", "minutes", "seconds", "days"),
    *("percent", "degrees", "at", "oclock", "ahead", "later"),
}


class ValueWords(Table, frozen=True):
    """Words that have a place in a value, and no amount of their own."""

    a: Phrases = []
    the: Phrases = []
    of: Phrases = []
    plus: Phrases = []
    about: Phrases = []
    vague: Phrases = []
    sign: Phrases = []
    minus: Phrases = []
    point: Phrases = []
    over: Phrases = []
    counter: Phrases = []
    before_ordinal: Phrases = []
    ordinal_suffix: Phrases = []
    after_ordinal: Phrases = []
    before_amount: Phrases = []
    percent: Phrases = []
    degrees: Phrases = []
    below_zero: Phrases = []
    above_zero: Phrases = []
    more: Phrases = []
    lone_unit: Phrases = []
    at: Phrases = []
    oclock: Phrases = []
    military: Phrases = []
    before_minutes: Phrases = []
    past: Phrases = []
    to: Phrases = []
    until: Phrases = []
    less: Phrases = []
    lacking: Phrases = []
    short: Phrases = []
    on: Phrases = []
    now: Phrases = []
    coming: Phrases = []
    weekend: Phrases = []
    day_mark: Phrases = []
    month_mark: Phrases = []
    year_mark: Phrases = []
    ahead: Phrases = []
    later: Phrases = []
    back: Phrases = []
    ago: Phrases = []
    after: Phrases = []
    before: Phrases = []


class Leanings(Table, frozen=True):
    am: Phrases = []
    pm: Phrases = []
    past: Phrases = []
    future: Phrases = []


class Values(Table, frozen=True):
    compounds: bool = False
    units_first: bool = False
    clipped_scales: bool = False
    digit_groups: bool = False
    twelve_hour: bool = False
    steps_by_week: bool = False
    unordered_regions: list[str] = []
    words: ValueWords = ValueWords()
    numbers: dict[Annotated[float, Meta(ge=0, le=1e15)], Phrases] = {}
    ordinals: dict[Annotated[int, Meta(ge=0, le=10**15)], Phrases] = {}
    scales: dict[Size, Phrases] = {}
    fractions: dict[Size, Phrases] = {}
    shares: dict[Annotated[float, Meta(gt=0, lt=1)], Phrases] = {}
    thermometers: dict[Literal["celsius", "fahrenheit", "kelvin"], Phrases] = {}
    units: dict[Unit, Phrases] = {}
    noons: dict[Hour, Phrases] = {}
    named_hours: dict[Hour, Phrases] = {}
    coming_hours: dict[Hour, Phrases] = {}
    shifts: dict[Annotated[int, Meta(gt=-60, lt=60)], Phrases] = {}
    halves: dict[Literal["am", "pm"], Phrases] = {}
    day_parts: dict[DayPart, Phrases] = {}
    near_days: dict[int, Phrases] = {}
    steps: dict[int, Phrases] = {}
    weekdays: dict[Annotated[int, Meta(ge=1, le=7)], Phrases] = {}
    months: dict[Annotated[int, Meta(ge=1, le=12)], Phrases] = {}
    holidays: dict[Annotated[str, Meta(pattern=r"^\d\d-\d\d$")], Phrases] = {}
    contractions: dict[str, str] = {}
    leanings: Leanings = Leanings()
    samples: dict[str, Phrases] = {}

    def __post_init__(self) -> None:
        for name, samples in self.samples.items():
            for field in SAMPLE_FIELD.finditer(" ".join(samples)):
                is_known = field[6] in self.samples or field[6] in GIVEN_SAMPLES
                if not (int(field[2]) <= int(field[3]) if field[2] else is_known):
                    raise ValueError(f"{field[0]} in the samples of {name!r} is no range and no other sample")
