"""Trains the networks of review."""
