"""Rewrites English so that each number is digits and each thing has one spelling."""

import re

from text_to_num import alpha2digit

_SPELLINGS = {
    r"(?<![a-z])([ap])\.? ?m\b\.?": r" \1m",
    r"(?<![a-z])o'? ?clock\b": " oclock",
    r"(?<=[a-z])-|-(?=[a-z])|,(?!\d{3}\b)|(?<=[a-z])\.|'s\b|(?<=s)'": " ",
    r"(?<=\d),(?=\d{3}\b)": "",
    r"(?<=\d)(?!(?:st|nd|rd|th)\b)(?=[a-z%°])|(?<=°)|(?<=[a-z])(?=\d)": " ",
    r"\bsixtieth\b": "sixteeth",  # as text2num spells it
    r"\b(?:a )?couple(?: of)?\b": "two",
    r"\ba (?=hundred|thousand|million|billion)": "one ",
    r"\b(?:oh|o|nought)\b(?! ?clock)": "zero",
}
_REWRITES = [(re.compile(pattern), spelling) for pattern, spelling in _SPELLINGS.items()]
_HEDGE = re.compile(r"^(?:about|around|approximately|roughly|exactly) | (?:or so|please|sharp|exactly)$")
_SECOND = re.compile(r"\bsecond\b")
_DECIMALS = re.compile(r"(?:(\d) )?\bpoint (\d+)\b")
# Digits said in groups: "nineteen oh five", "one twenty", "four one five".
_GROUPS = re.compile(r"\d\d? \d\d|\d(?: 0?\d){2,}")


def with_digits(text: str, type: str) -> list[str]:
    """Return the ways to read `text`: "thirty second" is a length of time, or an ordinal."""
    spoken = not any(map(str.isdigit, text))
    for pattern, spelling in _REWRITES:
        text = pattern.sub(spelling, text)
    text = _HEDGE.sub("", " ".join(text.split()))
    readings = [
        _DECIMALS.sub(lambda found: f"{found[1] or 0}.{found[2]}", alpha2digit(words, "en", 0))
        for words in {text, _SECOND.sub("seconds", text)}
    ]
    if type == "number" and spoken and _GROUPS.fullmatch(readings[0]):
        return [readings[0].replace(" ", "")]
    return readings
