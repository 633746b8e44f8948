"""Lazy tables and training batches, for every game."""
