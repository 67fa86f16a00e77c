"""Builds a model from a project."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..catalog.index import build_index
from ..data.records import Example, Project
from ..encoder import Encoder
from ..engine.engine import Engine
from ..engine.model import Encoded, Model
from ..engine.nbest.choosing import built_in_weights
from ..engine.nbest.class_ngram import count_ngrams
from ..errors import DataError
from ..intents.training import Method as IntentMethod
from ..languages import base_code, language_file
from ..slots.catalog_features import BUCKETS, EVERYTHING, MEMBERSHIP
from ..text.language import load_language
from ..weighting import Method as WeightingMethod
from ..weighting import weigh_catalogs
from .advice import advise
from .declarations import gather_catalogs, intent_classes, intent_habits, ordered_slots, slot_models
from .fitting import Fitter
from .labels import Labels
from .recognizer import Transcripts
from .rows import Hearing
from .templates import sample_templates
from .variations import Variations
from .wording import Wording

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
    buckets: int = 5,
    seed: int = 0,
) -> Engine:
    """Train on a project that is already read. The same project and seed give the same model."""
    code = project.language or "en"
    language = load_language(language_file(code))
    examples = [*project.examples, *sample_templates(project, seed=seed)]
    if not examples:
        raise DataError("There is nothing to train on. Add examples or templates.")
    specs = ordered_slots(project, examples)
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
    weights = weigh_catalogs(
        catalogs,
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
    index = build_index(weighed, language, language_file(code))

    variations = Variations(
        examples, specs, {s: (catalogs[s], weights[s].weight) for s in catalogs}, code, seed
    )
    negatives = [*map(Example, project.negatives), *variations.senseless_alone()] if labels.domains else []
    babble = variations.babble(min(100 + len(examples) // 4, 1500)) if labels.domains else []
    transcripts = Transcripts(examples, dev, seed)
    hearing = Hearing(examples, labels, specs, language, index.keys)
    rows = hearing.rows(
        examples,
        [*variations.of_examples(), *transcripts.variations()],
        negatives,
        babble,
        seed,
    )
    advise(
        rows.examples[: len(examples)],
        rows.spans,
        rows.heard.matches,
        {s: labels.slots[s] for s in catalogs},
        specs,
    )

    wording = Wording(rows, [intent for intent, _ in labels.classes], specs, base_code(code))
    slots = slot_models(specs, weights)
    known = intent_classes(project, examples, labels)
    habits = intent_habits(labels, wording)
    fitter = partial(Fitter, hearing, rows, wording.table(), _DETAIL[weighting], intents, seed=seed)
    core, threshold, _ = fitter(None).fit(dev)
    class_ngram = count_ngrams([(example.text, example.slots) for example in examples], language)
    model = Model(code, slots, known, habits, core, index, threshold, class_ngram, built_in_weights())
    model = transcripts.refine(model)
    if encoder:
        log.info("Encoding the examples, to fit both models again with their vectors.")
        model = replace(model, encoded=Encoded(encoder.files, *fitter(encoder).fit(dev)))
    return Engine(model, lm)
