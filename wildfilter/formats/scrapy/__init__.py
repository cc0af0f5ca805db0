"""Scrapy: the arguments of its LinkExtractor."""
