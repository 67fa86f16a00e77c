"""Corrects a trained model by lessons, and finds the requests that are most worth one."""
