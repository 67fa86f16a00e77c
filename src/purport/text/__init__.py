"""Tokens with offsets, folding, spoken forms, and the hashing that turns them into features."""
