"""Metrics, cross-validation and reports."""

from .comparison import compare
from .cross_validation import cross_validate
from .metrics import Evaluation, score
from .report import write_report
from .trials import Trial, evaluate, run_trial

__all__ = [
    "Evaluation",
    "Trial",
    "compare",
    "cross_validate",
    "evaluate",
    "run_trial",
    "score",
    "write_report",
]
