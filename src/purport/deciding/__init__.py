"""The probability that a reading of a request is right: the evidence, and the scorer that weighs it."""
