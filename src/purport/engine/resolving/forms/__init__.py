"""Names in their spoken forms: a request is respelled with the names as they are listed, and read again."""
