"""Peers that can refuse, with what a careful developer would put around them.

Each returns its results by setting. The caller chooses the setting and the threshold.
"""

import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from itertools import combinations_with_replacement
from pathlib import Path
from random import Random

import numpy as np
from msgspec.structs import replace
from rapidfuzz import fuzz
from sklearn.linear_model import LogisticRegression
from wordfreq import top_n_list

from purport import resolve
from purport.training.pieces import assembled, pieces_of

from .peers import BEST, TOKEN, Crfsuite, result_of, slot_at, svm, tfidf

_COPIES = 10
_LONGEST = 6  # tokens in a name or a value
_ALIKE = 80  # RapidFuzz's ratio, which lets a name have another ending


def linear_svm(project, texts):
    classifier = svm(project.examples)
    scores = classifier.decision_function(texts)
    second, best = np.sort(scores)[:, -2:].T
    confidences = {"score": best, "score and lead": 2 * best - second}
    return _tagged(_tagger(project), texts, classifier.classes_[scores.argmax(axis=1)], confidences)


def encoder_and_regression(encoder, project, texts):
    """Logistic regression on a sentence encoder's vectors, alone or beside TF-IDF."""
    said, intents = [e.text for e in project.examples], [e.intent for e in project.examples]
    dense = encoder.sentence_vectors([*said, *texts])
    sparse = tfidf().fit(said).transform([*said, *texts]).toarray() / np.sqrt(2)
    found, crf = {}, _tagger(project)
    for name, vectors in (("vectors", dense), ("vectors and TF-IDF", np.hstack([dense, sparse]))):
        known, asked = vectors[: len(said)], vectors[len(said) :]
        classifier = LogisticRegression(C=30).fit(known, intents)
        probability, nearest = classifier.predict_proba(asked).max(axis=1), (asked @ known.T).max(axis=1)
        confidences = {"probability": probability, "nearest example": nearest, "both": probability * nearest}
        confidences = {f"{name}, {kind}": each for kind, each in confidences.items()}
        found |= _tagged(crf, texts, classifier.predict(asked), confidences)
    return found


def _tagger(project):
    """Train on copies with random words in the open slots too, or the tagger would only learn the values."""
    if not any(example.slots for example in project.examples):
        return None
    random, words = Random(0), top_n_list(project.language, 5000)[300:]
    gap, copies = "" if project.language in ("ja", "zh") else " ", []
    for example in project.examples * _COPIES:
        pieces = [
            piece._replace(text=gap.join(random.sample(words, random.choice((1, 1, 2, 2, 3)))))
            if piece.slot and not (project.slots[piece.slot].closed or project.slots[piece.slot].type)
            else piece
            for piece in pieces_of(example)
        ]
        copies.append(assembled(example, pieces))
    return Crfsuite([*project.examples, *copies], BEST)


def _tagged(crf, texts, intents, confidences):
    results = [
        result_of(text, intent, crf.slots(text, intent) if crf else ())
        for text, intent in zip(texts, intents.tolist(), strict=True)
    ]
    return {
        name: [replace(result, confidence=each) for result, each in zip(results, own.tolist(), strict=True)]
        for name, own in confidences.items()
    }


def rasa(jobs, work):
    """Return the results for each (project, texts). Rasa is slow, so `work` keeps its answers."""
    files = []
    for project, texts in jobs:
        given = json.dumps({"language": project.language, "data": _for_rasa(project), "texts": texts})
        files.append(work / f"rasa-{hashlib.sha256(given.encode()).hexdigest()[:12]}.json")
        files[-1].write_text(given)
    if new := [file for file in files if not file.with_suffix(".parses").exists()]:
        script = Path(__file__).with_name("rasa_peer.py")
        subprocess.run([os.environ["RASA_PYTHON"], "-I", script, *new], check=True, stdout=sys.stderr)
    parses = (json.loads(file.with_suffix(".parses").read_text()) for file in files)
    return [{"default": [*map(_from_rasa, own)]} for own in parses]


def _for_rasa(project):
    def entities(example):
        return [
            {"entity": s.slot, "start": s.start, "end": s.end, "value": example.text[s.start : s.end]}
            for s in example.slots
        ]

    lists = {slot: _wordings(spec) for slot, spec in project.slots.items()}
    return {
        "common_examples": [
            {"text": e.text, "intent": e.intent, "entities": entities(e)} for e in project.examples
        ],
        "lookup_tables": [{"name": slot, "elements": [*names]} for slot, names in lists.items() if names],
    }


def _from_rasa(parse):
    text, intent = parse["text"], parse["intent"]
    slots = [slot_at(text, found["entity"], found["start"], found["end"]) for found in parse["entities"]]
    return result_of(text, intent["name"], slots, intent["confidence"])


def _wordings(spec):
    return {
        said.lower(): name
        for catalog in spec.catalogs
        for row, name in enumerate(catalog.names)
        for said in (name, *catalog.aliases.get(row, ()))
    }


class SlotChecker:
    """Gives a peer's slots the project's lists and types, since five examples teach a tagger little.

    Names and typed values are looked up anywhere in the text. Purport's reader stands in for Duckling.
    """

    def __init__(self, project):
        self._project, self._uses = project, defaultdict(list)
        for example in project.examples:
            self._uses[example.intent].append({span.slot for span in example.slots})

    def checked(self, result):
        """Refuse a value that its slot does not allow, or the lack of one that every example has."""
        uses, specs, slots, valid = self._uses[result.intent], self._project.slots, [], True
        # A number is sought last, as a time or a name may hold one.
        for name in sorted(set.union(*uses), key=lambda name: (specs[name].type == "number", name)):
            tagged = next((slot for slot in result.slots if slot.slot == name), None)
            found = self._look_up(result.text, name, slots)
            if found or (tagged and not specs[name].closed and not specs[name].type):
                slots.append(found or tagged)
            elif tagged or all(name in use for use in uses):
                valid = False
        return replace(result, slots=slots, intent=result.intent if valid else None)

    def _look_up(self, text, name, taken):
        spec, found = self._project.slots[name], []
        tokens, wordings = list(TOKEN.finditer(text)), _wordings(spec)
        for first, last in combinations_with_replacement(range(len(tokens)), 2):
            start, end = tokens[first].start(), tokens[last].end()
            words = text[start:end].lower()
            if last - first >= _LONGEST or any(
                slot.start < end and start < slot.end for slot in taken if slot.value != slot.text
            ):
                continue
            if spec.type and (value := self._typed(spec.type, words)) is not None:
                found.append((end - start, start, end, value))
            found += [
                (likeness + len(said) / 100, start, end, value)
                for said, value in wordings.items()
                if (likeness := fuzz.ratio(said, words)) >= _ALIKE
            ]
        if not found:
            return None
        value = max(found, key=lambda each: each[0])[3]
        _, start, end, _ = min(
            (each for each in found if each[3] == value), key=lambda each: each[2] - each[1]
        )
        return slot_at(text, name, start, end, value)

    def _typed(self, kind, words):
        """Found in passing, a bare number is no time, and a word for one is likelier an article."""
        number = resolve("number", words, self._project.language)
        if number is not None and (kind != "number" or (number == 1 and not words.isdigit())):
            return None
        return resolve(kind, words, self._project.language)
