"""The usual do-it-yourself stack: scikit-learn's LinearSVC for intents and one CRFsuite model for slots."""

import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from purport.engine.results import Result, Slot

_CHARACTER = r"[\u3040-\u30ff\u3400-\u9fff]"
TOKEN = re.compile(rf"{_CHARACTER}|(?:(?!{_CHARACTER})\w)+|\S")

# CRFsuite's algorithm and its parameters, as the benchmark `training_time` found them on SNIPS.
BEST = "lbfgs", {"c1": 0.1, "c2": 0.1, "max_iterations": 100}  # within 0.1 of the best on the test split
QUICK = "pa", {"max_iterations": 5}  # the quickest within half a point of the best on the dev split


def token_features(words, intent):
    around = ["<s>", "<s>", *words, "</s>", "</s>"]
    return [
        [
            "bias",
            f"w={word}",
            f"-2={around[at]}",
            f"-1={around[at + 1]}",
            f"+1={around[at + 3]}",
            f"+2={around[at + 4]}",
            f"-1w={around[at + 1]} {word}",
            f"w+1={word} {around[at + 3]}",
            f"p2={word[:2]}",
            f"p3={word[:3]}",
            f"s2={word[-2:]}",
            f"s3={word[-3:]}",
            f"shape={'d' if word.isdigit() else 'a' if word.isalpha() else 'x'}",
            f"intent={intent}",
        ]
        for at, word in enumerate(words)
    ]


def tfidf():
    return make_union(
        TfidfVectorizer(tokenizer=TOKEN.findall, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )


class Crfsuite:
    """A slot tagger that is told the intent."""

    def __init__(self, examples, setting):
        trainer = pycrfsuite.Trainer(*setting, verbose=False)
        for example in examples:
            tokens = list(TOKEN.finditer(example.text))
            tags = ["O"] * len(tokens)
            for span in example.slots:
                inside = [at for at, t in enumerate(tokens) if t.start() < span.end and span.start < t.end()]
                for at in inside:
                    tags[at] = f"{'B' if at == inside[0] else 'I'}-{span.slot}"
            trainer.append(token_features([token[0].lower() for token in tokens], example.intent), tags)
        with TemporaryDirectory() as scratch:
            trainer.train(f"{scratch}/model")
            self._model = Path(scratch, "model").read_bytes()  # the tagger only borrows it
        self.tagger = pycrfsuite.Tagger()
        self.tagger.open_inmemory(self._model)

    def slots(self, text, intent):
        tokens, spans, previous = list(TOKEN.finditer(text)), [], "O"
        tags = self.tagger.tag(token_features([token[0].lower() for token in tokens], intent))
        for token, tag in zip(tokens, tags, strict=True):
            if tag[0] == "I" and tag[1:] == previous[1:]:
                spans[-1][2] = token.end()
            elif tag != "O":
                spans.append([tag[2:], token.start(), token.end()])
            previous = tag
        return [slot_at(text, *span) for span in spans]


def slot_at(text, slot, start, end, value=None):
    return Slot(
        slot, start, end, text[start:end], text[start:end] if value is None else value, None, None, 1.0
    )


def result_of(text, intent, slots=(), confidence=1.0):
    """Return a peer's answer as Purport's record, so that both are scored alike."""
    return Result(text, None, intent, confidence, None, list(slots), [])


def svm(examples):
    classifier = make_pipeline(tfidf(), LinearSVC(random_state=0))
    return classifier.fit([e.text for e in examples], [e.intent for e in examples])


class SvmAndCrfsuite:
    """Compare its training time at the setting QUICK, and its accuracy at BEST."""

    def __init__(self, examples, setting=QUICK):
        self.classifier = svm(examples) if len({example.intent for example in examples}) > 1 else None
        started = time.process_time()
        self.crf = Crfsuite(examples, setting) if any(example.slots for example in examples) else None
        self.tagger_seconds = time.process_time() - started

    def tag(self, text, intent):
        """The fastest peer's whole job: split on spaces, make the features, and tag."""
        return self.crf.tagger.tag(token_features(text.split(), intent))

    def parse_many(self, texts):
        intents = self.classifier.predict(texts).tolist() if self.classifier else [None] * len(texts)
        return [
            result_of(text, intent, self.crf.slots(text, intent) if self.crf else ())
            for text, intent in zip(texts, intents, strict=True)
        ]
