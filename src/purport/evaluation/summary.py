"""The headline figures in words, for the terminal and the report alike."""

from .metrics import Evaluation


def headline(figures: Evaluation) -> dict[str, str]:
    """Return each figure that the test bears on, by its name."""
    mixed = figures.out_of_scope_examples > 0
    shares = {
        "Intent accuracy": figures.intent_accuracy,
        "In-scope accuracy": figures.in_scope_accuracy if mixed else None,
        "Out-of-scope recall": figures.out_of_scope_recall,
        "Domain accuracy": figures.domain_accuracy,
        "Slot F1": figures.slot_f1,
        "Value accuracy": figures.value_accuracy,
        "Frame accuracy": figures.frame_accuracy,
    }
    errors = {
        "Calibration error": figures.calibration_error,
        "Slot calibration error": figures.slot_calibration_error,
    }
    counts = {"Examples": figures.examples, "Wrong actions": figures.wrong_actions}
    if figures.wrongly_split:
        counts["Wrongly split"] = figures.wrongly_split
    counts |= {f"Refused: {reason.replace('_', ' ')}": count for reason, count in figures.refusals.items()}
    if figures.refusals:
        counts["Refused, best intent right"] = figures.needless_refusals
    return (
        {name: f"{share:.1%}" for name, share in shares.items() if share is not None}
        | {name: f"{error:.3f}" for name, error in errors.items() if error is not None}
        | {name: f"{count:,}" for name, count in counts.items()}
    )
