"""Words without offsets, for templates and the rules made from them."""

import re


def rough_words(text: str) -> list[str]:
    """Return rough lower-cased words, for comparing wordings. A Chinese or Japanese character is a word."""
    return re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.lower())
