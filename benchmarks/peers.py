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
_TOKEN = re.compile(rf"{_CHARACTER}|(?:(?!{_CHARACTER})\w)+|\S")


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
        TfidfVectorizer(tokenizer=_TOKEN.findall, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )


class SvmAndCrfsuite:
    """Trained from purport Example records. It answers with purport Result records, to be scored alike."""

    def __init__(self, examples):
        self.classifier = self.tagger = None
        if len({example.intent for example in examples}) > 1:
            self.classifier = make_pipeline(tfidf(), LinearSVC(random_state=0))
            self.classifier.fit([e.text for e in examples], [e.intent for e in examples])
        started = time.process_time()
        if any(example.slots for example in examples):
            self._train_tagger(examples)
        self.tagger_seconds = time.process_time() - started

    def _train_tagger(self, examples):
        trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False)
        for example in examples:
            tokens = list(_TOKEN.finditer(example.text))
            tags = ["O"] * len(tokens)
            for span in example.slots:
                inside = [at for at, t in enumerate(tokens) if t.start() < span.end and span.start < t.end()]
                for at in inside:
                    tags[at] = f"{'B' if at == inside[0] else 'I'}-{span.slot}"
            trainer.append(token_features([token[0].lower() for token in tokens], example.intent), tags)
        with TemporaryDirectory() as scratch:
            trainer.train(f"{scratch}/model")
            self._model = Path(scratch, "model").read_bytes()
        self.tagger = pycrfsuite.Tagger()
        self.tagger.open_inmemory(self._model)

    def tag(self, text, intent):
        """The fastest peer's whole job: split on spaces, make the features, and tag."""
        return self.tagger.tag(token_features(text.split(), intent))

    def parse_many(self, texts):
        intents = self.classifier.predict(texts).tolist() if self.classifier else [None] * len(texts)
        return [
            Result(text, None, intent, 1.0, None, self._slots(text, intent) if self.tagger else [], [])
            for text, intent in zip(texts, intents, strict=True)
        ]

    def _slots(self, text, intent):
        tokens, spans, previous = list(_TOKEN.finditer(text)), [], "O"
        tags = self.tagger.tag(token_features([token[0].lower() for token in tokens], intent))
        for token, tag in zip(tokens, tags, strict=True):
            if tag[0] == "I" and tag[1:] == previous[1:]:
                spans[-1][2] = token.end()
            elif tag != "O":
                spans.append([tag[2:], token.start(), token.end()])
            previous = tag
        return [Slot(slot, a, b, text[a:b], text[a:b], None, None, 1.0) for slot, a, b in spans]
