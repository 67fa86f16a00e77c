"""Second, the tagged words become values: catalog entries, misheard names, numbers and dates."""
