"""Firecrawl: the JSON of a crawl request."""
