"""A conversation agent for Home Assistant, which reads the home over its API and answers over Wyoming."""
