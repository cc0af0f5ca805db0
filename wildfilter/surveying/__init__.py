"""Finds the traps in a crawl, and proposes rules against them."""
