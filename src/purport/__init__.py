"""Purport turns what a speech recognizer heard into what the speaker meant."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DataError, ModelError, PurportError, RequestError

if TYPE_CHECKING:
    from . import lm
    from .ctc.recognizer import Recognizer
    from .data.projects.sources import read_examples, read_project
    from .data.records import Entry, Evidence, Example, Hypothesis, Span
    from .engine.edits.lessons import Lesson
    from .engine.engine import Engine, SlotInfo, load
    from .engine.results import (
        Alternative,
        Candidate,
        Command,
        Cue,
        Explanation,
        RankedIntent,
        Refusal,
        Result,
        Slot,
    )
    from .engine.shapes import to_rasa, to_snips
    from .engine.speech.exports import export_arpa, hotwords
    from .evaluation import (
        Evaluation,
        Trial,
        compare,
        cross_validate,
        evaluate,
        run_trial,
        score,
        write_report,
    )
    from .example import write_example
    from .teaching.exporting import export_lessons
    from .teaching.outcomes import Outcome, Review
    from .teaching.reviewing import review
    from .training import train
    from .values import resolve
    from .weighting.table import weigh_file

__all__ = [
    "Alternative",
    "Candidate",
    "Command",
    "Cue",
    "DataError",
    "Engine",
    "Entry",
    "Evaluation",
    "Evidence",
    "Example",
    "Explanation",
    "Hypothesis",
    "Lesson",
    "ModelError",
    "Outcome",
    "PurportError",
    "RankedIntent",
    "Recognizer",
    "Refusal",
    "RequestError",
    "Result",
    "Review",
    "Slot",
    "SlotInfo",
    "Span",
    "Trial",
    "compare",
    "cross_validate",
    "evaluate",
    "export_arpa",
    "export_lessons",
    "hotwords",
    "lm",
    "load",
    "read_examples",
    "read_project",
    "resolve",
    "review",
    "run_trial",
    "score",
    "to_rasa",
    "to_snips",
    "train",
    "weigh_file",
    "write_example",
    "write_report",
]
_HOMES = {
    "ctc.recognizer": ["Recognizer"],
    "data.projects.sources": ["read_examples", "read_project"],
    "data.records": ["Entry", "Evidence", "Example", "Hypothesis", "Span"],
    "engine.edits.lessons": ["Lesson"],
    "engine.engine": ["Engine", "SlotInfo", "load"],
    "engine.results": [
        "Alternative",
        "Candidate",
        "Command",
        "Cue",
        "Explanation",
        "RankedIntent",
        "Refusal",
        "Result",
        "Slot",
    ],
    "engine.shapes": ["to_rasa", "to_snips"],
    "engine.speech.exports": ["export_arpa", "hotwords"],
    "evaluation": [
        "Evaluation",
        "Trial",
        "compare",
        "cross_validate",
        "evaluate",
        "run_trial",
        "score",
        "write_report",
    ],
    "example": ["write_example"],
    "teaching.exporting": ["export_lessons"],
    "teaching.outcomes": ["Outcome", "Review"],
    "teaching.reviewing": ["review"],
    "training": ["train"],
    "values": ["resolve"],
    "weighting.table": ["weigh_file"],
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `purport --help` and parsing load only what they need."""
    if name == "lm":
        return import_module(".lm", __name__)
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
