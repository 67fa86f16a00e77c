"""Reads projects, ours and other tools'. `sources` tells their formats apart and merges them."""
