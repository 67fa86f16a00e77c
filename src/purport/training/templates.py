"""Draws labelled examples from templates, by a random walk under a cap."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log2
from random import Random
from typing import NamedTuple

from ..data.projects.wordings import leaves, ways_of
from ..data.records import (
    Blank,
    Example,
    Group,
    Project,
    SlotSpec,
    Span,
    Template,
    Value,
    Wording,
    outside_spans,
)
from ..languages import base_code, language_file
from ..languages.phrases import written_out
from ..text.language import common_words
from ..text.numbers import cardinal
from ..text.words import rough_words

MAX_PER_TEMPLATE = 200
MAX_SAMPLES = 24_000  # in all, though every template gives at least one

_FEWEST_PER_INTENT = 150  # if its templates have that many wordings
_UNLISTED_SHARE = 0.1  # of catalog slots get made-up words, so that an unknown name is still seen as a name
_BEYOND_CATALOG = 0.3  # of a favoured open slot's values, as it takes any words too
_SKIP_WORD_SHARE = 0.15
_FUNCTION_WORDS = 100  # a language's commonest words
_UNSPACED = ("zh", "ja", "th")


class _Filler(NamedTuple):
    words: str
    value: Value | None = None
    unlisted: bool = False


def sample_templates(project: Project, *, seed: int = 0, most: int = MAX_SAMPLES) -> list[Example]:
    """Return examples with slot spans: more from a template with more wordings, and no two the same."""
    if not project.templates:
        return []
    sampler = _Sampler(project, Random(seed))
    shares = [_share_of(template, project) for template in project.templates]
    totals: dict[str, float] = defaultdict(float)
    for template, share in zip(project.templates, shares, strict=True):
        totals[template.intent] += share
    wanted = [
        min(MAX_PER_TEMPLATE, share * max(1, _FEWEST_PER_INTENT / totals[template.intent]))
        for template, share in zip(project.templates, shares, strict=True)
    ]
    shrink = min(1, most / sum(wanted))
    return [
        example
        for template, count in zip(project.templates, wanted, strict=True)
        for example in sampler.sample(template, max(1, int(count * shrink)))
    ]


def _share_of(template: Template, project: Project) -> float:
    blanks = sum(isinstance(part, Blank) for part in leaves(template.wording))
    return (
        4 + 4 * log2(ways_of(template.wording)) + 12 * min(blanks, 3) + 40 * _has_free_text(template, project)
    )


def _has_free_text(template: Template, project: Project) -> bool:
    blanks = (part for part in leaves(template.wording) if isinstance(part, Blank))
    specs = ((blank, spec) for blank in blanks if (spec := project.slots.get(blank.slot or "")))
    return any(
        not (spec.type or spec.patterns) and (not spec.catalogs or (blank.favoured and not spec.closed))
        for blank, spec in specs
    )


class _Sampler:
    def __init__(self, project: Project, rng: Random) -> None:
        self._project, self._rng = project, rng
        self._language = base_code(project.language or "en")
        self._file = language_file(project.language or "en", project.language_additions)
        self._decks: dict[object, list[int]] = {}
        self._labelled: dict[str, list[_Filler]] = defaultdict(list)
        self._carriers: dict[str | None, set[str]] = defaultdict(set)  # an intent's words outside slots
        for example in project.examples:
            for span in example.slots:
                words = example.text[span.start : span.end]
                self._labelled[span.slot].append(_Filler(words, span.value, span.unlisted))
            outside = outside_spans(example.text, ((span.start, span.end) for span in example.slots))
            self._carriers[example.intent].update(rough_words(" ".join(outside)))
        for template in project.templates:
            texts = [part for part in leaves(template.wording) if isinstance(part, str)]
            self._carriers[template.intent].update(rough_words(" ".join(texts)))
        # Where any words may stand for one slot, made-up words must not be taught as another's.
        self._takes_free_text = {(t.intent, t.fixed) for t in project.templates if _has_free_text(t, project)}

    def sample(self, template: Template, count: int) -> Iterator[Example]:
        seen = {""}
        for attempt in range(2 * count + 4):
            # Each walk has its own taste for optional parts, or a template with many would never be short.
            brevity = (1.0, 0.0)[attempt] if attempt < 2 else self._rng.uniform(0.2, 0.8)
            parts = list(self._walk(template.wording, brevity))
            if template.skip_words and attempt > 1 and self._rng.random() < _SKIP_WORD_SHARE:
                parts.insert(self._rng.choice((0, len(parts))), f" {self._rng.choice(template.skip_words)} ")
            text, spans = self._render(parts, template)
            if text not in seen:
                seen.add(text)
                intent, domain, fixed = template.intent, template.domain, template.fixed
                yield Example(text, intent, domain, spans, fixed, template.context, origin=template.origin)
                if len(seen) > count:
                    return

    def _walk(self, wording: Wording, brevity: float) -> Iterator[str | Blank]:
        if not isinstance(wording, Group):
            yield wording
            return
        parts: Sequence[Wording] = wording.parts
        if wording.kind == "any":
            optional = parts[-1] == ""
            if optional and self._rng.random() < brevity:
                return
            parts = [parts[self._deal(id(wording), len(parts) - optional)]]
        elif wording.kind == "shuffled":
            parts = self._rng.sample(parts, len(parts))
        for part in parts:
            yield from self._walk(part, brevity)

    def _deal(self, deck: object, size: int) -> int:
        """Return a random index. Each comes up once before any comes twice, so that few draws cover all."""
        if size > 1000:
            return self._rng.randrange(size)
        if not self._decks.get(deck):
            self._decks[deck] = self._rng.sample(range(size), size)
        return self._decks[deck].pop()

    def _render(self, parts: list[str | Blank], template: Template) -> tuple[str, tuple[Span, ...]]:
        text, spans = "", []
        anchored = any(isinstance(part, str) and len(part.strip()) > 1 for part in parts)
        for part in parts:
            if isinstance(part, str):
                words = re.sub(r"\s+", " ", part)
                text += words.lstrip() if text[-1:] in ("", " ") else words
                continue
            words, value, unlisted = self._fill(part, template, anchored)
            if part.slot:
                spans.append(Span(part.slot, len(text), len(text) + len(words), value, unlisted))
            text += words
        return text.rstrip(), tuple(spans)

    def _fill(self, blank: Blank, template: Template, anchored: bool) -> _Filler:
        rng, spec = self._rng, self._project.slots.get(blank.slot or "") or SlotSpec()
        if blank.numbers:
            return self._number(*blank.numbers, spec.scale)
        may_be_unlisted = anchored and (template.intent, template.fixed) not in self._takes_free_text
        if spec.catalogs and not spec.type and may_be_unlisted and rng.random() < _UNLISTED_SHARE:
            return _Filler(self._made_up(rng.choice((1, 1, 2))), unlisted=True)
        if blank.favoured and not spec.closed and not blank.phrases and rng.random() < _BEYOND_CATALOG:
            return _Filler(self._free_text(template, anchored), unlisted=True)
        if blank.phrases:
            deck = (id(blank), template.intent, template.fixed)
            return _Filler(*blank.phrases[self._deal(deck, len(blank.phrases))])
        labelled = self._labelled[blank.slot or ""]
        if labelled and rng.random() < (
            0.9 if spec.patterns else 0.15 if spec.catalogs or spec.type else 0.5
        ):
            return rng.choice(labelled)
        if spec.catalogs and not (spec.type and rng.random() < 0.8):
            return self._entry(spec, template.intent)
        if spec.type:
            from ..values import sample_phrase

            return _Filler(sample_phrase(spec.type, self._file, rng))
        if spec.patterns:
            return _Filler(rng.choice(labelled).words if labelled else str(rng.randrange(10**5)))
        return _Filler(self._free_text(template, anchored))

    def _free_text(self, template: Template, anchored: bool) -> str:
        """Return any words at all. Some are the project's own, as a song may share a room's name."""
        rng, draw = self._rng, self._rng.random()
        if anchored and draw < 0.15 and self._listed:
            article = rng.choice(("", *self._file.names.articles))
            return f"{article} {rng.choice(self._listed)}".strip()
        if anchored and draw < 0.3:
            words = "".join(
                part if isinstance(part, str) else self._made_up(1)
                for part in self._walk(rng.choice(self._project.templates).wording, 0.7)
            ).split()
            if len(words) > 2:
                return " ".join(words[:5])
        return self._made_up(rng.choice((1, 1, 1, 2, 2, 2, 3, 3, 4, 5)))

    def _number(self, low: int, high: int, step: float, scale: float) -> _Filler:
        if step < 1 and self._rng.random() < 0.7:
            step = 1
        # Small numbers are said far more often than large ones.
        number = round(low + step * int(self._rng.random() ** 2 * ((high - low) // step + 1)), 6)
        number = int(number) if number == int(number) else number
        spelled = isinstance(number, int) and self._rng.random() < 0.35 and cardinal(number, self._language)
        return _Filler(spelled.replace("-", " ") if spelled else str(number), number * scale)

    def _entry(self, spec: SlotSpec, intent: str) -> _Filler:
        """Draw from the slot's catalogs, passing over junk such as "some music" in a list of songs."""
        for _ in range(10):
            catalog = self._rng.choices(spec.catalogs, [len(each.names) ** 0.5 for each in spec.catalogs])[0]
            row = self._deal((id(catalog), intent), len(catalog.names))
            words = self._rng.choice((catalog.names[row], *catalog.aliases.get(row, ())))
            if len(words) < 100 and (spec.closed or not self._is_junk(words, intent)):
                return _Filler(words, catalog.names[row])
        return _Filler(self._made_up(2), unlisted=True)

    def _is_junk(self, name: str, intent: str) -> bool:
        """Tell whether a name is only what the project says around its slots, and function words."""
        words = rough_words(name)
        own = [
            word for word in words if word not in self._carriers[intent] and word not in self._shared_words
        ]
        return not own or (len(own) < len(words) and set(own) <= set(self._vocabulary[:_FUNCTION_WORDS]))

    def _made_up(self, length: int) -> str:
        """Return words to stand for a name or for free text: mostly rare ones, with common ones inside."""
        rng, words = self._rng, self._vocabulary
        common = min(_FUNCTION_WORDS, len(words) // 2)
        chosen = [
            words[int(common * rng.random() ** 2)]
            if at < length - 1 and rng.random() < 0.35
            else words[common + int((len(words) - common) * rng.random() ** 2)]
            for at in range(length)
        ]
        return ("" if self._language in _UNSPACED else " ").join(chosen)

    @cached_property
    def _vocabulary(self) -> list[str]:
        """Return the language's words, commonest first, without the project's own rarer ones."""
        ranked = common_words(self._language)[0] or common_words("en")[0]
        words = [word for word in ranked[:20_000] if word.isalpha()]
        own = set().union(*self._carriers.values())
        return words[:_FUNCTION_WORDS] + [word for word in words[_FUNCTION_WORDS:] if word not in own]

    @cached_property
    def _listed(self) -> list[str]:
        """Return some values of closed slots, evenly by slot."""
        closed = [
            spec.catalogs[0].names for spec in self._project.slots.values() if spec.closed and spec.catalogs
        ]
        return [self._rng.choice(names) for names in closed for _ in range(20)]

    @cached_property
    def _shared_words(self) -> set[str]:
        counts = Counter(word for words in self._carriers.values() for word in words)
        polite = written_out([*self._file.words.closings, *self._file.words.fillers])
        return {word for word, intents in counts.items() if intents > 2}.union(polite)
