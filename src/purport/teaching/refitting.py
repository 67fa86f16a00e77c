"""Fits a model again with lessons, from what it holds. Its catalogs, calibration and threshold stay."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ..data.records import Catalog, Example, Project, SlotSpec
from ..encoder import Encoder
from ..engine.decoding.hearing import Ears
from ..engine.edits.lessons import Lesson
from ..engine.encoded import is_tuned
from ..engine.model import IntentClass, Model, Schooling, pack_examples, slot_kinds
from ..engine.nbest.class_ngram import count_ngrams
from ..errors import RequestError
from ..slots.catalog_features import EVERYTHING
from ..slots.word_classes import WordClasses, classify_words
from ..text.strings import Texts
from ..training.building import material_of, own_words_of
from ..training.compounds import names_apart
from ..training.declarations import intent_classes
from ..training.fillers import Fillers
from ..training.fitting import Fitter, Recipe
from ..training.labels import Labels
from ..training.rows import Hearing, seen_values
from ..training.tuning import Tuned, carried_over
from ..training.variations import Variations
from .overruling import with_templates
from .rehearsing import as_read, with_examples, with_refusals
from .wordings import in_force, wordings

_log = logging.getLogger(__name__)
_REMEMBERED = 6_000  # texts, of about 15 kB each


class _Sources(NamedTuple):
    older: list[Example]  # the model's own examples, less those that a lesson corrects
    shown: list[Example]  # the lessons that are examples
    negatives: list[Example]
    misheard: list[tuple[int, Example]]
    taught: tuple[Example, ...]  # see `Model.taught`


class Groundwork(NamedTuple):
    """What takes long to make, and is the same for every lesson."""

    encoder: Encoder | None  # it remembers the made-up rows, which are much the same each time
    words: WordClasses | None


def groundwork_of(trained: Model) -> Groundwork:
    encoder = Encoder(trained.encoded.files).remembering(_REMEMBERED) if trained.encoded else None
    listed = [shelf.entries for shelf in trained.index.shelves.values()]
    classed = trained.core.tagger.detail == EVERYTHING
    return Groundwork(encoder, classify_words(listed, trained.core.language) if classed else None)


def refit(trained: Model, lessons: Sequence[Lesson], groundwork: Groundwork) -> Model:
    """A lesson takes the place of any example with its words."""
    active, worded = in_force(trained, lessons), wordings(lessons)
    if waiting := set(worded) - set(wordings(active)):
        first = lessons[worded.index(min(waiting))].text
        _log.warning(
            "%d lessons, such as %r, wait unused: the model lacks their intent or slot.", len(waiting), first
        )
    return (
        _fitted(trained, trained.schooling, active, groundwork) if active and trained.schooling else trained
    )


def _fitted(trained: Model, schooling: Schooling, lessons: list[Lesson], groundwork: Groundwork) -> Model:
    file, core, specs, seed = trained.language_file, trained.core, _specs(trained), schooling.seed
    older, shown, negatives, misheard, taught = _gathered(trained, schooling, lessons)
    examples = [*older, *shown]
    if not examples:
        raise RequestError("This would leave the model with no example of any intent.", "intent")
    labels = Labels(examples, [*specs])
    catalogs = {
        trained.slots[slot].key: (Catalog(Texts(shelf.entries.names)), shelf.entries.weights)
        for slot, shelf in trained.index.shelves.items()
    }
    # The same seed makes up the rows that training did, so that little but the lessons changes the model.
    earlier = Variations(older, Fillers(older, specs, catalogs, file, seed), file)
    fillers = Fillers(examples, specs, catalogs, file, seed)
    material = material_of(older, negatives, misheard, earlier)
    refused = [each for each in taught if labels.domains and not each.intent]
    material = with_refusals(with_examples(material, shown, fillers, file), refused, fillers, file)
    seen = seen_values(examples, labels.slots, core.language)
    hearing = Hearing(labels, specs, Ears(core.language, core.lexicon, seen, trained.index.keys))
    rows = hearing.rows(material, seed)
    texts = {each.text for each in (*shown, *refused)}
    insisted = rows.literal & [row.text in texts for row in rows.examples]

    same_intents = {known.intent for known in trained.classes} == {intent for intent, _ in labels.classes}
    model = replace(
        trained,
        classes=_classes(trained, intent_classes(Project(slots=specs), examples, labels, file), shown),
        packed_examples=pack_examples([*examples, *negatives]),
        schooling=replace(schooling, packed_misheard=pack_examples(misheard)),
        class_ngram=count_ngrams([(example.text, example.slots) for example in examples], core.language),
        list_classifier=trained.list_classifier if same_intents else None,
        encoded=None,
        automaton=None,
        own_words=None,
    )
    kinds, detail = slot_kinds(trained.slots), core.tagger.detail
    recipe = Recipe(
        lambda core: replace(model, core=core),
        fillers,
        kinds,
        detail,
        schooling.method,
        seed,
        groundwork.words,
    )
    fitted, _ = Fitter(hearing, rows, recipe, None).fit_again(core, insisted)
    if encoded := trained.encoded:
        encoder: Encoder | Tuned | None = groundwork.encoder
        if groundwork.encoder and is_tuned(encoded.core):
            keys = [(known.intent, known.fixed) for known in trained.classes]
            encoder = carried_over(Tuned(groundwork.encoder, encoded.projections), keys, rows, labels)
        fitter = Fitter(hearing, rows, recipe, encoder)
        second, projections = fitter.fit_again(encoded.core, insisted)
        fitted = replace(fitted, encoded=replace(encoded, core=second.core, projections=projections))
    fitted = with_templates(fitted, trained, [*shown, *refused], labels)
    return replace(fitted, own_words=own_words_of(examples, fitted), taught=taught)


def _gathered(trained: Model, schooling: Schooling, lessons: list[Lesson]) -> _Sources:
    file, specs = trained.language_file, _specs(trained)
    domains = {known.intent: known.domain for known in trained.classes}
    given = [replace(each.example(), domain=domains.get(each.intent), origin="") for each in lessons]
    refused = [each for each in given if each.intent is None and None not in domains]
    meant = [each for each in given if each.intent is not None or None in domains]
    shown = [names_apart(each, specs, file) for each in meant]
    corrected = set(wordings(given + shown))

    def uncorrected(rows: Sequence[Example]) -> dict[int, Example]:
        return {at: rows[at] for at, wording in enumerate(wordings(rows)) if wording not in corrected}

    kept = uncorrected(trained.examples())
    older = [each for each in kept.values() if each.intent is not None or None in domains]
    places = {old: new for new, old in enumerate(kept)}  # the negatives come after all the examples
    return _Sources(
        older,
        shown,
        [*kept.values()][len(older) :] + refused,
        [(places[at], heard) for at, heard in schooling.misheard() if at in places],
        (*uncorrected(trained.taught).values(), *meant, *as_read(trained, older + shown, refused)),
    )


def _specs(model: Model) -> dict[str, SlotSpec]:
    """Return the declarations that the model came from. Only whether a slot has a catalog matters here."""
    return {
        slot.key: SlotSpec(
            [Catalog([])] * (number in model.index.shelves),
            slot.closed,
            slot.type,
            slot.patterns,
            slot.bounds,
        )
        for number, slot in enumerate(model.slots)
    }


def _classes(trained: Model, fresh: list[IntentClass], taught: list[Example]) -> list[IntentClass]:
    """Keep what the project declared. A class with a lesson is no longer defined by its templates alone."""
    earlier = {(known.intent, known.fixed): known for known in trained.classes}
    shown = {(example.intent, frozenset(example.fixed)) for example in taught}
    classes = []
    for each in fresh:
        needed = (name for known in trained.classes if known.intent == each.intent for name in known.required)
        unsaid = tuple(name for name in dict.fromkeys(needed) if name not in dict(each.fixed))
        known = earlier.get((each.intent, each.fixed)) or replace(each, required=unsaid)
        classes.append(
            replace(known, grammar=None) if (each.intent, frozenset(each.fixed)) in shown else known
        )
    return classes
