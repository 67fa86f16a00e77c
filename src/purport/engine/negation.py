"""Finds the words that turn a command around."""

import re
from collections.abc import Sequence

# By language: words of which every negation has one, so that the decoder can rule most requests out, and
# a pattern over folded tokens where those words alone would say too little.
_NEGATIONS = {
    # "I don't like this song" negates no command, but "I don't want to hear it" does.
    "en": (
        "don dont not never no shouldn mustn except",
        r"(?:don t|dont|do not) (?:want|need|wanna)(?: you)?(?: to)?|no need to|shouldn t|mustn t|except"
        r"|(?<!\bi )(?<!\bwe )(?<!\byou )(?<!\bthey )(?<!\bwhy )(?:don t|dont|do not|never(?! mind))"
        r"|(?:rather|better|let s|lets|should|must|but|please|(?:can|could|would|will) you) not|^not",
    ),
    "de": ("nicht nie niemals kein keine keinen", r"(?<!\bwarum )(?:nicht|nie|niemals|kein|keine|keinen)"),
    "fr": ("pas jamais", r"(?<!\bpourquoi )(?:pas|jamais)"),
    "es": ("no nunca", r"^no|(?<=favor )no|nunca"),
    "it": ("non", None),
    "pt": ("nao nunca", None),
    "nl": ("niet nooit geen", None),
    "sv": ("inte aldrig", None),
    "da": ("ikke aldrig", None),
    "nb": ("ikke aldri", None),
    "pl": ("nie nigdy", None),
    "ru": ("не никогда", None),
    "zh": ("不 别", r"不 要|不 用|(?<![特区分级类告识性] )别"),
    "ja": ("な", r"な い て"),
}
_PATTERNS = {
    code: re.compile(rf"(?<!\S)(?:{pattern or words.replace(' ', '|')})(?: (\S+))?(?!\S)")
    for code, (words, pattern) in _NEGATIONS.items()
}


def negator_words(code: str) -> list[str]:
    return _NEGATIONS[code][0].split() if code in _NEGATIONS else []


def negated_words(words: Sequence[str], code: str) -> list[str]:
    """Return the word after each negation among folded words; "." where it ends the request."""
    pattern = _PATTERNS.get(code)
    return [found[1] or "." for found in pattern.finditer(" ".join(words))] if pattern else []
