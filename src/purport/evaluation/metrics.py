"""The figures of an evaluation. Shares run from 0 to 1, and are None where no row bears on them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from msgspec import Struct

from ..data.records import Example
from ..engine.results import Result
from .verdicts import Verdict, judge

_BINS = 15


class LabelScore(Struct, frozen=True):
    precision: float
    recall: float
    f1: float
    support: int


class Evaluation(Struct, frozen=True):
    examples: int
    out_of_scope_examples: int
    intent_accuracy: float | None  # over all rows; one that is out of scope is right when refused
    in_scope_accuracy: float | None
    out_of_scope_recall: float | None
    domain_accuracy: float | None
    slot_precision: float | None
    slot_recall: float | None
    slot_f1: float | None
    value_accuracy: float | None
    frame_accuracy: float | None
    wrong_actions: int  # accepted, with anything in the frame wrong
    refusals: dict[str, int]  # by reason
    needless_refusals: int  # refused, though the best intent was right
    calibration_error: float | None
    slot_calibration_error: float | None
    intents: dict[str, LabelScore]
    slots: dict[str, LabelScore]
    unknown_intents: dict[str, int]  # labels that the model lacks, with their rows
    wrongly_split: int = 0  # rows of one command that came back as several
    unscored_intents: list[str] = []  # the model has them, and no row tests them


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    size: int


def score(
    examples: Sequence[Example], results: Sequence[Result], intents: Collection[str] | None = None
) -> Evaluation:
    """Score results against their examples. Rows whose intent is not among `intents` are out of scope."""
    verdicts = judge(examples, results, intents)
    judged = [verdict for verdict in verdicts if verdict.in_scope is not None]
    inside = [verdict for verdict in judged if verdict.in_scope]
    outside = [verdict for verdict in judged if not verdict.in_scope]

    slots_wanted = Counter(span.slot for example in examples for span in example.slots)
    slots_found = Counter(slot.slot for verdict in verdicts for slot in verdict.slots)
    slots_right = Counter(s.slot for v in verdicts for s, hit in zip(v.slots, v.hits, strict=True) if hit)
    overall = _label_score(slots_right.total(), slots_found.total(), slots_wanted.total())
    lacking = (v.intents_wanted.difference(intents or ()) for v in outside)
    has_slots = bool(slots_wanted or slots_found)
    return Evaluation(
        examples=len(verdicts),
        out_of_scope_examples=len(outside),
        intent_accuracy=_share(v.intent_right for v in judged),
        in_scope_accuracy=_share(v.intent_right for v in inside),
        out_of_scope_recall=_share(v.intent_right for v in outside),
        domain_accuracy=_share(v.result.domain == v.example.domain for v in inside if v.example.domain),
        slot_precision=overall.precision if has_slots else None,
        slot_recall=overall.recall if has_slots else None,
        slot_f1=overall.f1 if has_slots else None,
        value_accuracy=_share(right for v in verdicts for right in v.values),
        frame_accuracy=_share(v.frame_right for v in verdicts),
        wrong_actions=sum(not v.result.refusal and not v.frame_right for v in verdicts),
        refusals=dict(Counter(str(r.refusal.reason) for r in results if r.refusal).most_common()),
        needless_refusals=sum(v.best_intent_right for v in inside if v.result.refusal),
        calibration_error=_calibration_error(reading_bins(verdicts)),
        slot_calibration_error=_calibration_error(slot_bins(verdicts)),
        intents=_table(
            Counter(i for v in inside if not v.wrongly_split for i in v.intents_found & v.intents_wanted),
            Counter(intent for v in judged for intent in v.intents_found),
            Counter(intent for v in inside for intent in v.intents_wanted),
        ),
        slots=_table(slots_right, slots_found, slots_wanted),
        unknown_intents=dict(Counter(intent for each in lacking for intent in sorted(each)).most_common()),
        wrongly_split=sum(v.wrongly_split for v in verdicts),
        unscored_intents=sorted(set(intents or ()).difference(*(v.intents_wanted for v in inside))),
    )


def reading_bins(verdicts: Sequence[Verdict]) -> list[Bin]:
    return _bins(verdict.best_guess for verdict in verdicts)


def slot_bins(verdicts: Sequence[Verdict]) -> list[Bin]:
    return _bins((slot.confidence, hit) for v in verdicts for slot, hit in zip(v.slots, v.hits, strict=True))


def _bins(guesses: Iterable[tuple[float, bool]]) -> list[Bin]:
    """Group guesses into equal ranges of confidence."""
    groups: list[list[tuple[float, bool]]] = [[] for _ in range(_BINS)]
    for guess in guesses:
        groups[min(int(guess[0] * _BINS), _BINS - 1)].append(guess)
    return [Bin(fmean(c for c, _ in g), fmean(right for _, right in g), len(g)) for g in groups if g]


def _calibration_error(bins: Sequence[Bin]) -> float | None:
    return fmean([abs(b.confidence - b.accuracy) for b in bins], [b.size for b in bins]) if bins else None


def _share(outcomes: Iterable[bool]) -> float | None:
    counts = Counter(outcomes)
    return counts[True] / counts.total() if counts else None


def _table(right: Counter[str], found: Counter[str], wanted: Counter[str]) -> dict[str, LabelScore]:
    return {
        label: _label_score(right[label], found[label], wanted[label]) for label in sorted(found | wanted)
    }


def _label_score(right: int, found: int, wanted: int) -> LabelScore:
    return LabelScore(
        right / max(found, 1), right / max(wanted, 1), 2 * right / max(found + wanted, 1), wanted
    )
