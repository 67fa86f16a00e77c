"""The phrasings that keep a request from being the command that its other words suggest.

Each counts only against an intent whose own examples do not use it: "is the kettle on" is no way to say
turn_on, but a fine way to ask for a state. Patterns are over folded tokens, with "_" for each word of a slot.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from ..results import Reason
from .reasons import Misphrased

# Bits of the decoder's flags, after STRANGE. A language's other phrasings take the bits that follow.
POLE, UNIT, NEGATION = 2, 4, 8
FUNCTION_WORD = 58  # a word this frequent, in tenths of Zipf, names nothing
CONJUNCTIONS = ("and", "then", "but")
OPENERS = ("please", "hey", "hi", "ok", "okay", "just", "no", "but", "oh", "now", "and", "so")
# As frequent as function words, but each picks out some of a kind: "the other lights" are not the lights.
SELECTORS = frozenset(["other", "another", "those", "these", "same", "first", "last", "new"])
_ENDING = "cancel delete remove stop end clear abort scrap drop kill forget erase rid off"
ENDING = frozenset(_ENDING.split())
EXCLUDING = re.compile(r"\b(?:anything|everything|anyone) (?:but|except)(?: (\S+))?")  # never part of a name

# Most phrasings would turn away too much of an intent that neither acts on a closed slot nor sets a value.
Against = Literal["any", "closed", "typed", "closed or typed"]
# Which slots a pattern sees as "_". The words of a name that no catalog has may well be part of the sentence.
Hidden = Literal["all", "listed", "amounts"]


class Phrasing(NamedTuple):
    keywords: list[str]  # every instance has one, so that the decoder can rule most requests out
    pattern: re.Pattern[str]  # its group is the word that follows
    familiar: re.Pattern[str]  # what in an intent's examples shows that it may be said so
    refusal: Misphrased
    against: Against
    hidden: tuple[Hidden, ...]


def _phrasing(
    reason: Reason,
    message: str,
    keywords: str,
    pattern: str = "",
    *,
    familiar: str = "",
    against: Against = "any",
    hidden: tuple[Hidden, ...] = ("all",),
) -> Phrasing:
    pattern = pattern or _any(keywords)
    patterns = (pattern, f"{pattern}|{familiar}" if familiar else pattern)
    found, usual = (re.compile(rf"(?<!\S)(?:{each})(?: (\S+))?(?!\S)") for each in patterns)
    return Phrasing(keywords.split(), found, usual, Misphrased(reason, message), against, hidden)


def _any(words: str) -> str:
    return f"(?:{words.replace(' ', '|')})"


def _negation(keywords: str, pattern: str = "", against: Against = "any") -> Phrasing:
    return _phrasing("negated", "This says what not to do.", keywords, pattern, against=against)


def _change(keywords: str, pattern: str, familiar: str = "") -> Phrasing:
    message = "This changes an amount, and the closest intent sets one."
    return _phrasing(
        "out_of_scope", message, keywords, pattern, familiar=familiar, against="typed", hidden=("amounts",)
    )


def _english() -> list[Phrasing]:
    opening = f"^(?:(?:{'|'.join(OPENERS)}|(?:can|could|would|will) you) )*"
    asking = "is are was were did does has who why how what when where which will"
    ending, deleting = "stop disable", "cancel delete remove undo abort"
    halting = "end pause resume clear"
    timing = (
        "tomorrow tonight later when whenever if unless until after before every remind noon midnight "
        "monday tuesday wednesday thursday friday saturday sunday minute minutes hour hours"
    )
    subjects, auxiliary = (
        "i we he she they someone somebody",
        "(?: (?:just|already|really|have|ve|had|has|s))*",
    )
    changing = "raise increase lower decrease reduce add extend drop cut boost bump"
    comparing = "more less higher lower warmer cooler louder quieter brighter longer shorter"
    numbers = r"zero two three four five six seven eight nine ten eleven twelve \w+teen \w+ty"
    stating = "This tells how things are, and asks for nothing."
    undoing = "This asks to end something, and the closest intent does not."
    return [
        # "I don't like this song" negates no command, but "I don't want to hear it" does.
        _negation(
            "don dont not never no shouldn mustn didn except but",
            r"(?:don t|dont|do not) (?:want|need|wanna)(?: you)?(?: to)?|no need to|shouldn t|mustn t"
            r"|(?<!\bi )(?<!\bwe )(?<!\byou )(?<!\bthey )(?<!\bwhy )(?:don t|dont|do not|never(?! mind))"
            r"|(?:rather|better|let s|lets|should|must|but|please|(?:can|could|would|will) you) not|^not"
            r"|rather you didn t|(?:anything|everything|anyone|all) but|except",
        ),
        _negation(
            "t not cannot cant dont didnt never without instead apart than but no",
            r"(?<!why )(?<!if you )(?:\w+n t|not|cannot|cant|dont|didnt|never)(?! you)"
            r"|without|instead of|apart from|other than|(?:but|(?<= )no) (?:the|my|wait|_)",
            "closed or typed",
        ),
        _phrasing(
            "negated",
            undoing,
            f"{ending} {deleting} rid",
            rf"{opening}(?:{_any(ending)}|{_any(deleting)}|get rid of)",
            familiar=_any(
                f"{ending} {deleting} rid off out pause mute quiet halt kill end "
                "quit clear erase forget skip no not don"
            ),
        ),
        # A sleep timer says "stop" and "off", and is still no way to cancel one.
        _phrasing(
            "negated",
            undoing,
            f"{deleting} {halting} rid",
            rf"{opening}(?:{_any(deleting)}|{_any(halting)}|get rid of)",
            familiar=_any(f"{deleting} {halting} rid erase forget drop"),
            against="typed",
        ),
        _phrasing(
            "out_of_scope",
            "This is a question, and the closest intent is not one.",
            f"{asking} have should do",
            rf"{opening}(?:{_any(asking)}(?! about| don t| not| it possible| you able"
            r"|(?<=will) you|(?<=when) you)"
            r"|have you|should (?:i|we)|do you(?! mind| think))",
            familiar=_any(f"{asking} whats tell show check find know")
            + "|(?:do|can|could|should|will|am|have) (?:i|we)",
        ),
        _phrasing(
            "out_of_scope",
            "This has a time or a condition, which the closest intent would ignore.",
            timing,
            rf"{_any(timing)}(?! you| possible)(?<!every)"
            r"|every (?:\w*day|morning|evening|night|week|time)",
            against="closed",
        ),
        # "I turned it off" and "the kettle is on" tell how things are. "I wanted it off" still asks.
        _phrasing(
            "out_of_scope",
            stating,
            f"{subjects} is are was were s",
            rf"{opening}{_any(subjects)}{auxiliary} (?!need|wanted|asked|wondered|hoped)"
            r"(?:\w+ed|left|put|set|shut|lit|took|made|saw|heard|went|bought|(?:have|got) an?)"
            r"|^(?:the|my|our|_)(?: \S+){0,4} (?:is|are|was|were)(?: \S+){1,2}$|^it (?:is|s|was) _",
            against="closed or typed",
            hidden=("all", "listed"),
        ),
        _phrasing(
            "out_of_scope",
            stating,
            "like love",
            rf"{opening}(?:i|we){auxiliary} (?:like|love)(?! to| you)",
            familiar=r"(?<!t )(?<!not )(?<!d )(?<!would )(?:like|love|enjoy|prefer|great|favou?rite)",
            hidden=("all", "listed"),
        ),
        _phrasing(
            "out_of_scope",
            "This has an amount, which the closest intent would ignore.",
            "up down",
            rf"(?:up|down) (?:to|by) (?:\d+|{_any(numbers)})",
            familiar=rf"\d+|{_any(numbers)}",
        ),
        _change(
            f"by up down another {changing} {comparing}",
            rf"(?:by|up|(?<!count )down) _|another(?: _)+$|{_any(changing)}(?!.* (?:to|for) _)(?=.* _)"
            rf"|_ {_any(comparing)}",
            familiar=_any("forward back ahead rewind skip delay postpone snooze"),
        ),
    ]


_NEGATIONS = {
    "de": (
        "nicht nie niemals kein keine keinen ausser",
        r"(?<!\bwarum )(?:nicht|nie|niemals|kein|keinen?|ausser)",
    ),
    "fr": ("pas jamais sauf", r"(?<!\bpourquoi )(?:pas|jamais|sauf)"),
    "es": ("no nunca excepto", r"^no|(?<=favor )no|nunca|excepto"),
    "it": ("non tranne", ""),
    "pt": ("nao nunca exceto", ""),
    "nl": ("niet nooit geen behalve", ""),
    "sv": ("inte aldrig utom", ""),
    "da": ("ikke aldrig undtagen", ""),
    "nb": ("ikke aldri unntatt", ""),
    "pl": ("nie nigdy oprocz", ""),
    "ru": ("не никогда кроме", ""),
    "zh": ("不 别", r"不 要|不 用|(?<![特区分级类告识性] )别"),
    "ja": ("な", "な い て"),
}
_ENGLISH_POLES = (
    "on off up down, open close, lock unlock, mute unmute, enable disable, arm disarm, next previous, "
    "increase decrease, raise lower, louder quieter, add remove, connect disconnect, buy sell"
)


@cache
def phrasings_of(code: str) -> dict[int, Phrasing]:
    """Return a language's phrasings by their bits. The first is its plain negation."""
    found = _english() if code == "en" else [_negation(*_NEGATIONS[code])] if code in _NEGATIONS else []
    if code == "de":
        found.append(_change("um", "um _"))
    if code == "zh":  # 能不能 is "could you"
        found.append(_negation("不 勿 除", r"(?<![能可要是好] )不|勿|除 了", "closed or typed"))
        found.append(_change("高 低 大 小 加 减", "[高低大小加减] _"))
    return {NEGATION << place: phrasing for place, phrasing in enumerate(found)}


def poles_of(code: str) -> list[set[str]]:
    """Return groups of words that pull against each other."""
    groups = _ENGLISH_POLES.split(", ") if code == "en" else []
    return [set(group.split()) for group in groups]


def following_words(pattern: re.Pattern[str], words: Sequence[str]) -> list[str]:
    """Return the word after each instance among folded words; "." where it ends the request."""
    return [found[1] or "." for found in pattern.finditer(" ".join(words))]
