"""One self-contained HTML page about a trial. It has no scripts, and the template escapes all text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ..data.records import Span
from ..engine.results import Slot
from ..errors import DataError
from ..storage import replacing
from .comparison import Tally, compare, paired, side_by_side, tally
from .metrics import reading_bins, score, slot_bins
from .summary import headline
from .trials import Trial
from .verdicts import Verdict, judge

_NO_INTENT = None  # as a row of the matrix, out of scope; as a column, refused
_READABLE_INTENTS = 30
_WORST = 100

Confusions = Counter[tuple[str | None, str | None]]


class Matrix(NamedTuple):
    labels: list[str | None]
    cells: list[tuple[int, int, int, float]]  # row, column, count, share of the row


def write_report(
    trial: Trial, path: Path, title: str = "Evaluation", *, against: Trial | None = None
) -> None:
    """`against` is another model's trial on the same examples, to compare with."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    template = environment.from_string(files(__package__).joinpath("report.html").read_text("utf-8"))
    verdicts, figures = judge(trial.examples, trial.results, trial.intents), trial.score()
    judged = [verdict for verdict in verdicts if verdict.in_scope is not None]
    by_domain = sorted(figures.intents, key=lambda intent: (trial.intents.get(intent) or "", intent))
    # Acting wrongly costs more than refusing, a wrong intent more than a wrong slot.
    errors = [verdict for verdict in verdicts if not verdict.frame_right]
    errors.sort(key=lambda v: (bool(v.result.refusal), v.intent_right, -v.result.confidence))
    page = template.render(
        title=title,
        figures=figures,
        headline=headline(figures),
        calibration={"Intents": reading_bins(verdicts), "Slots": slot_bins(verdicts)},
        refusal_curve=list(_refusal_curve(judged)),
        thresholds=_thresholds(trial),
        comparison=_comparison(trial, against) if against else None,
        operating_point=_operating_point(judged),
        catalogs={
            slot: score(trial.examples, results, trial.intents)
            for slot, results in trial.without_catalog.items()
        },
        **_confusions(judged, by_domain),
        errors=errors[:_WORST],
        error_count=len(errors),
        pieces=_pieces,
    )
    try:
        with replacing(path) as file:
            file.write(page.encode(errors="replace"))
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _thresholds(trial: Trial) -> list[tuple[float | None, bool, Tally]]:
    """Return each threshold, whether it is the one in force, and what it does."""
    rows = [
        (each, False, tally(trial, results))
        for each, results in trial.by_threshold.items()
        if each != trial.threshold
    ]
    own = [(trial.threshold, True, tally(trial, trial.results))] if rows else []
    return sorted([*own, *rows], key=lambda row: row[0] or 0)


def _comparison(trial: Trial, other: Trial) -> dict[str, object]:
    found, pairs = compare(trial, other), paired(trial, other)
    own = score(trial.examples, trial.results, trial.intents | other.intents)
    shared = [
        (name, found.other.intents[name].f1, own.intents[name].f1)
        for name in own.intents.keys() & found.other.intents
    ]
    return {
        "verdict": found.verdict,
        "figures": side_by_side(found.other, own),
        "intents": sorted(
            (row for row in shared if row[1] != row[2]), key=lambda row: (row[2] - row[1], row[0])
        ),
        "changes": {
            title: (len(numbers), [pairs[at] for at in numbers[:_WORST]])
            for title, numbers in (("Broken", found.broken), ("Fixed", found.fixed))
        },
    }


def _confusions(verdicts: Sequence[Verdict], intents: Sequence[str]) -> dict[str, object]:
    """Return the whole matrix, a close-up if that is too large to read, and the commonest mistakes."""
    single = (v for v in verdicts if not v.example.intents and not v.result.then)  # a cell is one pair
    pairs = Counter((v.example.intent if v.in_scope else _NO_INTENT, v.result.intent) for v in single)
    mistakes = Counter({pair: count for pair, count in pairs.items() if pair[0] != pair[1]})
    is_large = len(intents) > _READABLE_INTENTS
    return {
        "matrix": _matrix(pairs, intents),
        "close_up": _matrix(pairs, _most_confused(mistakes, intents)) if is_large else None,
        "mistakes": mistakes.most_common(15),
    }


def _matrix(pairs: Confusions, intents: Sequence[str]) -> Matrix:
    labels = [*intents, *([_NO_INTENT] if any(_NO_INTENT in pair for pair in pairs) else [])]
    place = {label: index for index, label in enumerate(labels)}
    totals: Counter[str | None] = Counter()
    for (wanted, _), count in pairs.items():
        totals[wanted] += count
    shown = [
        (wanted, got, count) for (wanted, got), count in pairs.items() if wanted in place and got in place
    ]
    return Matrix(labels, [(place[wanted], place[got], n, n / totals[wanted]) for wanted, got, n in shown])


def _most_confused(mistakes: Confusions, intents: Sequence[str]) -> list[str]:
    among_intents_first = sorted(mistakes, key=lambda pair: (_NO_INTENT in pair, -mistakes[pair]))
    worst = list(dict.fromkeys(intent for pair in among_intents_first for intent in pair if intent))
    return [intent for intent in intents if intent in worst[:_READABLE_INTENTS]]


def _refusal_curve(verdicts: Sequence[Verdict]) -> Iterator[tuple[float, float]]:
    """Yield the share of requests accepted and the error among them, as a confidence threshold falls."""
    accepted = wrong = 0
    guesses = sorted((verdict.best_guess for verdict in verdicts), reverse=True)
    for _, tied in groupby(guesses, key=lambda guess: round(guess[0], 3)):
        outcomes = [right for _, right in tied]
        accepted, wrong = accepted + len(outcomes), wrong + outcomes.count(False)
        yield accepted / len(guesses), wrong / accepted


def _operating_point(verdicts: Sequence[Verdict]) -> tuple[float, float] | None:
    """Return the same two shares for the model's own refusals."""
    wrong = [not verdict.best_guess[1] for verdict in verdicts if not verdict.result.refusal]
    return (len(wrong) / len(verdicts), sum(wrong) / len(wrong)) if wrong else None


def _pieces(text: str, spans: Sequence[Span | Slot]) -> Iterator[tuple[str, Span | Slot | None]]:
    """Cut the text at the ends of its slots."""
    position = 0
    for span in sorted(spans, key=lambda span: span.start):
        yield text[position : span.start], None
        yield text[span.start : span.end], span
        position = span.end
    yield text[position:], None
