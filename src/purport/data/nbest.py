"""Reads a recognizer's n-best lists: our JSON Lines, and the output of Vosk, Kaldi and ESPnet.

Every score comes out as a natural log, higher is better. Lists and utterances keep their order.
"""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import DataError
from .files import read_lines, read_text
from .records import Hypothesis

MAX_DEPTH = 5_000  # hypotheses in a list
_RANKED_KEY = re.compile(r"(.+)-(\d{1,9})")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")
# The names that Kaldi's recipes give to what nbest-to-linear writes.
_KALDI_FILES = (("text", "words_text", "trans"), ("lm_cost", "lmwt"), ("ac_cost", "acwt"))


class Utterance(Struct, frozen=True):
    id: str | int
    nbest: tuple[Hypothesis, ...]
    document: str | int | None = None
    reference: str | None = None
    graph_scores: tuple[float, ...] = ()  # the share of each score that the recognizer's own model gave


def read_nbest(
    path: str | Path,
    *,
    references: str | Path | None = None,
    symbols: str | Path | None = None,
    acoustic_scale: float = 0.1,
) -> list[Utterance]:
    """Read a file or folder. `references` has "ID words" lines; the other options are for Kaldi."""
    path, symbols = Path(path), Path(symbols) if symbols else None
    if not acoustic_scale >= 0:
        raise DataError(f"The acoustic scale is {acoustic_scale}. Give the one used in decoding, often 0.1.")
    if path.is_dir():
        ranks = sorted(path.glob("**/*best_recog"), key=_in_number_order)
        utterances = _espnet(ranks) if ranks else _kaldi(_kaldi_archives(path), symbols, acoustic_scale)
    elif next(filter(str.strip, read_lines(path)), "{").lstrip()[0] in "{[":
        utterances = list(_json_objects(path))
    else:
        utterances = _kaldi(_kaldi_lattices(path), symbols, acoustic_scale)
    if not utterances:
        raise DataError(f"{path}:1: there are no n-best lists here. Check the recognizer's output.")
    if references is None:
        return utterances
    truth = {key: text for _, key, text in _keyed_lines(Path(references))}
    if missing := [utterance.id for utterance in utterances if str(utterance.id) not in truth]:
        raise DataError(f"{references}: there is no line for {missing[0]!r}. Each line is an id, then words.")
    return [replace(utterance, reference=truth[str(utterance.id)]) for utterance in utterances]


class _Alternative(Struct):
    text: str | None
    score: float | None = None
    confidence: float | None = None  # Vosk's name for its log score


class _Object(Struct):
    id: str | int | None = None
    document: str | int | None = None
    reference: str | None = None
    nbest: list[_Alternative | str] | None = None
    alternatives: list[_Alternative | str] | None = None
    text: str | None = None
    partial: str | None = None


def _json_objects(path: Path) -> Iterator[Utterance]:
    count = 0
    for where, value in _json_values(path):
        try:
            row = msgspec.convert(value, _Object, strict=False)
        except msgspec.ValidationError as error:
            raise DataError(f"{where}: {error}. Correct this n-best list.") from error
        if row.partial is not None:
            continue
        listed = row.alternatives if row.nbest is None else row.nbest
        if listed is None and row.text is not None:
            listed = [row.text]
        if not listed:
            raise DataError(f'{where}: the n-best list is empty. Give "nbest" a hypothesis; "" is silence.')
        _check_depth(len(listed), where)
        nbest = []
        for item in (_Alternative(item) if isinstance(item, str) else item for item in listed):
            score = item.confidence if item.score is None else item.score
            nbest.append(Hypothesis((item.text or "").strip(), score and _number(score, where)))
        count += 1
        yield Utterance(count if row.id is None else row.id, tuple(nbest), row.document, row.reference)


def _json_values(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield objects that stand one to a line, over several lines as Vosk prints them, or in an array."""
    text, decoder = read_text(path), json.JSONDecoder()
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too long or too deep")
            raise DataError(f"{path}:{line}: this is not valid JSON ({cause}). Correct it.") from error
        yield f"{path}:{line}", value


def _espnet(ranks: list[Path]) -> list[Utterance]:
    lists: dict[str, list[Hypothesis]] = {}
    for folder in ranks:
        scores = {
            key: _number(re.sub(r"^tensor\(\[?|[,\])].*", "", score), where)
            for where, key, score in _keyed_lines(folder / "score")
        }
        for where, key, text in _keyed_lines(folder / "text"):
            if key not in scores:
                raise DataError(f"{where}: {folder / 'score'} has no line for {key!r}. Decode it again.")
            if key in lists and folder.name == "1best_recog":
                raise DataError(f"{where}: {key!r} was decoded twice. Give the folder of one decoding run.")
            lists.setdefault(key, []).append(Hypothesis(text, scores[key]))
            _check_depth(len(lists[key]), where)
    return [Utterance(key, tuple(nbest), _document_of(key)) for key, nbest in lists.items()]


class _KaldiPath(Struct):
    where: str
    key: str  # the utterance, a hyphen and the rank
    words: list[str]
    graph: float = 0.0  # costs, unscaled
    acoustic: float = 0.0


def _kaldi(paths: Iterator[_KaldiPath], symbols: Path | None, acoustic_scale: float) -> list[Utterance]:
    table = {number: word for _, word, number in _keyed_lines(symbols)} if symbols else {}
    lists: dict[str, list[tuple[int, Hypothesis, float]]] = {}
    numbered = spelled = False
    for path in paths:
        if not (key := _RANKED_KEY.fullmatch(path.key)):
            raise DataError(f"{path.where}: {path.key!r} is not UTTERANCE-RANK. Run lattice-to-nbest first.")
        if symbols and (unknown := [word for word in path.words if word not in table]):
            raise DataError(
                f"{path.where}: {symbols} has no word numbered {unknown[0]!r}. Give the right table."
            )
        words = [word for word in map(table.get, path.words, path.words) if word != "<eps>"]
        numbered, spelled = numbered or bool(words), spelled or not all(map(str.isdigit, words))
        score = -path.graph - acoustic_scale * path.acoustic
        lists.setdefault(key[1], []).append((int(key[2]), Hypothesis(" ".join(words), score), -path.graph))
        _check_depth(len(lists[key[1]]), path.where)
    if numbered and not spelled:
        raise DataError(f"{path.where}: the words are numbers. Give Kaldi's words.txt as the symbol table.")
    utterances = []
    for name, ranked in lists.items():
        _, nbest, graph_scores = zip(*sorted(ranked, key=lambda item: item[0]), strict=True)
        utterances.append(Utterance(name, nbest, _document_of(name), None, graph_scores))
    return utterances


def _kaldi_lattices(file: Path) -> Iterator[_KaldiPath]:
    """Read the text archive of lattice-to-nbest: a key, a chain of arcs, a final state, a blank line."""
    path, state, number = None, "", 0
    for number, line in enumerate(read_lines(file), 1):
        fields, where = line.split(), f"{file}:{number}"
        if not fields:
            continue
        if path is None and len(fields) == 1:
            path, state = _KaldiPath(where, fields[0], []), ""
            continue
        if path is None or not fields[0].isdigit() or state not in ("", fields[0]):
            raise DataError(
                f"{where}: these are not n-best lists. Give JSON Lines, Vosk's results, the text output "
                "of Kaldi's lattice-to-nbest, or a folder from nbest-to-linear or ESPnet."
            )
        if "," in fields[-1] and len(fields) != 3:
            graph, acoustic = fields.pop().split(",")[:2]
            path.graph += _number(graph, where)
            path.acoustic += _number(acoustic, where)
        if len(fields) == 1:
            yield path
            path = None
        else:
            path.words.append(fields[-1])
            state = fields[1]
    if path:
        raise DataError(f"{file}:{number}: {path.key!r} is cut short. Write or copy the file again.")


def _kaldi_archives(folder: Path) -> Iterator[_KaldiPath]:
    found = [
        next(
            (file for name in names for file in (folder / name, folder / f"{name}.gz") if file.is_file()),
            None,
        )
        for names in _KALDI_FILES
    ]
    if len(files := [file for file in found if file]) < len(found):
        raise DataError(
            f"{folder}: there are no n-best lists here. Give ESPnet's folder, which holds 1best_recog, "
            "or Kaldi's, with text, lm_cost and ac_cost."
        )
    costs = [{key: _number(cost, where) for where, key, cost in _keyed_lines(file)} for file in files[1:]]
    for where, key, text in _keyed_lines(files[0]):
        if key not in costs[0] or key not in costs[1]:
            raise DataError(f"{where}: {key!r} lacks a cost. Run nbest-to-linear again.")
        yield _KaldiPath(where, key, text.split(), costs[0][key], costs[1][key])


def _keyed_lines(path: Path) -> Iterator[tuple[str, str, str]]:
    for number, line in enumerate(read_lines(path), 1):
        if fields := line.split(maxsplit=1):
            yield f"{path}:{number}", fields[0], "".join(fields[1:]).strip()


def _number(value: str | float, where: str) -> float:
    try:
        if math.isfinite(number := float(value)):
            return number
    except ValueError:
        pass
    raise DataError(f"{where}: the score {value} is not a finite number. Correct it, or drop the hypothesis.")


def _check_depth(depth: int, where: str) -> None:
    if depth > MAX_DEPTH:
        raise DataError(
            f"{where}: the list is past the limit of {MAX_DEPTH:,} hypotheses. Keep the best ones."
        )


def _document_of(key: str) -> str | None:
    """Return an id less its last part, which by custom is the utterance's number or its start and end."""
    recording = re.fullmatch(r"(.+?)(?:[-_]\d{5,}[-_]\d{5,}|[-_][^-_]+)", key)
    return recording[1] if recording else None


def _in_number_order(path: Path) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))]
