"""Mistakes in a filter that loads."""
