"""Reads what catalogs are weighted by: graphs, click logs, live search and background queries."""
