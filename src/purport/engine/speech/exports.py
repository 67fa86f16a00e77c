"""Writes what a project expects to hear, for recognizers that give no frames."""

from collections import Counter
from collections.abc import Iterator
from heapq import nlargest
from itertools import accumulate, count
from math import ceil
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Literal

import numpy as np

from ...catalog.layers import Catalogs
from ...data.arpa import write_arpa
from ...errors import RequestError, suggest
from .lexicons import layer_shares, standings
from .wordings import Ngram, background_of, class_of, estimate, sentence_of, weighted_counts, words_in

if TYPE_CHECKING:
    from ..engine import Engine

Style = Literal["whisper", "sherpa-onnx"]

ARPA_ENTRIES, HOTWORDS = 50_000, 1_000
_SENTENCES = 100_000  # up to this many, an entry is put in more than one wording
_PROMPT_TOKENS = 223
_WELL_KNOWN, _NO_NEED = 1e-5, 0.05  # a name of words this common needs little help


def export_arpa(engine: "Engine", path: str | PathLike[str], *, limit: int = ARPA_ENTRIES) -> None:
    """Write a trigram model of the wordings, filled with each slot's `limit` likeliest entries."""
    model, catalogs = engine.model, engine.catalogs
    fills = {
        model.slots[slot].key: [
            (words, share) for name, share in names if (words := words_in(name, model.language))
        ]
        for slot in sorted(catalogs.slots)
        if (names := _likeliest(catalogs, slot, limit))
    }
    fills = {key: found for key, found in fills.items() if found}
    wordings = Counter(sentence_of(example, {*fills}, model.language) for example in model.examples())
    sentences: dict[Ngram, float] = Counter()  # type: ignore[assignment]
    for sentence, weight in _filled(wordings, {class_of(key): found for key, found in fills.items()}):
        sentences[sentence] += weight
    write_arpa(Path(path), estimate(weighted_counts(sentences), background_of(model.language)))


def hotwords(engine: "Engine", style: Style = "whisper", *, limit: int = HOTWORDS) -> str:
    """Return the names that most need a recognizer's attention, best first, in the form that it takes."""
    if style not in ("whisper", "sherpa-onnx"):
        raise RequestError(
            f"There is no style {style!r}. {suggest(style, ['whisper', 'sherpa-onnx'])}", "style"
        )
    model, catalogs, background = engine.model, engine.catalogs, background_of(engine.language)
    uses = Counter(span.slot for example in model.examples() for span in example.slots)
    needs: dict[str, float] = {}
    for slot in sorted(catalogs.slots):
        for name, share in _likeliest(catalogs, slot, 4 * limit):
            if words := words_in(name, model.language):
                known = min(background.get(word, 0) for word in words) > _WELL_KNOWN
                text = " ".join(name.split() if style == "whisper" else words)
                need = share * (1 + uses[model.slots[slot].key]) * (_NO_NEED if known else 1)
                needs[text] = needs.get(text, 0) + need
    names = nlargest(limit, needs, key=needs.__getitem__)
    if style == "sherpa-onnx":  # its English models write capitals
        return "".join(f"{name.upper()}\n" for name in names)
    totals = accumulate(map(_most_tokens, names))
    return ", ".join(name for name, total in zip(names, totals, strict=True) if total <= _PROMPT_TOKENS)


def _most_tokens(name: str) -> int:
    """Guess on the high side how many of Whisper's tokens a name and its comma take."""
    narrow = sum(letter.isascii() and (letter.islower() or letter == " ") for letter in name)
    return 1 + ceil(narrow / 3) + len(name.encode()) - narrow


def _likeliest(catalogs: Catalogs, slot: int, limit: int) -> list[tuple[str, float]]:
    """Return names and aliases with their probabilities in the slot."""
    if limit < 1:
        raise RequestError("The limit must be at least 1.", "limit")
    live = {
        number: np.fromiter(layer.live_rows(slot), np.int32) for number, layer in enumerate(catalogs.layers)
    }
    live = {number: rows for number, rows in live.items() if len(rows)}
    found = []
    for (number, rows), share in zip(live.items(), layer_shares([*map(len, live.values())]), strict=True):
        entries = catalogs.entries(slot, number)
        chances = standings(entries, rows)
        chances *= share / chances.sum()
        for at in np.argsort(-chances, kind="stable")[:limit].tolist():
            names = entries.names.get(rows[at]), *entries.aliases_of(rows[at])
            found += [(name, chances.item(at) / len(names)) for name in names]
    return nlargest(limit, found, key=lambda pair: pair[1])


def _filled(
    wordings: Counter[Ngram], fills: dict[str, list[tuple[list[str], float]]]
) -> Iterator[tuple[Ngram, float]]:
    """Yield sentences with their expected counts. Every wording and every entry is in at least one."""
    yield from ((wording, times) for wording, times in wordings.items() if fills.keys().isdisjoint(wording))
    random = Random(0)
    sums = {name: [*accumulate(share for _, share in entries)] for name, entries in fills.items()}
    for name, entries in fills.items():
        own = [wording for wording in wordings if name in wording] or [(name,)]
        most = max(_SENTENCES // len(fills), len(own))
        each, turns = min(len(own), ceil(most / len(entries))), count()
        for words, share in entries:
            for wording in (own[next(turns) % len(own)] for _ in range(each)):
                parts = [
                    random.choices(fills[part], cum_weights=sums[part])[0][0] if part in fills else [part]
                    for part in wording
                ]
                parts[wording.index(name)] = words
                times = max(wordings[wording], 1) / len(fills.keys() & wording)
                yield tuple(word for part in parts for word in part), times * share * len(own) / each
