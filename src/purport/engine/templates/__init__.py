"""Matches a request with the project's templates word for word, as one more source of readings."""
