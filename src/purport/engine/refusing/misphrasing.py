"""Refuses a request that says something other than its closest intent does: a question, or the opposite."""

from collections.abc import Mapping
from itertools import groupby

from ..model import Habits
from ..resolving.typed import has_value
from ..results import Refusal
from .grammar import SLOT
from .phrasing import CONJUNCTIONS, EXCLUDING, NEGATION, Hidden, Phrasing, following_words
from .reasons import Misphrased
from .words import Word, verb_of


def odd_phrasing(
    words: list[Word], phrasings: Mapping[int, Phrasing], suspects: int, habits: Habits
) -> Refusal | None:
    """`suspects` has the bits of the phrasings whose keywords occur, and that the intent's examples lack."""
    for bit, phrasing in phrasings.items():
        if suspects & bit:
            views = [_view(words, hidden) for hidden in phrasing.hidden]
            found = {word for view in views for word in following_words(phrasing.pattern, view)}
            if bit == NEGATION:
                # A title may hold a "don't", but no title comes before the verb.
                shown, verb = _view(words, "listed"), verb_of(words)
                found.update(following_words(phrasing.pattern, shown[: verb + 1] + views[0][verb + 1 :]))
                found.update(following_words(EXCLUDING, shown))
                found.difference_update(habits.negated)
            if found:
                return phrasing.refusal
    return None


def _view(words: list[Word], hidden: Hidden) -> list[str]:
    if hidden == "all":
        return [word.masked for word in words]
    if hidden == "listed":
        return [
            SLOT if word.slot and word.slot.match in ("exact", "spoken") else word.folded for word in words
        ]
    # An amount's span may have taken in its "by".
    amounts = (
        word.slot and not isinstance(word.slot.value, str) and word.folded not in ("by", "um")
        for word in words
    )
    return [SLOT if is_amount else word.folded for word, is_amount in zip(words, amounts, strict=True)]


def opposite_word(words: list[Word], habits: Habits) -> Refusal | None:
    for _, run in groupby((word.masked for word in words), CONJUNCTIONS.__contains__):
        clause = [*run]
        for word in clause:
            opposites = habits.poles.get(word)
            # Beside its opposite, "on" is likely a preposition, unless it ends the clause.
            if opposites and (set(opposites).isdisjoint(clause) or word == clause[-1]):
                return Misphrased(
                    "out_of_scope", f'This says "{word}" where the closest intent says "{opposites[0]}".'
                )
    return None


def bare_unit(words: list[Word], habits: Habits) -> Refusal | None:
    """A unit with no value before it means that an amount went unread, and acting would get it wrong."""
    for at, word in enumerate(words):
        if word.masked in habits.units and not any(
            w.slot and has_value(w.slot) for w in words[max(at - 2, 0) : at]
        ):
            return Refusal(
                "unknown_value", f'The amount before "{word.folded}" is not one that the model can read.'
            )
    return None
