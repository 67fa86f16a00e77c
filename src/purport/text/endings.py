"""Takes a word as it was said back to the ways it may be listed, by a language's `[forms]` table.

Rules run one way, from an ending that is said to the one that is written. A stemmer cuts both words down
instead, and so joins Mario with Maria while it parts łazienka from łazience.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from ..languages import LanguageFile
from .tokens import folded_words

# What a change costs. One of number outweighs any of case, so "lampę" is Lampa even beside Lampy.
CASE, NUMBER = 1, 16
SHORTEST = 3  # letters of a word that may change
_STEM = 2
Rules = dict[str, list[str]]  # said -> written


class Endings:
    def __init__(self, language: LanguageFile) -> None:
        forms = language.forms
        self._cases, self.inner = _rules(forms.endings), _rules([*forms.endings, *forms.inner_endings])
        self.numbers, self.links = _rules(forms.plurals, both_ways=True), _rules(forms.links)
        self.compounds, self.inflects = bool(forms.links), bool(self.inner)
        marked = [ending for ending in forms.possessives if ending[0] == "'"]
        self.marked_possessives = (*marked, *(ending.replace("'", "’") for ending in marked))
        self.bare_possessives = [ending for ending in forms.possessives if ending not in marked]
        self.listed_as = lru_cache(4096)(self._listed_as)

    def _listed_as(self, word: str, inner: bool) -> dict[str, int]:
        """Return other forms of a lower-case word, with their costs. An `inner` word is not a name's last."""
        cases = dict.fromkeys(_changed(word, self.inner if inner else self._cases), CASE)
        numbers = {
            other: cost + NUMBER
            for form, cost in (cases | {word: 0}).items()
            for other in _changed(form, self.numbers)
        }
        return {form: cost for form, cost in (numbers | cases).items() if form != word}

    def unlinked(self, part: str) -> list[str]:
        """Return what the first part of a compound may be by itself."""
        return [*dict.fromkeys([part, *_changed(part, self.links)])]

    def is_ending(self, letters: str) -> bool:
        """Tell whether the letters are something that is just added to a name."""
        tables = (self._cases, self.numbers, self.links)
        return letters in self.bare_possessives or any("" in rules.get(letters, ()) for rules in tables)


@cache
def endings_of(language: LanguageFile) -> Endings:
    return Endings(language)


def _rules(lines: list[str], *, both_ways: bool = False) -> Rules:
    sides = (rule.split("=") for line in lines for rule in line.lower().split())
    pairs = [(said, written) for written, choices in sides for said in choices.split("|")]
    pairs += [(written, said) for said, written in pairs if both_ways]
    rules: Rules = {}
    for (said, written), folded in zip(pairs, folded_words(said for said, _ in pairs), strict=True):
        for spelling in dict.fromkeys([said, "".join(folded)]):  # accents may be left out
            rules.setdefault(spelling, []).append(written)
    return rules


def _changed(word: str, rules: Rules) -> Iterator[str]:
    for cut in range(_STEM, len(word) + 1) if len(word) >= SHORTEST else ():
        for ending in rules.get(word[cut:], ()):
            if cut + len(ending) >= SHORTEST:
                yield word[:cut] + ending
