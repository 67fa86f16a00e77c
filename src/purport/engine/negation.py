"""Finds the words that turn a command around."""

import re
from collections.abc import Sequence

# Folded tokens, joined by spaces. Each pattern also takes the word after, where there is one.
_NEGATIONS = {
    "en": r"(?<!why )(?:don t|dont|do not|never(?! mind)|not|no need to|shouldn t|mustn t)",
    "de": r"(?<!warum )(?:nicht|nie|niemals|kein|keine|keinen)",
    "fr": r"(?<!pourquoi )(?:pas|jamais)",
    "es": r"^no|nunca",
    "it": r"non|mai",
    "pt": r"nao|nunca",
    "nl": r"niet|nooit|geen",
    "sv": r"inte|aldrig",
    "da": r"ikke|aldrig",
    "nb": r"ikke|aldri",
    "pl": r"nie|nigdy",
    "ru": r"не|никогда",
    "zh": r"不 要|不 用|(?<!特 )(?<!区 )(?<!分 )别",
    "ja": r"な い て",
}
_PATTERNS = {code: re.compile(rf"(?<!\S)(?:{found})(?: (\S+))?(?!\S)") for code, found in _NEGATIONS.items()}


def negator_words(code: str) -> list[str]:
    """Return words of which every negation has one, so that the decoder can rule most requests out."""
    phrases = re.sub(r"\(\?<?![^)]*\)|\(\?:|[)^]", "", _NEGATIONS.get(code, "")).split("|")
    return [phrase.split()[0 if phrase != "do not" else 1] for phrase in phrases if phrase]


def negated_words(words: Sequence[str], code: str) -> list[str]:
    """Return the word after each negation among folded words; "." where it ends the request."""
    pattern = _PATTERNS.get(code)
    return [found[1] or "." for found in pattern.finditer(" ".join(words))] if pattern else []
