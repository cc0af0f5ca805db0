"""The `site:` term and its lists, from one name to a file of millions."""
