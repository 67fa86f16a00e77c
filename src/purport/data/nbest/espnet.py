"""Reads the folders `1best_recog`, `2best_recog` and so on that ESPnet's decoding writes."""

import re
from pathlib import Path

from ...errors import DataError
from ..records import Hypothesis
from .utterances import Utterance, check_depth, document_of, finite, keyed_lines

_AROUND_A_TENSOR = re.compile(r"^tensor\(\[?|[,\])].*")  # tensor(-4.2, device='cuda:0')


def read_espnet(folder: Path) -> list[Utterance]:
    """Return the lists in or under a folder, which may be none."""
    lists: dict[str, list[Hypothesis]] = {}
    for rank in sorted(folder.glob("**/*best_recog"), key=_in_number_order):
        scores = {
            key: finite(_AROUND_A_TENSOR.sub("", score), where)
            for where, key, score in keyed_lines(rank / "score")
        }
        for where, key, text in keyed_lines(rank / "text"):
            if key not in scores:
                raise DataError(f"{where}: {rank / 'score'} has no line for {key!r}. Decode it again.")
            if key in lists and rank.name == "1best_recog":
                raise DataError(f"{where}: {key!r} was decoded twice. Give the folder of one decoding run.")
            lists.setdefault(key, []).append(Hypothesis(text, scores[key]))
            check_depth(len(lists[key]), where)
    return [Utterance(key, tuple(nbest), document_of(key)) for key, nbest in lists.items()]


def _in_number_order(path: Path) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))]
