"""Changes to a trained model, which are catalog edits and lessons, and how they are kept."""
