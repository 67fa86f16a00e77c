"""Finds the phrasings that keep a request from being the command that its other words suggest.

Each counts only against an intent whose own examples do not use it: "is the kettle on" is no way to say
turn_on, but a fine way to ask for a state.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Bits of the decoder's flags, after STRANGE.
NEGATION, QUESTION, REVERSAL, LATER, REPORT, POLE, UNIT = 2, 4, 8, 16, 32, 64, 128
FUNCTION_WORD = 58  # a word this frequent, in tenths of Zipf, names nothing
CONJUNCTIONS = ("and", "then", "but")
OPENERS = ("please", "hey", "hi", "ok", "okay", "just", "no", "but", "oh", "now", "and", "so")
_OPENING = f"(?:(?:{'|'.join(OPENERS)}|(?:can|could|would|will) you) )*"


class Phrasing(NamedTuple):
    keywords: list[str]  # every instance has one, so that the decoder can rule most requests out
    pattern: re.Pattern[str]  # over folded tokens; its group is the word that follows
    familiar: re.Pattern[str]  # what in an intent's examples shows that it may be said so


def _phrasing(keywords: str, pattern: str = "", also_familiar: str = "") -> Phrasing:
    pattern = pattern or keywords.replace(" ", "|")
    familiar = f"{pattern}|{also_familiar}" if also_familiar else pattern
    return Phrasing(
        keywords.split(), *(re.compile(rf"(?<!\S)(?:{p})(?: (\S+))?(?!\S)") for p in (pattern, familiar))
    )


EXCLUDING = re.compile(r"\b(?:anything|everything|anyone) (?:but|except)(?: (\S+))?")  # never part of a name
_ASKING = "is are was were did does has who why how what when where which will"
_ENDING = "cancel stop delete remove undo abort disable rid"
_TIMING = "tomorrow tonight later when whenever if unless until after before every"
_SUBJECTS = "i we he she they someone somebody"
# As frequent as function words, but each picks out some of a kind: "the other lights" are not the lights.
SELECTORS = frozenset(["other", "another", "those", "these", "same", "first", "last", "new"])
_ENGLISH_POLES = (
    "on off up down, open close, lock unlock, mute unmute, enable disable, arm disarm, next previous, "
    "increase decrease, raise lower, louder quieter, add remove, connect disconnect, buy sell"
)
_NEGATIONS = {
    "de": _phrasing(
        "nicht nie niemals kein keine keinen", r"(?<!\bwarum )(?:nicht|nie|niemals|kein|keinen?)"
    ),
    "fr": _phrasing("pas jamais", r"(?<!\bpourquoi )(?:pas|jamais)"),
    "es": _phrasing("no nunca", r"^no|(?<=favor )no|nunca"),
    "it": _phrasing("non"),
    "pt": _phrasing("nao nunca"),
    "nl": _phrasing("niet nooit geen"),
    "sv": _phrasing("inte aldrig"),
    "da": _phrasing("ikke aldrig"),
    "nb": _phrasing("ikke aldri"),
    "pl": _phrasing("nie nigdy"),
    "ru": _phrasing("не никогда"),
    "zh": _phrasing("不 别", r"不 要|不 用|(?<![特区分级类告识性] )别"),
    "ja": _phrasing("な", "な い て"),
}
_ENGLISH = {
    # "I don't like this song" negates no command, but "I don't want to hear it" does.
    NEGATION: _phrasing(
        "don dont not never no shouldn mustn didn except but",
        r"(?:don t|dont|do not) (?:want|need|wanna)(?: you)?(?: to)?|no need to|shouldn t|mustn t"
        r"|(?<!\bi )(?<!\bwe )(?<!\byou )(?<!\bthey )(?<!\bwhy )(?:don t|dont|do not|never(?! mind))"
        r"|(?:rather|better|let s|lets|should|must|but|please|(?:can|could|would|will) you) not|^not"
        r"|rather you didn t|(?:anything|everything|anyone|all) but|except",
    ),
    QUESTION: _phrasing(
        _ASKING,
        rf"^{_OPENING}(?:{_ASKING.replace(' ', '|')})(?! about| don t| not| it possible| you able"
        r"|(?<=will) you)",
        rf"{_ASKING.replace(' ', '|')}|whats|tell|show|check|find|know"
        r"|(?:do|can|could|should|will|am|have) (?:i|we)",
    ),
    REVERSAL: _phrasing(
        _ENDING,
        rf"^{_OPENING}(?:cancel|stop|delete|remove|undo|abort|disable|get rid of)",
        rf"{_ENDING.replace(' ', '|')}|off|out|pause|mute|quiet|halt|kill"
        r"|end|quit|clear|erase|forget|skip|no|not|don",
    ),
    LATER: _phrasing(
        f"{_TIMING} minute minutes hour hours",
        rf"(?:{_TIMING.replace(' ', '|')})(?! you| possible)|minutes?|hours?",
    ),
    # "I turned it off" and "the kettle is on" tell how things are. "I wanted it off" still asks.
    REPORT: _phrasing(
        f"{_SUBJECTS} is are was were",
        rf"^{_OPENING}(?:{_SUBJECTS.replace(' ', '|')})(?: (?:just|already|really|have|ve|had|has|s))*"
        r" (?!need|wanted|asked|wondered|hoped|like to|like you)"
        r"(?:\w+ed|left|put|set|shut|lit|took|made|saw|heard|went|bought|like|love|hate)"
        r"|^(?:the|my|our|_)(?: \S+){0,4} (?:is|are|was|were)(?: \S+){1,2}$",
    ),
}


def phrasings_of(code: str) -> dict[int, Phrasing]:
    return _ENGLISH if code == "en" else {NEGATION: _NEGATIONS[code]} if code in _NEGATIONS else {}


def poles_of(code: str) -> list[set[str]]:
    """Return groups of words that pull against each other."""
    groups = _ENGLISH_POLES.split(", ") if code == "en" else []
    return [set(group.split()) for group in groups]


def following_words(pattern: re.Pattern[str], words: Sequence[str]) -> list[str]:
    """Return the word after each instance among folded words; "." where it ends the request."""
    return [found[1] or "." for found in pattern.finditer(" ".join(words))]
