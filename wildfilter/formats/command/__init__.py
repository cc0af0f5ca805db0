"""A crawler's command line, as a front for the reader of its files."""
