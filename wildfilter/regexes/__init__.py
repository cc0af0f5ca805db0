"""One regex tree: read from Java syntax, analysed, rewritten, and written per dialect."""
