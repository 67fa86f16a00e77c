"""The weights for cutting a request into commands. `python -m scripts.fit_cuts` writes this file."""

GAPS = {
    "joined": 3.50,
    "paused": 3.05,
    "long_joint": 1.68,
    "ending_fit": 0.78,
    "beginning_fit": 2.64,
    "ongoing_fit": -2.73,
    "in_slot": -1.00,
    "in_value": -2.37,
    "in_text": 1.47,
    "slot_before": -1.02,
    "slot_after": 0.62,
    "slot_again": -1.01,
    "article_after": -0.62,
    "few_before": -2.94,
    "telling_before": -1.05,
    "foreign_before": 2.88,
    "few_after": -1.73,
    "telling_after": 1.04,
    "foreign_after": 2.16,
    "log_intents": -1.51,
    "log_examples": 1.28,
}
PARTS = {
    "part": -6.12,
    "log meant": 0.34,
    "confidence": 3.61,
}
