"""Reads the text output of Kaldi's lattice-to-nbest, or a folder of the archives of nbest-to-linear."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ...errors import DataError
from ..files import read_lines
from ..records import Hypothesis
from .utterances import Utterance, check_depth, document_of, finite, keyed_lines

_RANKED_KEY = re.compile(r"(.+)-([1-9]\d{0,8})")
# The words, graph costs and acoustic costs, by the names that Kaldi's recipes give them.
_ARCHIVES = (
    ("text", "words_text", "trans", "words"),
    ("lm_cost", "lmwt.withlm", "lmwt"),
    ("ac_cost", "acwt"),
)


class _Chain(Struct):
    """One path through a lattice."""

    where: str
    key: str  # the utterance, a hyphen and the rank
    words: list[str]
    graph: float = 0.0  # costs, unscaled
    acoustic: float = 0.0


def read_kaldi(path: Path, symbols: Path | None, acoustic_scale: float) -> list[Utterance]:
    table = {number: word for _, word, number in keyed_lines(symbols)} if symbols else {}
    lists: dict[str, dict[int, tuple[Hypothesis, float]]] = {}
    for chain in _from_archives(path) if path.is_dir() else _from_lattices(path):
        if not (key := _RANKED_KEY.fullmatch(chain.key)):
            raise DataError(
                f"{chain.where}: {chain.key!r} is not UTTERANCE-RANK. Run lattice-to-nbest first."
            )
        ranked, rank = lists.setdefault(key[1], {}), int(key[2])
        if rank in ranked:
            raise DataError(f"{chain.where}: {chain.key!r} comes twice. Give the output of one decoding run.")
        if symbols and (unknown := [word for word in chain.words if word not in table]):
            raise DataError(f"{chain.where}: {symbols} has no number {unknown[0]!r}. Give the right table.")
        words = [word for word in map(table.get, chain.words, chain.words) if word != "<eps>"]
        score = -chain.graph - acoustic_scale * chain.acoustic
        ranked[rank] = Hypothesis(" ".join(words), score), -chain.graph
        check_depth(len(ranked), chain.where)

    utterances = []
    for name, ranked in lists.items():
        nbest, graph_scores = zip(*(ranked[rank] for rank in sorted(ranked)), strict=True)
        utterances.append(Utterance(name, nbest, document_of(name), None, graph_scores))
    texts = [heard.text for utterance in utterances for heard in utterance.nbest if heard.text]
    if not symbols and texts and all(text.replace(" ", "").isdigit() for text in texts):
        raise DataError(f"{path}: the words are numbers. Give Kaldi's words.txt as the symbol table.")
    return utterances


def _from_lattices(file: Path) -> Iterator[_Chain]:
    """Read entries of a key, a chain of arcs, a final state and a blank line."""
    chain, state, number = None, "", 0
    for number, line in enumerate(read_lines(file), 1):
        fields, where = line.split(), f"{file}:{number}"
        if not fields:
            continue
        if chain is None and len(fields) == 1:
            chain, state = _Chain(where, fields[0], []), ""
            continue
        if chain is None or not fields[0].isdigit() or state not in ("", fields[0]):
            raise DataError(
                f"{where}: these are not n-best lists. Give JSON Lines, Vosk's results, the text output "
                "of Kaldi's lattice-to-nbest, or a folder from nbest-to-linear or ESPnet."
            )
        if "," in fields[-1] and len(fields) != 3:  # an arc of no cost ends in its word, which may be ","
            graph, acoustic = fields.pop().split(",")[:2]
            chain.graph += finite(graph, where)
            chain.acoustic += finite(acoustic, where)
        if len(fields) == 1:
            yield chain
            chain = None
        else:
            chain.words.append(fields[-1])
            state = fields[1]
    if chain:
        raise DataError(f"{file}:{number}: {chain.key!r} is cut short. Write or copy the file again.")


def _from_archives(folder: Path) -> Iterator[_Chain]:
    words, *costs = (keyed_lines(_archive(folder, names)) for names in _ARCHIVES)
    graph, acoustic = ({key: finite(cost, where) for where, key, cost in lines} for lines in costs)
    for where, key, text in words:
        if key not in graph or key not in acoustic:
            raise DataError(f"{where}: {key!r} lacks a cost. Run nbest-to-linear again.")
        yield _Chain(where, key, text.split(), graph[key], acoustic[key])


def _archive(folder: Path, names: tuple[str, ...]) -> Path:
    for name in names:
        for file in (folder / name, folder / f"{name}.gz"):
            if file.is_file():
                return file
    raise DataError(
        f"{folder}: there are no n-best lists here. Give ESPnet's folder, which holds 1best_recog, "
        "or Kaldi's, with text, lm_cost and ac_cost."
    )
