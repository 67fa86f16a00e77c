"""Evidence on a reading that a template spells out. Its words are the class's own, seen or not."""

from ..numeric.arrays import Floats
from ..numeric.kernels import leaf
from .evidence import Sign


@leaf
def weigh_template(signs: Floats, exact: bool) -> None:
    """Overrule what the examples said of the words. The doubts about a wildcard's words remain."""
    for sign in range(Sign.COVERED.value, Sign.SAME_ACT.value):
        signs[sign] = 1
    signs[Sign.NEAREST.value] = max(signs[Sign.NEAREST.value], signs[Sign.HAS_VECTORS.value])
    for sign in range(Sign.USUAL_WORD.value, Sign.LENGTH.value):
        of_slots = Sign.UNLISTED.value <= sign < Sign.STRANGEST.value
        if exact or not (of_slots or sign == Sign.LIKE_NEGATIVE.value):
            signs[sign] = 0
