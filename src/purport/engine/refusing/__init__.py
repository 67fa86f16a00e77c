"""Third, a request that was understood too poorly to act on is refused."""
