"""Takes Bellegarda's cluster smoothing apart, to show where its gain comes from and what limits it.

Each figure is the cut in perplexity that tuning estimates on one sample of the news corpus's dev split.
"""

import numpy as np
from msgspec.structs import astuple, replace

from purport.lm.semantics import tune
from purport.lm.slides import Slides, build_slides
from purport.lm.text import read_documents

from .lm_runs import table


class Dependent(Slides, frozen=True):
    """Drops the slides' assumption that, given the word, the topic says nothing of the last few words."""

    def usual_weights(self):
        return np.pad(super().usual_weights(), (0, 3))

    def tilts(self, weights, ngrams, piece):
        return super().tilts(weights[:-3], ngrams, piece)

    def terms(self, ngrams, piece, candidates, logprobs):
        terms = super().terms(ngrams, piece, candidates, logprobs)
        return np.dstack([terms, logprobs, terms[..., 0] * logprobs, terms[..., 5] * logprobs])


def smoothing(runs):
    lm, plain = runs.model("news", "document"), runs.model("news", "plain").semantics.part
    part, dev = lm.semantics.part, read_documents([runs.text("news", "dev")], lm.lexicon)
    counts = (
        read_documents([runs.text("news", "train")], lm.lexicon).cut(2000).cut(600).counts(len(lm.vocabulary))
    )
    bigram = runs.model("news", "off", 2).ngrams
    variants = {
        "Closeness alone (`plain`)": (plain, lm.ngrams),
        "100 clusters alone": (
            replace(build_slides("document", lm.space, counts, 100), directions=None),
            lm.ngrams,
        ),
        "768 clusters alone": (replace(part, directions=None), lm.ngrams),
        "Both (`document`)": (part, lm.ngrams),
        "Both, weighed by the n-gram's probability": (Dependent(*astuple(part)), lm.ngrams),
        "`plain` on the bigram": (plain, bigram),
        "`document` on the bigram": (part, bigram),
    }
    rows = [[name, f"{-np.expm1(-tune(*variant, dev, 20_000)[1]):.1%}"] for name, variant in variants.items()]
    table("Smoothing taken apart, on news dev", ["", "Cut in perplexity"], rows)
