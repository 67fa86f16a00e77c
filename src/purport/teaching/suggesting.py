"""Tells from doubtful requests which intents and which names a project lacks."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from ..engine.engine import Engine
from ..engine.results import Result
from ..text.language import common_words
from ..text.words import rough_words
from .outcomes import MissingName
from .queue import catalog_slots, unlisted

_FEWEST_WORDINGS = 3
# Probabilities of the best intent: under one, a request is not the project's, and over the other it is.
_FOREIGN, _MEANT = 0.15, 0.5
_FUNCTION_WORDS = 100  # a language's commonest words


def new_intent(engine: Engine, group: Sequence[Result]) -> str | None:
    """Name an intent for several wordings of one thing that no intent fits, by the words that they share."""
    if len(group) < _FEWEST_WORDINGS or not engine.intents:
        return None
    if median(result.ranking[0].confidence for result in group) > _FOREIGN:
        return None
    plain = set(common_words(engine.model.language_file.code)[0][:_FUNCTION_WORDS])
    said = [
        [*dict.fromkeys(word for word in rough_words(result.text) if word not in plain)] for result in group
    ]
    uses = Counter(word for words in said for word in words if len(word) > 1 or not word.isascii())
    shared = [word for word, count in uses.most_common(2) if 2 * count >= len(group)]
    name = "_".join(word for word in uses if word in shared) or "new_intent"
    return f"{name}_2" if name in engine.intents else name


def missing_names(engine: Engine, results: Sequence[tuple[Result, int]], limit: int) -> list[MissingName]:
    """Return the commonest words that stood where a listed name would. Each result comes with its count."""
    keys = catalog_slots(engine)
    times: Counter[tuple[str, str]] = Counter()
    firsts: dict[tuple[str, str], tuple[str, str]] = {}
    for result, count in results:
        meant = not result.ranking or result.ranking[0].confidence > _MEANT
        for slot in unlisted(result, keys) if meant else ():
            times[found := (keys[slot.slot], slot.text.casefold())] += count
            firsts.setdefault(found, (slot.text, result.text))
    names = []
    for found, count in times.most_common(limit):
        text, request = firsts[found]
        nearest = dict.fromkeys(each.value for each in engine.search(found[0], text, 3))
        names.append(MissingName(found[0], text, count, request, [*nearest]))
    return names
