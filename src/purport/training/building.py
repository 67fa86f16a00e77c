"""Builds a model from a project."""

import logging
from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from ..catalog.index import build_index
from ..catalog.sounds.index import build_sounds
from ..data.records import TEMPLATE_MARK, Example, Project, is_literal, outside_spans
from ..deciding.scorer import THRESHOLD
from ..encoder import Encoder
from ..engine.decoding.hearing import Ears
from ..engine.engine import Engine
from ..engine.model import Encoded, Model, OwnWords, Schooling, pack_examples, slot_kinds
from ..engine.nbest.choosing import built_in_weights
from ..engine.nbest.class_ngram import count_ngrams
from ..errors import DataError
from ..intents.training import Method as IntentMethod
from ..languages import language_file
from ..slots.catalog_features import BUCKETS, EVERYTHING, MEMBERSHIP
from ..slots.word_classes import classify_words
from ..text.language import load_language
from ..text.lexicon import lexicon_of
from ..text.words import rough_words
from ..weighting import Method as WeightingMethod
from ..weighting import weigh_catalogs
from .advice import advise
from .compounds import names_apart
from .declarations import gather_catalogs, intent_classes, ordered_slots, slot_models
from .fillers import Fillers
from .fitting import Fitter, Recipe
from .labels import Labels
from .matching import with_automaton
from .recognizer import Transcripts
from .rows import Hearing, Material, seen_values
from .templates import MAX_SAMPLES, sample_templates
from .tuning import Tuning, weights_to_tune
from .variations import Variations

if TYPE_CHECKING:
    from ..lm import LanguageModel

log = logging.getLogger(__name__)
_DETAIL = {"auto": EVERYTHING, "none": MEMBERSHIP, "clicks": BUCKETS, "paper": BUCKETS}


def train_project(
    project: Project,
    *,
    dev: Sequence[Example] = (),
    weighting: WeightingMethod = "auto",
    intents: IntentMethod = "auto",
    lm: "LanguageModel | None" = None,
    encoder: Encoder | None = None,
    tune: bool | None = None,
    threshold: float | None = None,
    buckets: int = 5,
    seed: int = 0,
    vetted: Collection[str] = (),
    most_samples: int = MAX_SAMPLES,
) -> Engine:
    """Train on a project that is already read. The same project and seed give the same model.

    The catalogs of `vetted` slots have no junk, and are not weighted. `most_samples` limits the examples
    that are drawn from templates.
    """
    if tune and not encoder:
        raise DataError("There is no encoder to tune. Name one with the option 'encoder'.")
    code = project.language or "en"
    file = language_file(code, project.language_additions)
    language = load_language(file)
    examples = [*project.examples, *sample_templates(project, seed=seed, most=most_samples)]
    if not examples:
        raise DataError("There is nothing to train on. Add examples or templates.")
    specs = ordered_slots(project, examples)
    examples = [names_apart(example, specs, file) for example in examples]
    labels = Labels(examples, [*specs])
    log.info(
        "Training on %s examples: %d intents, %d slots.",
        f"{len(examples):,}",
        len(labels.domains),
        len(specs),
    )

    catalogs = gather_catalogs(project.examples, specs)
    if catalogs:
        log.info(
            "Weighting and indexing %s catalog entries.", f"{sum(len(c.names) for c in catalogs.values()):,}"
        )
    sound = {slot: catalogs[slot] for slot in vetted if slot in catalogs}
    weights = weigh_catalogs(sound, (), evidence=project.evidence, method="none", language=code)
    weights |= weigh_catalogs(
        {slot: catalog for slot, catalog in catalogs.items() if slot not in sound},
        examples,
        evidence=project.evidence,
        method=weighting,
        language=code,
        negatives=project.negatives,
        encoder=encoder,
        buckets=buckets,
        seed=seed,
    )
    weighed = (
        (labels.slots[slot], catalogs[slot], weights[slot].weight, weights[slot].bucket) for slot in catalogs
    )
    index = build_index(weighed, language, file)

    fillers = Fillers(examples, specs, {s: (catalogs[s], weights[s].weight) for s in catalogs}, file, seed)
    transcripts = Transcripts(examples, dev, seed)
    negatives = [*map(Example, project.negatives)] if labels.domains else []
    misheard = transcripts.variations()
    material = material_of(examples, negatives, misheard, Variations(examples, fillers, file))
    seen = seen_values(examples, labels.slots, language)
    hearing = Hearing(labels, specs, Ears(language, lexicon_of(file), seen, index.keys))
    rows = hearing.rows(material, seed)
    advise(
        rows.examples[: len(examples)],
        rows.spans,
        rows.heard.matches,
        {s: labels.slots[s] for s in catalogs},
        specs,
    )

    slots = slot_models(specs, weights, fillers.loose)
    finished = partial(
        Model,
        code,
        slots,
        intent_classes(project, examples, labels, file),
        index=index,
        threshold=THRESHOLD,
        packed_examples=pack_examples(_kept([*examples, *negatives])),
        class_ngram=count_ngrams([(example.text, example.slots) for example in examples], language),
        nbest_weights=built_in_weights(),
        language_additions=project.language_additions,
        schooling=Schooling(intents, seed, pack_examples([(at, _kept([row])[0]) for at, row in misheard])),
    )
    listed = (shelf.entries for shelf in index.shelves.values())
    words = classify_words(listed, language) if weighting == "auto" else None
    recipe = Recipe(finished, fillers, slot_kinds(slots), _DETAIL[weighting], intents, seed, words)
    bert = weights_to_tune(encoder, rows, intents, tune) if encoder else None
    model, _ = Fitter(hearing, rows, recipe, None).fit(dev)
    model = transcripts.refine(model)
    if encoder:
        tuning = Tuning(encoder, bert, rows, labels, seed) if bert else None
        log.info("Fitting both models again, with the encoder.")
        second, projections = Fitter(hearing, rows, recipe, tuning or encoder).fit(dev)
        files = (tuning.encoder if tuning else encoder).files
        model = replace(model, threshold=second.threshold, encoded=Encoded(files, second.core, projections))
    model = replace(with_automaton(model, project, labels), own_words=own_words_of(examples, model))
    return Engine(model if threshold is None else replace(model, threshold=threshold), lm)


def material_of(
    examples: list[Example],
    negatives: list[Example],
    misheard: list[tuple[int, Example]],
    variations: Variations,
) -> Material:
    refuses = any(example.intent is not None for example in examples)
    return Material(
        examples,
        variations.of_examples(),
        misheard,
        variations.drills(),
        negatives,
        variations.senseless_alone() if refuses else [],
        variations.babble(min(100 + len(examples) // 4, 1500)) if refuses else [],
    )


def own_words_of(examples: list[Example], model: Model) -> OwnWords:
    parts = {
        part
        for example in examples
        for part in outside_spans(example.text, ((span.start, span.end) for span in example.slots))
    }
    words = sorted(set(rough_words(" ".join(parts))))
    rows = np.arange(len(words), dtype=np.int32)
    return OwnWords(words, build_sounds(words, rows, model.core.language, model.index.sounds))


def _kept(examples: list[Example]) -> list[Example]:
    """Leave out the files' names, which are the user's own, but keep each template's examples together."""
    numbers: dict[str, int] = {}
    return [
        replace(
            example,
            nbest=(),
            origin=""
            if is_literal(example)
            else f"{numbers.setdefault(example.origin, len(numbers))}{TEMPLATE_MARK}",
        )
        for example in examples
    ]
