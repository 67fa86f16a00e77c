"""One decision from the parses of a recognizer's alternatives."""
