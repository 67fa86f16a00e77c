"""The records that the rest of Purport works on, and a reader for each outside format."""
