"""Reads projects, ours and other tools'. `sources` is the way in."""
