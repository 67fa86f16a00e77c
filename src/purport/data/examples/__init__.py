"""Reads labelled examples, and checks those of every format."""
