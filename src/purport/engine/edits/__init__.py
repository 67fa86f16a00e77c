"""Changes to the catalogs of a trained model, and how they are kept."""
