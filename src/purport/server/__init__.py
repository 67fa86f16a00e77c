"""`purport serve`: the HTTP API, Rasa's routes, the Wyoming service and the playground."""
