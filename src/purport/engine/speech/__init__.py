"""From a recognizer's frames to the alternatives that the decision chooses among."""
