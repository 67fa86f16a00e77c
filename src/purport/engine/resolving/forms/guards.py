"""Tells a form of a listed name from another name that only looks like one."""

from itertools import islice

from ....catalog.layers import Catalogs
from ....text.hashing import find_all
from ....text.lexicon import gloss
from ....text.strings import pack
from ....text.tokens import WORD, tokenize
from ...model import Model

# Cosines with the language's given names. Things are within about 0.15 of 0.
_PERSON, _PEOPLE = 0.33, 0.17
_SAMPLE = 30  # entries
_RARER = 3  # tenths of a Zipf unit: a possessive is at most half as common as its name


class Guards:
    def __init__(self, model: Model) -> None:
        self._language, self._lexicon = model.core.language, model.core.lexicon
        self._people = " ".join(model.language_file.forms.people)

    def is_personal(self, catalogs: Catalogs, slot: int, forms: list[str], *, alone: bool) -> bool:
        """Tell whether words seem to name a person, who has no plural: Adams is not Adam.

        A word that is a name `alone` goes by the slot's other entries too.
        """
        names = [
            catalogs.entries(slot, number).names.get(row)
            for number, layer in enumerate(catalogs.layers if alone else ())
            for row in islice(layer.live_rows(slot), _SAMPLE)
        ]
        tokens = tokenize(pack([self._people, *forms, *names]), self._language.characters)
        vectors = gloss(tokens, self._lexicon, self._language.frequencies).sentences
        own, others = vectors[1 : 1 + len(forms)] @ vectors[0], vectors[1 + len(forms) :] @ vectors[0]
        return bool(own.max() > _PERSON or others.sum() > _PEOPLE * len(others))

    def is_own_name(self, heard: str, owner: str) -> bool:
        """Tell whether a word is too common to be a possessive: Andreas is not Andrea's."""
        keys = tokenize(pack([heard, owner]), self._language.characters).rows[:, WORD].copy()
        zipfs = find_all(self._language.frequencies, keys)
        return bool(zipfs[0] >= 0 and zipfs[0] > zipfs[-1] - _RARER)
