"""Makes up rows that teach what a few examples cannot: other values and wordings, and text to refuse."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from ..data.records import Example, is_literal
from ..languages import LanguageFile
from ..languages.phrases import any_form, written_out
from ..text.tokens import folded_words
from .fillers import Fillers
from .near_misses import KINDS, NearMisses
from .pieces import Piece, assembled, pieces_of, words
from .roles import Roles

ROWS_PER_INTENT = 150  # an intent with fewer gets variations of those it has
MOST_PER_EXAMPLE = 12
MOST_IN_ALL = 8_000
CATALOG_ROWS = 1_000  # with fewer examples of catalog slots, each gets up to two variations
_COMMONEST = 3  # of the polite phrases, which come first in their lists
DRILLS_PER_CLASS, MOST_DRILLS = 200, 4_000
# An unknown word or number beside a target had better be tagged with it, and so be refused.
_DRILLED = [kind for kind in KINDS if kind not in ("modifier", "number", "object", "sibling")]
# Free text may itself hold a statement or a condition.
_OVERRULING = ("prohibition", "question", "inquiry", "retraction", "contrast", "opposite")


class Variations:
    def __init__(self, examples: Sequence[Example], fillers: Fillers, language: LanguageFile) -> None:
        self._examples, self._fillers, self._polite, self._random = (
            examples,
            fillers,
            language.words,
            fillers.random,
        )
        self._meanings = Counter(text for text, _ in {(e.text, e.intent) for e in examples if e.context})
        self._sizes = Counter((example.intent, example.fixed) for example in examples)
        self._near_misses, self._roles = NearMisses(language, fillers), Roles(language, fillers)

    def of_examples(self) -> list[tuple[int, Example]]:
        """Return varied examples, each with the number of the one it came from."""
        fillers, sizes = self._fillers, self._sizes
        wanted = {
            key: min(max(ROWS_PER_INTENT / size - 1, 0), MOST_PER_EXAMPLE) for key, size in sizes.items()
        }
        scale = min(MOST_IN_ALL / max(sum(wanted[key] * size for key, size in sizes.items()), 1), 1)
        listed = [any(span.slot in fillers.names for span in example.slots) for example in self._examples]
        swaps = min(CATALOG_ROWS / max(sum(listed), 1) - 1, 2)
        open_lists = {slot for slot in fillers.short if not fillers.slots[slot].closed}
        titled = [any(span.slot in open_lists for span in example.slots) for example in self._examples]
        thin = min(CATALOG_ROWS / max(sum(titled), 1), 2) if len(self._examples) < MOST_IN_ALL // 2 else 0
        varied = []
        for number, example in enumerate(self._examples):
            copies = wanted[example.intent, example.fixed] * scale
            # Even an intent with many examples should meet a courtesy or an unknown name now and then.
            copies = max(copies if example.slots else copies / 3, min(0.3, 400 / len(self._examples)))
            copies = max(copies, swaps * listed[number], thin * titled[number])
            varied += [(number, self._vary(example)) for _ in range(int(copies + self._random.random()))]
        return varied

    def drills(self) -> list[tuple[int, Example]]:
        """Return near misses and loose rewordings, which teach the tagger what to leave outside slots."""
        total = min(DRILLS_PER_CLASS * len(self._sizes), MOST_DRILLS)
        # Examples in their thousands show all that themselves.
        each = (
            total / len(self._sizes) * min(1, (MOST_DRILLS / sum(map(_is_written, self._examples), 1)) ** 2)
        )
        drills = []
        for number, example in enumerate(self._examples):
            copies = each / self._sizes[example.intent, example.fixed] * bool(example.slots)
            for _ in range(int(copies + self._random.random())):
                if made := self._drill(pieces_of(example)):
                    drills.append((number, assembled(example, made)))
        return drills

    def _drill(self, pieces: list[Piece]) -> list[Piece]:
        random, fillers, draw = self._random, self._fillers, self._random.random()
        unbounded = [at for at, piece in enumerate(pieces) if piece.slot in fillers.unbounded]
        if draw < 0.3 and unbounded:
            made, at = self._refilled(pieces, 1), random.choice(unbounded)
            made[at] = made[at]._replace(text=fillers.unlisted(str(made[at].slot)))
            return made
        if draw < 0.65:
            return self._loosened(self._refilled(pieces, 1))
        kinds = _OVERRULING if any(piece.slot in fillers.free for piece in pieces) else _DRILLED
        return self._near_misses.of_kind(random.choice(kinds), self._refilled(pieces, 0.7))

    def senseless_alone(self) -> list[Example]:
        """Return the texts, such as "yes", whose intent only their context tells."""
        sizes = Counter(example.text for example in self._examples if self._meanings[example.text] > 1)
        uses = Counter((example.text, example.intent) for example in self._examples if example.text in sizes)
        settled = {text for (text, _), count in uses.items() if count > 0.75 * sizes[text]}
        settled |= {example.text for example in self._examples if not example.context}
        return [Example(text) for text in sizes if text not in settled]

    def babble(self, count: int) -> list[Example]:
        """Return runs of the language's words that mean nothing, to teach that common words prove nothing."""
        common, cumulative = self._fillers.words, [*accumulate((10**self._fillers.zipfs).tolist())]
        lengths = (self._random.randint(2, 10) for _ in range(count if common else 0))
        runs = (self._random.choices(common, cum_weights=cumulative, k=length) for length in lengths)
        return [*map(Example, ["", *map(" ".join, runs), *self._bare_courtesies()])]

    def _bare_courtesies(self) -> list[str]:
        """Return "thank you" and the like, which ask for nothing, unless some intent is for small talk."""
        polite = self._polite
        phrases = {tuple(said) for said in folded_words(written_out([*polite.closings, *polite.fillers]))}
        texts = {
            text
            for example in self._examples
            for text in (example.text, example.intent or "")
            if len(text) < 30
        }
        if any(
            tuple(said[:size]) in phrases and 2 * size > len(said)
            for said in folded_words(texts)
            for size in (1, 2, 3)
        ):
            return []
        return [any_form([phrase], self._random) for phrase in polite.closings[:20]]

    def _vary(self, example: Example) -> Example:
        random = self._random
        pieces = self._refilled(pieces_of(example), 0)
        if len(example.slots) > 1 and random.random() < 0.6:
            pieces = self._roles.rearranged(pieces)
        pieces = [*self._maybe(self._polite.openings, 0.2), *pieces, *self._maybe(self._polite.closings, 0.2)]
        # A caller may have no context to give, but a "yes" that means several things then means none.
        context = example.context if random.random() < 0.5 or self._meanings[example.text] > 1 else ""
        return replace(assembled(example, pieces), context=context)

    def _maybe(self, phrases: list[str], chance: float) -> list[Piece]:
        phrases = phrases[: self._random.choice((_COMMONEST, len(phrases)))]
        return words(any_form(phrases, self._random)) if self._random.random() < chance else []

    def _refilled(self, pieces: list[Piece], known: float) -> list[Piece]:
        """Give each slot another value. `known` is the chance that they all can be told by themselves."""
        fillers, all_known = self._fillers, self._random.random() < known
        # An unknown target can be told from the end of an unknown name only after a known one.
        for_targets = self._random.random() < 0.4 and any(
            p.slot and fillers.slots[p.slot].closed for p in pieces
        )
        made = []
        for piece in pieces:
            if piece.slot:
                loose = not all_known and fillers.slots[piece.slot].closed == for_targets
                piece = piece._replace(text=(fillers.any if loose else fillers.known)(piece.slot))
            made.append(piece)
        return made

    def _is_name(self, piece: Piece) -> bool:
        return piece.slot in self._fillers.names and not self._fillers.slots[str(piece.slot)].closed

    def _loosened(self, pieces: list[Piece]) -> list[Piece]:
        """Return the request with another verb, and with some of its words dropped, moved or added."""
        random, polite, fillers = self._random, self._polite, self._fillers
        pieces = self._roles.rearranged(pieces)
        if random.random() < 0.5:
            pieces = self._near_misses.with_act(pieces, opposite=False) or pieces
        # Free text can be told only by the words around it.
        free = any(piece.slot in fillers.free for piece in pieces)
        roles = len({piece.slot for piece in pieces}) > 2
        for _ in range(random.randrange(3)):
            outside = [at for at, piece in enumerate(pieces) if not piece.slot]
            movable = [at for at in outside if not (roles and at and _is_near_slot(pieces, at))]
            change = random.randrange(4)
            # An unknown word after a name may well be more of it.
            places = [at for at in movable if at == 0 or not (free or self._is_name(pieces[at - 1]))]
            if change == 0 and places:
                at = random.choice((places[0], random.choice(places)))
                pieces[at] = Piece(random.choice(fillers.words[30:2000] or [pieces[at].text]))
            elif change == 1 and movable and not free:
                pieces.insert(
                    random.choice((0, len(pieces) - 1, len(pieces) - 1)), pieces.pop(random.choice(movable))
                )
            elif change == 2 and movable and not free:
                del pieces[random.choice(movable)]
            else:
                at = random.randint(0, len(pieces))
                pieces[at:at] = self._maybe(
                    polite.fillers if free or random.random() < 0.6 else polite.determiners, 1
                )
        return [*self._maybe(polite.openings, 0.3), *pieces, *self._maybe(polite.closings, 0.3)]


def _is_written(example: Example) -> bool:
    return bool(example.slots) and is_literal(example)


def _is_near_slot(pieces: list[Piece], at: int) -> bool:
    return any(piece.slot for piece in pieces[at - 1 : at + 3])
