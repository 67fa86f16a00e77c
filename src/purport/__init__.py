"""Purport turns what a speech recognizer heard into what the speaker meant."""
