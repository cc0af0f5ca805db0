"""Nutch's injector as a dry run: its normalisers, its seed lists, and merging those."""
