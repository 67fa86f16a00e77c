"""Finds the names that sound like some words: rules, then the index, alignment and the ranker."""
