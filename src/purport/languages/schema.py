"""The tables of a language's file. docs/languages.md explains each key."""

from msgspec import Struct


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Words(Table, frozen=True):
    joining: list[str] = []
    determiners: list[str] = []
    pronouns: list[str] = []
    openings: list[str] = []
    closings: list[str] = []
    fillers: list[str] = []
    corrections: list[str] = []
    follow_ups: list[str] = []


class Cues(Table, frozen=True):
    prohibition: list[str] = []
    negation: list[str] = []
    question: list[str] = []
    inquiry: list[str] = []
    statement: list[str] = []
    retraction: list[str] = []
    exclusion: list[str] = []
    contrast: list[str] = []
    condition: list[str] = []
    change: list[str] = []
    selector: list[str] = []
    everything: list[str] = []


class Messages(Table, frozen=True):
    out_of_scope: str
    unclear: str
    unknown_words: str
    ambiguous_intent: str
    ambiguous_value: str
    either: str
    unknown_value: str
    invalid_value: str
    out_of_range: str
    unfit_value: str
    missing_slot: str
    one_at_a_time: str
    opposite: str
    prohibition: str
    question: str
    statement: str
    retraction: str
    exclusion: str
    condition: str
    change: str
    everything: str
    part: str
    too_many: str
    several: str
    no_referent: str
