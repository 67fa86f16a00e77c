"""A CTC beam search with a language model in its first pass."""
